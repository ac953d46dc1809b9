//! The search for two players, on bitboards. docs/internals/search.md explains it.

mod frame;
mod heuristics;
mod model;
mod node;
mod pairing;
mod solver;

pub(super) use frame::Frame;

use super::Rack;
use crate::core::Search;
use crate::search::Options;
use crate::search::alpha_beta::AlphaBeta;
use crate::search::any_game::AnyGame;

/// The fastest search that `rack` and a table of `seats` allow.
pub(super) fn for_rack(rack: &Rack, seats: u8, options: Options) -> Box<dyn Search> {
    if seats == 2 {
        if let Some(frame) = Frame::<u64>::of(rack) {
            return Box::new(AlphaBeta::new(frame, options));
        } else if let Some(frame) = Frame::<u128>::of(rack) {
            return Box::new(AlphaBeta::new(frame, options));
        }
    }
    Box::new(AlphaBeta::new(AnyGame, options))
}

/// The score of a win whose last disc is played when `empty` cells are left: the discs that the
/// winner still had to play. On the usual board that is 22 less those that it has played.
pub(super) fn score_of_win(empty: i32) -> i32 {
    (empty.max(0) + 1) / 2
}
