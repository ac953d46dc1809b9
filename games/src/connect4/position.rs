//! The rules of Connect Four.

use super::Rack;
use crate::core::{Ending, IllegalMove, Position};
use crate::{Move, Seat};

impl Position for Rack {
    fn moves_into(&self, _: Seat, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend((0..self.columns()).filter_map(|column| self.landing(column)));
        moves.sort_unstable();
    }

    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove> {
        let refuse = |problem, hint| Err(IllegalMove::Forbidden { mv, problem, hint });
        if !self.discs.contains(mv.square()) {
            let (row, column) = (self.rows() - 1, self.columns() - 1);
            let problem =
                format!("is off the board: rows are 0 to {row}, and columns 0 to {column}");
            return refuse(problem, "a move is [row, col], and both count from 0");
        }
        let Some(landing) = self.landing(mv.1) else {
            let problem = "is in a column that is full".into();
            return refuse(problem, "legal has one move for each column that has room");
        };
        if landing != mv {
            let problem =
                format!("is not where a disc lands: in that column it lands on {landing}");
            return refuse(problem, "a move is the cell where the disc lands; row 0 is the top");
        }
        self.discs.set(mv.square(), mover);
        Ok(self.discs.line_ending(mv.square(), mover, self.line))
    }

    fn longest_game(&self) -> u32 {
        self.discs.numbers().len() as u32
    }
}
