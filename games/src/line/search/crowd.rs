//! Alpha-beta for three or more players: a paranoid search.
//!
//! It assumes that all the others play together against player 0, which makes two sides, so
//! alpha-beta applies. One exception keeps that from being hopelessly gloomy: nobody lets the
//! next player win at once if they can stop it, since they would lose too.

use super::grid::Player;
use super::root::Root;
use super::threats::Threats;
use super::transpositions::TranspositionTable;
use super::walk::{ALL_SCORES, Lookahead, Searched, WIN, Walk, plies_to, win_in};
use crate::search::window::Window;

/// How many first moves are tried, unless they all lose.
const FIRST_MOVES: usize = 24;
/// The same for player 0's later moves, and for everyone else's.
const OWN_MOVES: usize = 8;
const OTHER_MOVES: usize = 4;
/// With no more empty cells than this, every move is tried.
const ENDGAME: usize = 9;

/// A paranoid search and what it has learnt. Its scores are all for player 0.
#[derive(Debug, Default)]
struct Paranoid {
    table: TranspositionTable,
}

/// Leaves the best moves in `root`.
///
/// A loss here needs the others to conspire. So on finding that every move loses, a `hopeful`
/// search goes back to the moves that looked best before.
pub fn decide(root: &mut Root, walk: &mut Walk, hopeful: bool) {
    let search = &mut Paranoid::default();
    for depth in 1..=walk.reach() {
        let before = root.best;
        let Ok(score) = root.rank(search, walk, depth, ALL_SCORES) else { return };
        if hopeful && score <= -WIN {
            root.best = before;
            return;
        }
        // Forced replies are followed past the depth, so a nearer result may yet be hidden.
        if score.abs() >= WIN && plies_to(score, &walk.grid) <= depth + 1 {
            return;
        }
    }
}

impl Lookahead for Paranoid {
    fn reply(&mut self, walk: &mut Walk, depth: i32, window: Window) -> Searched {
        self.search(walk, 1, depth, window)
    }

    fn width(&self) -> usize {
        FIRST_MOVES
    }
}

impl Paranoid {
    fn search(&mut self, walk: &mut Walk, mover: Player, depth: i32, window: Window) -> Searched {
        let (grid, reach) = (&walk.grid, walk.reach());
        let next = grid.after(mover);
        let sign = |player| if player == 0 { 1 } else { -1 };
        if reach >= 1 && grid.count(mover, 1) > 0 {
            return Ok(sign(mover) * win_in(1, grid));
        }
        if reach <= 1 {
            return Ok(if grid.empties() <= 1 { 0 } else { grid.standing() });
        }
        match grid.threats(next) {
            Threats::Many => return Ok(sign(next) * win_in(2, grid)),
            Threats::One(cell) => {
                return walk.visit(cell, mover, |walk| self.search(walk, next, depth - 1, window));
            }
            Threats::None if depth <= 0 => return Ok(grid.standing()),
            Threats::None => {}
        }
        let known = self.table.get(grid);
        if let Some(score) = known.and_then(|entry| entry.settles(depth, window)) {
            return Ok(score);
        }

        let width = match mover {
            _ if grid.empties() <= ENDGAME => ENDGAME,
            0 => OWN_MOVES,
            _ => OTHER_MOVES,
        };
        let first = known.and_then(|entry| entry.cell(grid));
        // From here `best` is for the mover's side.
        let (mut best, mut best_cell) = (ALL_SCORES.low, None);
        for (index, candidate) in grid.order(mover, &grid.empty(), first).enumerate() {
            let left = match mover {
                0 => window.raised(best),
                _ => window.flipped().raised(best).flipped(),
            };
            if left.low >= left.high || index >= width && best > -WIN {
                break;
            }
            let reply = |walk: &mut Walk| self.search(walk, next, depth - 1, left);
            let score = sign(mover) * walk.visit(candidate.cell, mover, reply)?;
            if score > best {
                (best, best_cell) = (score, Some(candidate.cell));
            }
        }
        self.table.put(&walk.grid, depth, window, sign(mover) * best, best_cell);
        Ok(sign(mover) * best)
    }
}
