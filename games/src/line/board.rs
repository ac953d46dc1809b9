//! The board, written to be obviously correct. The search keeps faster ones of its own.

use crate::core::Square;
use crate::position::marks::Marks;
use crate::{Move, Seat};

/// The marks on an N×N board, with the line length that wins on it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) marks: Marks,
    line: u8,
}

impl Board {
    /// An empty board.
    pub fn new(size: u8, line: u8) -> Board {
        Board { marks: Marks::new(size, size), line }
    }

    /// Reads the wire's form, one string a row; `None` unless it is a square of dots and digits.
    pub fn from_rows(rows: &[impl AsRef<str>], line: u8) -> Option<Board> {
        let size = u8::try_from(rows.len()).ok()?;
        Some(Board { marks: Marks::read(rows, size, size)?, line })
    }

    /// N, the side of the board.
    pub fn size(&self) -> u8 {
        self.marks.rows()
    }

    /// K, the marks in a line that win.
    pub fn line(&self) -> u8 {
        self.line
    }

    /// Every cell, row by row: 0 for empty, or a seat's number.
    pub fn marks(&self) -> &[u8] {
        self.marks.numbers()
    }

    /// Whose mark is on `square`; `None` if it is empty or off the board.
    pub fn at(&self, square: Square) -> Option<Seat> {
        self.marks.at(square)
    }

    /// A move for each empty cell, row by row.
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.marks.empty_squares().map(Move::to)
    }

    /// Whether `mv` gives `seat` a winning line.
    pub fn completes_line(&self, mv: Move, seat: Seat) -> bool {
        self.marks.completes_line(mv.square(), seat, self.line)
    }

    /// Whether `mv` is on some K-cell line that holds no other seat's mark.
    pub fn is_open_for(&self, mv: Move, seat: Seat) -> bool {
        let is_usable = |mark| mark == 0 || mark == seat.number();
        self.marks.runs(mv.square(), self.line, is_usable).next().is_some()
    }
}
