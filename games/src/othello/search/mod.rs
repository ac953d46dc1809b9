//! The search, on bitboards. docs/internals/search.md explains it.

mod geometry;
mod heuristics;
mod model;
mod solver;

pub(super) use geometry::Geometry;

use crate::core::Search;
use crate::search::Options;
use crate::search::alpha_beta::AlphaBeta;

pub(super) fn for_size(size: u8, options: Options) -> Box<dyn Search> {
    if size <= 8 {
        Box::new(AlphaBeta::new(Geometry::<u64, 8>::new(size), options))
    } else {
        Box::new(AlphaBeta::new(Geometry::<u128, 10>::new(size), options))
    }
}
