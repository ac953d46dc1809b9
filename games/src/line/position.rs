//! The rules of the line game.

use super::{Board, blocking};
use crate::core::{Ending, IllegalMove, Notation, Position};
use crate::{BlockPolicy, Move, Seat};

impl Position for Board {
    fn moves_into(&self, _: Seat, moves: &mut Vec<Move>) {
        moves.clear();
        moves.reserve(self.marks().len());
        // `extend` is slower over nested iterators, and this runs for every turn.
        self.moves().for_each(|mv| moves.push(mv));
    }

    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove> {
        self.marks.check_free(mv.square()).map_err(|bad| bad.into_illegal_move(mv))?;
        self.marks.set(mv.square(), mover);
        Ok(self.marks.line_ending(mv.square(), mover, self.line()))
    }

    fn longest_game(&self) -> u32 {
        u32::from(self.size()).pow(2)
    }

    fn block_candidates(&self, mover: Seat, policy: BlockPolicy) -> Vec<Move> {
        blocking::candidates(self, mover, policy)
    }
}

/// People write a move as its two numbers, which is the default.
impl Notation for Board {}
