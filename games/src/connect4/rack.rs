//! The board, written to be obviously correct. The search keeps a faster one of its own.

use crate::core::Square;
use crate::position::marks::Marks;
use crate::{Move, Seat};

/// The discs in a rack, with the line length that wins in it. Row 0 is the top.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Rack {
    pub discs: Marks,
    pub line: u8,
}

/// Why a disc cannot land on a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum BadDrop {
    /// Holds the highest row and column.
    #[error("is off the board: rows are 0 to {0}, and columns 0 to {1}")]
    OffBoard(u8, u8),
    #[error("is in a column that is full")]
    Full,
    #[error("is not where a disc lands: in that column it lands on {0}")]
    LandsOn(Move),
}

impl Rack {
    pub fn new(rows: u8, columns: u8, line: u8) -> Rack {
        Rack { discs: Marks::new(rows, columns), line }
    }

    pub fn rows(&self) -> u8 {
        self.discs.rows()
    }

    pub fn columns(&self) -> u8 {
        self.discs.columns()
    }

    /// The same rack with the discs of `board`; `None` if they do not fit it, or one floats.
    pub fn with_board(&self, board: &[String]) -> Option<Rack> {
        let discs = Marks::read(board, self.rows(), self.columns())?;
        let holds_nothing_up =
            |Square(row, column)| row == 0 || discs.at(Square(row - 1, column)).is_none();
        let is_settled = discs.empty_squares().all(holds_nothing_up);
        is_settled.then_some(Rack { discs, line: self.line })
    }

    /// The move that drops a disc in `column`; `None` if the column is full.
    pub fn landing(&self, column: u8) -> Option<Move> {
        let mut squares = (0..self.rows()).map(|row| Square(row, column));
        squares.rfind(|&square| self.discs.at(square).is_none()).map(Move::to)
    }

    /// Drops a disc of `seat`, which must land where `mv` says.
    pub fn drop_disc(&mut self, mv: Move, seat: Seat) -> Result<(), BadDrop> {
        if !self.discs.contains(mv.square()) {
            return Err(BadDrop::OffBoard(self.rows() - 1, self.columns() - 1));
        }
        let landing = self.landing(mv.1).ok_or(BadDrop::Full)?;
        if landing != mv {
            return Err(BadDrop::LandsOn(landing));
        }
        self.discs.set(mv.square(), seat);
        Ok(())
    }
}
