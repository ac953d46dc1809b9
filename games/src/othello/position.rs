//! The rules of Othello.

use super::board::{Board, winner};
use crate::core::{Ending, IllegalMove, Position, Reason, StartOptions};
use crate::{Move, Seat, SeatSet};

/// Neither seat can move, so the discs are counted.
pub(super) const COUNT: Reason = Reason::new("count");

impl Position for Board {
    fn moves_into(&self, mover: Seat, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend(self.moves(mover));
    }

    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove> {
        self.put(mv, mover)?;
        if self.can_move(mover.opponent()) || self.can_move(mover) {
            return Ok(None);
        }
        let winner = winner(mover, self.count(mover) - self.count(mover.opponent()));
        let scores = Some(Seat::all(2).map(|seat| self.count(seat)).collect());
        Ok(Some(Ending { winner, reason: COUNT, scores }))
    }

    /// A seat with no move is skipped, so a pass is no turn at all.
    fn next_mover(&self, previous: Seat, _: SeatSet) -> Seat {
        if self.can_move(previous.opponent()) { previous.opponent() } else { previous }
    }

    fn set_up(&mut self, options: &StartOptions<'_>) {
        self.set_out(options.first);
    }

    fn longest_game(&self) -> u32 {
        u32::from(self.size()).pow(2) - 4
    }
}
