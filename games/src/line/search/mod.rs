//! Alpha-beta for the line game: the built-in player, the referee's blocker and `solve`.
//!
//! A situation is put in its `standard_form`, looked up among earlier answers (`memo`), and
//! otherwise set out on a `grid` for one of three searches: `duel` for two players, `crowd` for
//! more, and `expectimax` under blocking. docs/internals/search.md explains them.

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
#[cfg(test)]
mod tests;
mod threats;
mod transpositions;
mod walk;

use super::Board;
use crate::core::{Rules, Search, Searchable};
use crate::search::Options;
use crate::search::level::{DEFAULT_LEVELS, LevelTable};

impl Searchable for Board {
    fn search(&self, rules: &Rules, options: Options) -> Box<dyn Search> {
        Box::new(searcher::LineSearch::new(self, rules, options))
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
