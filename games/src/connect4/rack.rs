//! The board, written to be obviously correct. The search keeps a faster one of its own.

use crate::Move;
use crate::core::Square;
use crate::position::marks::Marks;

/// The discs in a rack, with the line length that wins in it. Row 0 is the top.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Rack {
    pub discs: Marks,
    pub line: u8,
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

    /// The move that drops a disc in `column`; `None` if the column is full.
    pub fn landing(&self, column: u8) -> Option<Move> {
        let mut squares = (0..self.rows()).map(|row| Square(row, column));
        squares.rfind(|&square| self.discs.at(square).is_none()).map(Move::to)
    }
}
