//! The part of blocking that needs no search: which cells may be blocked at all.

use super::Board;
use crate::{BlockPolicy, Move, Seat};

/// The cells that `policy` may block for `mover`, in row-major order.
///
/// Under `winning` the block is a random one of exactly these. Under `best`,
/// [`Blocker`](super::search::Blocker) first keeps those with the best score.
pub fn candidates(board: &Board, mover: Seat, policy: BlockPolicy) -> Vec<Move> {
    let a_move_would_be_left = board.moves().nth(1).is_some();
    if !a_move_would_be_left {
        return Vec::new();
    }
    let allowed = |&mv: &Move| match policy {
        BlockPolicy::Off => false,
        BlockPolicy::Best => board.is_open_for(mv, mover),
        BlockPolicy::Winning => board.completes_line(mv, mover),
    };
    board.moves().filter(allowed).collect()
}
