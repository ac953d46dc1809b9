//! The rules of the line game.

use super::Board;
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
        self.marks.check_free(mv)?;
        self.marks.set(mv.square(), mover);
        Ok(self.marks.line_ending(mv.square(), mover, self.line()))
    }

    fn longest_game(&self) -> u32 {
        u32::from(self.size()).pow(2)
    }

    fn block_candidates(&self, mover: Seat, policy: BlockPolicy) -> Vec<Move> {
        let a_move_would_be_left = self.moves().nth(1).is_some();
        let allowed = |&mv: &Move| match policy {
            BlockPolicy::Off => false,
            BlockPolicy::Best => self.is_open_for(mv, mover),
            BlockPolicy::Winning => self.completes_line(mv, mover),
        };
        if a_move_would_be_left { self.moves().filter(allowed).collect() } else { Vec::new() }
    }
}

/// People write a move as its two numbers, which is the default.
impl Notation for Board {}
