//! The rules of Connect Four.

use super::Rack;
use super::rack::BadDrop;
use crate::core::{Ending, IllegalMove, Position};
use crate::{Move, Seat};

impl Position for Rack {
    fn moves_into(&self, _: Seat, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend((0..self.columns()).filter_map(|column| self.landing(column)));
        moves.sort_unstable();
    }

    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove> {
        self.drop_disc(mv, mover).map_err(|bad| {
            let hint = match bad {
                BadDrop::OffBoard(..) => "a move is [row, col], and both count from 0",
                BadDrop::Full => "legal has one move for each column that has room",
                BadDrop::LandsOn(_) => "a move is the cell where the disc lands; row 0 is the top",
            };
            IllegalMove::Forbidden { mv, problem: bad.to_string(), hint }
        })?;
        Ok(self.discs.line_ending(mv.square(), mover, self.line))
    }

    fn longest_game(&self) -> u32 {
        self.discs.numbers().len() as u32
    }
}
