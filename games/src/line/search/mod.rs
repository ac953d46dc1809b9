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
use crate::core::{Rules, Search, Searchable, Situation};
use crate::search::alpha_beta::SOLVE_NODES;
use crate::search::level::{DEFAULT_LEVELS, LevelTable};
use crate::search::{Analysis, Assessment, Options, Outlook, Solution, Value};
use crate::{Move, Seat, SeatSet};

impl Searchable for Board {
    fn search(&self, rules: &Rules, options: Options) -> Box<dyn Search> {
        let rules = LineRules::of(rules, self);
        let (searcher, blocker) = (Searcher::new(rules, options), Blocker::new(rules));
        Box::new(LineSearch { rules, searcher, blocker })
    }

    fn levels(&self) -> &'static LevelTable {
        // A random player hardly ever makes a long line, so a few good moves go a long way.
        match self.line() {
            5.. => &[(97, 1), (83, 1), (62, 1), (40, 2), (23, 3), (9, 4), (2, 6)],
            _ => &DEFAULT_LEVELS,
        }
    }

    fn foregone_result(&self) -> Option<&'static str> {
        match (self.size(), self.line()) {
            (3, 3) => Some("3×3 is a draw"),
            (_, 3) => Some("3 in a line is won by the opener"),
            _ => None,
        }
    }
}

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
        self.board.moves().filter(|&mv| Some(mv) != self.blocked)
    }
}

/// The player and the blocker behind the interface that every game's search has.
struct LineSearch {
    rules: LineRules,
    searcher: Searcher,
    blocker: Blocker,
}

impl Search for LineSearch {
    fn analyse(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Analysis {
        match LineSituation::of(situation) {
            Some(turn) => self.searcher.analyse(&turn, stop),
            None => Analysis::immediate(situation.legal(), Value::Unknown),
        }
    }

    fn solve(&mut self, situation: &Situation<'_>, nodes: Option<u64>) -> Solution {
        match LineSituation::of(situation) {
            Some(turn) => solve(&self.rules, &turn, nodes.unwrap_or(SOLVE_NODES)),
            None => Solution { value: Value::Unknown, score: None, best: None, nodes: 0 },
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
