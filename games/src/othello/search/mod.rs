//! The search, on bitboards. docs/internals/search.md explains it.

mod geometry;
mod heuristics;
mod model;
mod solver;

pub(super) use geometry::Geometry;

use super::Board;
use crate::core::{Rules, Search, Searchable};
use crate::search::Options;
use crate::search::alpha_beta::AlphaBeta;
use crate::search::level::LevelTable;

impl Searchable for Board {
    fn foregone_result(&self) -> Option<&'static str> {
        (self.size() == 4).then_some("4×4 is an easy win for the second player")
    }

    fn levels(&self) -> &'static LevelTable {
        &[(80, 1), (35, 1), (17, 2), (7, 3), (3, 5), (1, 6), (0, 8)]
    }

    fn search(&self, _: &Rules, options: Options) -> Box<dyn Search> {
        if self.size() <= 8 {
            Box::new(AlphaBeta::new(Geometry::<u64, 8>::new(self.size()), options))
        } else {
            Box::new(AlphaBeta::new(Geometry::<u128, 10>::new(self.size()), options))
        }
    }
}
