//! The line game's model for the general alpha-beta. docs/internals/search.md explains it.
//!
//! A situation is put in its `standard_form`, looked up among earlier answers (`memo`), and
//! otherwise set out on a `grid` and searched. In gomoku a `network` guides the search.

mod cells;
mod chase;
mod geometry;
mod grid;
mod heuristics;
mod hopeless;
mod memo;
mod model;
mod network;
mod searcher;
mod standard_form;
mod threats;

pub(crate) use network::FIT;

use super::Board;
use crate::core::{Rules, Search, Searchable};
use crate::search::Options;
use crate::search::level::{DEFAULT_LEVELS, LevelTable};

impl Searchable for Board {
    fn search(&self, _: &Rules, options: Options) -> Box<dyn Search> {
        Box::new(searcher::LineSearch::new(self, options))
    }

    fn levels(&self) -> &'static LevelTable {
        // A random player hardly ever makes a long line, so a few good moves go a long way.
        match self.line() {
            5.. => &[(97, 1), (87, 1), (69, 1), (47, 2), (30, 3), (8, 4), (2, 9)],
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
