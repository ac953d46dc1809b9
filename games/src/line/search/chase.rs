//! A win by an unbroken run of threats, which gomoku players call a victory by continuous fours.
//!
//! Each threat leaves the opponent one move, so a long run costs few positions. The selective
//! search looks for one wherever it would otherwise stop and guess.

use super::cells::{CellIndex, Cells};
use super::grid::{Grid, Line, Player};
use super::threats::Threats;
use crate::search::budget::{Budget, OutOfBudget};

/// The most moves in a run, by both players.
const LONGEST_RUN: u32 = 15;

/// The moves in a run that wins, if one is found.
type Run = Result<Option<u32>, OutOfBudget>;

/// A run of at most `reach` moves that wins for `mover`, who has no threat or fork yet.
pub fn winning_run(grid: &mut Grid, mover: Player, reach: u32, budget: &mut Budget<'_>) -> Run {
    extend(grid, mover, None, reach.min(LONGEST_RUN), budget)
}

/// Goes on from the `last` threat, trying only threats that build on it.
fn extend(
    grid: &mut Grid,
    mover: Player,
    last: Option<CellIndex>,
    reach: u32,
    budget: &mut Budget<'_>,
) -> Run {
    if reach < 3 || grid.count(mover, 2) == 0 {
        return Ok(None);
    }
    let answer_due = grid.threats(1 - mover);
    let moves = match (answer_due, last) {
        (Threats::Many, _) => return Ok(None),
        (Threats::One(cell), _) => grid.holes(mover, 2) & Cells::from_iter([cell]),
        (Threats::None, None) => grid.holes(mover, 2),
        (Threats::None, Some(_)) if grid.has_fork(mover) => return Ok(Some(3)),
        (Threats::None, Some(last)) => {
            grid.lines_through(last, mover, 2).flat_map(Line::holes).collect()
        }
    };
    // A threat that prepares no other leads nowhere. With three in a line, any mark may.
    let try_all = answer_due != Threats::None || grid.geometry().length == 3;
    for cell in moves.iter() {
        if !try_all && grid.lines_through(cell, mover, 3).next().is_none() {
            continue;
        }
        let run = visit(grid, cell, mover, budget, |grid, budget| match grid.threats(mover) {
            Threats::One(reply) => visit(grid, reply, 1 - mover, budget, |grid, budget| {
                extend(grid, mover, Some(cell), reach - 2, budget)
            }),
            Threats::Many => Ok(Some(2)),
            Threats::None => Ok(None),
        })?;
        if run.is_some() {
            return Ok(run);
        }
    }
    Ok(None)
}

/// The run that starts with a mark on `cell`, and goes on as `rest` finds.
fn visit(
    grid: &mut Grid,
    cell: CellIndex,
    player: Player,
    budget: &mut Budget<'_>,
    rest: impl FnOnce(&mut Grid, &mut Budget<'_>) -> Run,
) -> Run {
    budget.visit()?;
    grid.place(cell, player);
    let rest = rest(grid, budget);
    grid.take_back(cell, player);
    Ok(rest?.map(|moves| moves + 1))
}
