//! When paying for one more move is a waste of a token.

use crate::core::Situation;
use crate::line::Board;
use crate::{BlockPolicy, Move};

/// Whether every legal move lets the next player win at once, and no block could stop that.
///
/// This is when the built-in player yields under betting. It asks for more than a lost
/// position, from which a weak opponent may still go wrong.
pub fn is_hopeless(situation: &Situation<'_>) -> bool {
    let Situation { rules, mover, active, .. } = *situation;
    let (board, next) = (situation.position_as::<Board>(), active.after(mover));
    let threats: Vec<Move> = board.moves().filter(|&mv| board.completes_line(mv, next)).collect();
    if threats.is_empty() {
        return false;
    }
    // The referee blocks one cell, and never the last one.
    let may_block = rules.block != BlockPolicy::Off && board.moves().count() > 2;
    situation.legal().into_iter().all(|mv| {
        let threats_left = threats.len() - usize::from(threats.contains(&mv));
        threats_left > usize::from(may_block) && !board.completes_line(mv, mover)
    })
}
