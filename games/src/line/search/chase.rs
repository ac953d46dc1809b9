//! A win by an unbroken run of threats, which gomoku players call a victory by continuous fours.
//!
//! Each threat leaves the opponent one move, so a long run costs few positions. The selective
//! search looks for one wherever it would otherwise stop and guess.

use super::cells::{CellIndex, Cells};
use super::grid::{Line, Player};
use super::threats::Threats;
use super::walk::{Score, Walk, win_in};
use crate::search::budget::OutOfBudget;

/// The most threats in a run, before its final fork.
const LONGEST_RUN: u8 = 7;

/// The score of a run that wins for `mover`, who has no threat or fork yet, if one is found.
pub fn winning_run(walk: &mut Walk, mover: Player) -> Result<Option<Score>, OutOfBudget> {
    extend(walk, mover, None, LONGEST_RUN)
}

/// Goes on from the `last` threat, trying only threats that build on it.
fn extend(
    walk: &mut Walk,
    mover: Player,
    last: Option<CellIndex>,
    left: u8,
) -> Result<Option<Score>, OutOfBudget> {
    let (grid, other) = (&walk.grid, 1 - mover);
    if left == 0 || walk.reach() < 3 || grid.count(mover, 2) == 0 {
        return Ok(None);
    }
    let answer_due = grid.threats(other);
    let moves = match (answer_due, last) {
        (Threats::Many, _) => return Ok(None),
        (Threats::One(cell), _) => grid.holes(mover, 2) & Cells::from_iter([cell]),
        (Threats::None, None) => grid.holes(mover, 2),
        (Threats::None, Some(_)) if !grid.forks(mover).is_empty() => {
            return Ok(Some(win_in(3, grid)));
        }
        (Threats::None, Some(last)) => {
            grid.lines_through(last, mover, 2).flat_map(Line::holes).collect()
        }
    };
    // A threat that prepares no other leads nowhere. With three in a line, any mark may.
    let try_all = answer_due != Threats::None || grid.geometry().length == 3;
    for cell in moves.iter() {
        if !try_all && walk.grid.lines_through(cell, mover, 3).next().is_none() {
            continue;
        }
        let won = walk.visit(cell, mover, |walk| match walk.grid.threats(mover) {
            Threats::One(reply) => {
                walk.visit(reply, other, |walk| extend(walk, mover, Some(cell), left - 1))
            }
            Threats::Many => Ok(Some(win_in(2, &walk.grid))),
            Threats::None => Ok(None),
        })?;
        if won.is_some() {
            return Ok(won);
        }
    }
    Ok(None)
}
