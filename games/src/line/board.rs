//! The board, written to be plainly right. The search keeps faster ones of its own.

use crate::{Move, Seat};

/// How far a line goes down and right at each step: a row, a column, and the two diagonals.
pub(super) const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// Why a mark cannot go on a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadCell {
    /// Holds the highest row and column.
    #[error("is off the board: rows and columns are 0 to {0}")]
    OffBoard(u8),
    #[error("is already taken by seat {0}")]
    Taken(Seat),
}

/// The marks on an N×N board, with the line length that wins on it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Board {
    size: u8,
    line: u8,
    /// Row by row: 0 is empty, anything else is a seat's number.
    cells: Vec<u8>,
}

impl Board {
    /// An empty board.
    pub fn new(size: u8, line: u8) -> Board {
        Board { size, line, cells: vec![0; usize::from(size).pow(2)] }
    }

    /// Reads the wire's form, one string a row; `None` unless it is a square of dots and digits.
    pub fn from_rows(rows: &[impl AsRef<str>], line: u8) -> Option<Board> {
        let size = u8::try_from(rows.len()).ok()?;
        let mut cells = Vec::with_capacity(rows.len().pow(2));
        for row in rows {
            if row.as_ref().len() != rows.len() {
                return None;
            }
            for byte in row.as_ref().bytes() {
                cells.push(match byte {
                    b'.' => 0,
                    b'1'..=b'9' => byte - b'0',
                    _ => return None,
                });
            }
        }
        Some(Board { size, line, cells })
    }

    /// The wire's form: one string a row, `.` for empty and a digit for a seat's mark.
    pub fn rows(&self) -> Vec<String> {
        let mut rows = Vec::new();
        self.rows_into(&mut rows);
        rows
    }

    /// As [`Board::rows`], reusing the strings that are already there.
    pub fn rows_into(&self, rows: &mut Vec<String>) {
        rows.resize_with(usize::from(self.size), String::new);
        for (row, cells) in rows.iter_mut().zip(self.cells.chunks(usize::from(self.size))) {
            row.clear();
            row.extend(cells.iter().map(|&mark| char::from(b".123456789"[usize::from(mark)])));
        }
    }

    /// N, the side of the board.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// K, the marks in a line that win.
    pub fn line(&self) -> u8 {
        self.line
    }

    /// Every cell, row by row: 0 for empty, or a seat's number.
    pub fn marks(&self) -> &[u8] {
        &self.cells
    }

    /// Whose mark is on `cell`; `None` if it is empty or off the board.
    pub fn at(&self, cell: Move) -> Option<Seat> {
        self.mark(cell.0.into(), cell.1.into()).and_then(Seat::new)
    }

    /// The empty cells, in row-major order.
    pub fn empty_cells(&self) -> impl Iterator<Item = Move> + '_ {
        let rows = self.cells.chunks(usize::from(self.size)).zip(0..);
        rows.flat_map(|(marks, row)| {
            marks
                .iter()
                .zip(0..)
                .filter(|(mark, _)| **mark == 0)
                .map(move |(_, col)| Move(row, col))
        })
    }

    /// Whether no cell is empty.
    pub fn is_full(&self) -> bool {
        !self.cells.contains(&0)
    }

    /// Puts `seat`'s mark on an empty cell.
    pub(crate) fn put(&mut self, cell: Move, seat: Seat) -> Result<(), BadCell> {
        let mark = self.mark(cell.0.into(), cell.1.into());
        if let Some(owner) = Seat::new(mark.ok_or(BadCell::OffBoard(self.size - 1))?) {
            return Err(BadCell::Taken(owner));
        }
        let index = usize::from(cell.0) * usize::from(self.size) + usize::from(cell.1);
        self.cells[index] = seat.number();
        Ok(())
    }

    /// Whether a mark of `seat` on `cell` is, or would be, part of a winning line.
    pub fn completes_line(&self, cell: Move, seat: Seat) -> bool {
        self.long_runs(cell, |mark| mark == seat.number()).next().is_some()
    }

    /// Whether `cell` lies on some K-cell line that holds no other seat's mark.
    pub fn is_open_for(&self, cell: Move, seat: Seat) -> bool {
        self.long_runs(cell, |mark| mark == 0 || mark == seat.number()).next().is_some()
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
        let Some(seat) = self.at(cell) else { return Vec::new() };
        self.long_runs(cell, |mark| mark == seat.number()).map(Vec::from_iter).collect()
    }

    /// The runs of K or more cells through `cell` whose other cells all `fit`.
    fn long_runs(
        &self,
        cell: Move,
        fit: impl Fn(u8) -> bool,
    ) -> impl Iterator<Item = impl Iterator<Item = Move>> {
        let (row, col) = (i32::from(cell.0), i32::from(cell.1));
        DIRECTIONS.into_iter().filter_map(move |(down, right)| {
            let reach = |sign: i32| {
                let at = |step: i32| self.mark(row + sign * step * down, col + sign * step * right);
                (1..).take_while(|&step| at(step).is_some_and(&fit)).count() as i32
            };
            let (back, ahead) = (reach(-1), reach(1));
            let step_to = move |step| Move((row + step * down) as u8, (col + step * right) as u8);
            (back + 1 + ahead >= i32::from(self.line)).then(|| (-back..=ahead).map(step_to))
        })
    }

    fn mark(&self, row: i32, col: i32) -> Option<u8> {
        let side = 0..i32::from(self.size);
        (side.contains(&row) && side.contains(&col))
            .then(|| self.cells[(row * side.end + col) as usize])
    }
}
