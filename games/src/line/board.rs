//! The board, written to be plainly right. The search keeps faster ones of its own.

use crate::core::marks::{BadCell, Marks};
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

    /// The wire's form: one string a row, `.` for empty and a digit for a seat's mark.
    pub fn rows(&self) -> Vec<String> {
        let mut rows = Vec::new();
        self.rows_into(&mut rows);
        rows
    }

    /// As [`Board::rows`], reusing the strings that are already there.
    pub fn rows_into(&self, rows: &mut Vec<String>) {
        self.marks.write(rows);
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

    /// Whose mark is on `cell`; `None` if it is empty or off the board.
    pub fn at(&self, cell: Move) -> Option<Seat> {
        self.marks.at(cell)
    }

    /// The empty cells, in row-major order.
    pub fn empty_cells(&self) -> impl Iterator<Item = Move> + '_ {
        self.marks.empty_cells()
    }

    /// Whether no cell is empty.
    pub fn is_full(&self) -> bool {
        self.marks.is_full()
    }

    /// Puts `seat`'s mark on an empty cell.
    pub(crate) fn put(&mut self, cell: Move, seat: Seat) -> Result<(), BadCell> {
        self.marks.check_free(cell)?;
        self.marks.set(cell, seat);
        Ok(())
    }

    /// Whether a mark of `seat` on `cell` is, or would be, part of a winning line.
    pub fn completes_line(&self, cell: Move, seat: Seat) -> bool {
        self.marks.completes_line(cell, seat, self.line)
    }

    /// Whether `cell` lies on some K-cell line that holds no other seat's mark.
    pub fn is_open_for(&self, cell: Move, seat: Seat) -> bool {
        self.marks.runs(cell, self.line, |mark| mark == 0 || mark == seat.number()).next().is_some()
    }

    /// The cells of every winning line through `cell`, for showing a result.
    pub fn winning_cells(&self, cell: Move) -> Vec<Move> {
        let mut cells = self.winning_lines(cell).concat();
        cells.sort();
        cells.dedup();
        cells
    }

    /// Each winning line through `cell`, from one end to the other.
    pub(super) fn winning_lines(&self, cell: Move) -> Vec<Vec<Move>> {
        self.marks.lines(cell, self.line)
    }
}
