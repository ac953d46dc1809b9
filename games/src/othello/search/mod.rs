//! The search, on bitboards. docs/internals/search.md explains it.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod fitting;
mod generator;
mod geometry;
mod glance;
mod heuristics;
mod last_moves;
mod model;
mod patterns;
mod solver;
#[cfg(test)]
mod tests;

pub(crate) use fitting::FIT;

use self::generator::Generator;
use self::geometry::Geometry;
use self::model::Othello;
use super::Board;
use crate::core::{Rules, Search, Searchable};
use crate::search::Options;
use crate::search::alpha_beta::AlphaBeta;
use crate::search::bits::Bits;
use crate::search::level::LevelTable;
use crate::search::vectors::{Portable, with_best};

impl Searchable for Board {
    fn foregone_result(&self) -> Option<&'static str> {
        (self.size() == 4).then_some("4×4 is an easy win for the second player")
    }

    fn levels(&self) -> &'static LevelTable {
        &[(80, 1), (35, 1), (17, 2), (7, 3), (3, 5), (1, 6), (0, 8)]
    }

    fn search(&self, _: &Rules, options: Options) -> Box<dyn Search> {
        if self.size() > 8 {
            return search_with::<u128, 10>(self.size(), Portable, options);
        }
        with_best!(|cpu| search_with::<u64, 8>(self.size(), cpu, options))
    }
}

fn search_with<B: Bits, const WIDE: usize>(
    size: u8,
    generator: impl Generator<B, WIDE>,
    options: Options,
) -> Box<dyn Search> {
    let patterns = (size == 8 && !options.unfitted).then_some(patterns::FITTED);
    Box::new(AlphaBeta::new(
        Othello { geometry: Geometry::new(size, generator), patterns },
        options,
    ))
}
