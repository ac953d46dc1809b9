//! Alpha-beta for the line game: the built-in player, the referee's blocker and `solve`.
//!
//! A [`LineSituation`] is put in its `standard_form`, looked up among earlier answers (`memo`), and
//! otherwise set out on a `grid` for one of three searches: `duel` for two players, `crowd` for
//! more, and `expectimax` under blocking. docs/internals/search.md explains them.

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
mod standard_form;
mod threats;
mod transpositions;
mod walk;

pub use blocker::Blocker;
pub use hopeless::is_hopeless;
pub use searcher::Searcher;
pub use solver::solve;

use super::{Board, LineRules};
use crate::core::{Search, Situation};
use crate::search::alpha_beta::SOLVE_NODES;
use crate::search::review::Outlook;
use crate::search::{Assessment, Options, Thought, Value, Verdict};
use crate::{Move, Seat, SeatSet};

/// A turn of the line game: all that a search needs beyond the rules.
#[derive(Debug, Clone, Copy)]
pub struct LineSituation<'a> {
    /// The marks so far.
    pub board: &'a Board,
    /// The seat to move.
    pub mover: Seat,
    /// The seats still in the game, the mover among them.
    pub active: SeatSet,
    /// The cell that the mover may not play on this turn.
    pub blocked: Option<Move>,
}

impl<'a> LineSituation<'a> {
    /// `None` for a situation of another game.
    fn of(situation: &Situation<'a>) -> Option<LineSituation<'a>> {
        let Situation { position, mover, active, blocked, .. } = *situation;
        Some(LineSituation { board: position.downcast()?, mover, active, blocked })
    }

    /// The mover's legal moves, in row-major order.
    fn legal(&self) -> impl Iterator<Item = Move> + '_ {
        self.board.empty_cells().filter(|&cell| Some(cell) != self.blocked)
    }
}

/// The player and the blocker behind the interface that every game's search has.
pub(super) struct LineSearch {
    rules: LineRules,
    searcher: Searcher,
    blocker: Blocker,
}

impl LineSearch {
    pub(super) fn new(rules: LineRules, options: Options) -> LineSearch {
        LineSearch { rules, searcher: Searcher::new(rules, options), blocker: Blocker::new(rules) }
    }
}

impl Search for LineSearch {
    fn think(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Thought {
        match LineSituation::of(situation) {
            Some(turn) => self.searcher.think(&turn, stop),
            None => Thought::immediate(situation.legal(), Value::Unknown),
        }
    }

    fn solve(&mut self, situation: &Situation<'_>, nodes: Option<u64>) -> Verdict {
        match LineSituation::of(situation) {
            Some(turn) => solve(&self.rules, &turn, nodes.unwrap_or(SOLVE_NODES)).into(),
            None => Verdict { value: Value::Unknown, score: None, best: None, nodes: 0 },
        }
    }

    fn assess(&mut self, situation: &Situation<'_>, among: &[Move]) -> Assessment {
        match LineSituation::of(situation) {
            Some(turn) => self.searcher.assess(&turn, among),
            None => Assessment { best: among.into(), outlook: Outlook::of_lead(0.0) },
        }
    }

    fn is_hopeless(&self, situation: &Situation<'_>) -> bool {
        LineSituation::of(situation).is_some_and(|turn| is_hopeless(&self.rules, &turn))
    }

    fn quick_blocks(&mut self, situation: &Situation<'_>) -> Option<Vec<Move>> {
        self.blocker.quick(&LineSituation::of(situation)?)
    }

    fn blocks(&mut self, situation: &Situation<'_>) -> Vec<Move> {
        LineSituation::of(situation).map(|turn| self.blocker.kept(&turn)).unwrap_or_default()
    }
}
