//! Alpha-beta for the line game: the built-in player, the referee's blocker and `solve`.
//!
//! A [`Situation`] is put in a standard form (`view`), looked up among earlier answers (`memo`),
//! and otherwise set out on a `grid` for one of three searches: `duel` for two players, `crowd`
//! for more, and `expectimax` under blocking. docs/search.md explains them.

mod blocker;
mod budget;
mod cells;
mod chase;
mod crowd;
mod duel;
mod engine;
mod expectimax;
mod geometry;
mod gomoku;
mod grid;
mod hopeless;
mod judgement;
mod junctions;
mod memo;
mod root;
mod searcher;
mod solver;
mod table;
mod threats;
mod view;
mod walk;

pub use blocker::Blocker;
pub use hopeless::is_hopeless;
pub use searcher::{Analysis, Options, Searcher};
pub use solver::{Solution, Value, solve};

use crate::line::Board;
use crate::{Move, Seat, SeatSet};

/// A turn of the line game: all that a search needs beyond the rules.
#[derive(Debug, Clone, Copy)]
pub struct Situation<'a> {
    /// The marks so far.
    pub board: &'a Board,
    /// The seat to move.
    pub mover: Seat,
    /// The seats still in the game, the mover among them.
    pub active: SeatSet,
    /// The cell that the mover may not play on this turn.
    pub blocked: Option<Move>,
}

impl Situation<'_> {
    /// The mover's legal moves, in row-major order.
    fn legal(&self) -> impl Iterator<Item = Move> + '_ {
        self.board.empty_cells().filter(|&cell| Some(cell) != self.blocked)
    }
}
