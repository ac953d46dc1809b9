//! The rules of the line game.

use super::Board;
use crate::core::{Ending, IllegalMove, Notation, Position};
use crate::{BlockPolicy, Move, Seat};

impl Position for Board {
    fn moves_into(&self, _: Seat, moves: &mut Vec<Move>) {
        // This runs for every turn. Whether a cell is empty cannot be predicted, so it has no `if`:
        // each cell's move is written, and a full cell's is then overwritten by the next.
        let (size, mut count) = (self.size(), 0);
        moves.resize(self.marks().len(), Move(0, 0));
        for (marks, row) in self.marks().chunks(size.into()).zip(0..size) {
            for (&mark, column) in marks.iter().zip(0..size) {
                moves[count] = Move(row, column);
                count += usize::from(mark == 0);
            }
        }
        moves.truncate(count);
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
