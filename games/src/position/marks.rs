//! The seats' marks on a rectangle of cells, which is what the wire's `board` shows.

use crate::core::{Cell, Ending, IllegalMove, Picture, Piece, Reason, Shape, Square};
use crate::{Move, Seat};

/// How far a line goes down and right at each step: a row, a column, and the two diagonals.
pub(crate) const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

const LINE: Reason = Reason::new("line");
const FULL: Reason = Reason::new("full");

/// The endings that [`Marks::line_ending`] gives, with their words.
pub(crate) const LINE_ENDINGS: &[(Reason, &str)] =
    &[(LINE, "with a line"), (FULL, "the board is full")];

/// One of the eight ways to turn or mirror a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Symmetry(pub u8);

impl Symmetry {
    pub const ALL: [Symmetry; 8] = {
        let s = Symmetry;
        [s(0), s(1), s(2), s(3), s(4), s(5), s(6), s(7)]
    };

    /// No change, and left for right. These two also suit a board that is not square.
    pub const MIRRORS: [Symmetry; 2] = [Symmetry(0), Symmetry(2)];

    /// Where a cell goes on a board that is `size` cells wide.
    pub fn apply(self, Move(row, col): Move, size: u8) -> Move {
        let row = if self.0 & 1 == 0 { row } else { size - 1 - row };
        let col = if self.0 & 2 == 0 { col } else { size - 1 - col };
        if self.0 & 4 == 0 { Move(row, col) } else { Move(col, row) }
    }

    /// The symmetry that undoes this one. Only the two quarter turns differ from their own.
    pub fn inverse(self) -> Symmetry {
        Symmetry(if matches!(self.0, 5 | 6) { 11 - self.0 } else { self.0 })
    }
}

/// Whose mark is on each cell.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Marks {
    rows: u8,
    columns: u8,
    /// Row by row: 0 is empty, anything else is a seat's number.
    numbers: Vec<u8>,
}

impl Marks {
    /// An empty board.
    pub fn new(rows: u8, columns: u8) -> Marks {
        Marks { rows, columns, numbers: vec![0; usize::from(rows) * usize::from(columns)] }
    }

    /// Reads the wire's form; `None` unless it is `rows` strings of `columns` dots and digits.
    pub fn read(board: &[impl AsRef<str>], rows: u8, columns: u8) -> Option<Marks> {
        let mut numbers = Vec::with_capacity(usize::from(rows) * usize::from(columns));
        for row in board {
            if row.as_ref().len() != usize::from(columns) {
                return None;
            }
            for byte in row.as_ref().bytes() {
                numbers.push(match byte {
                    b'.' => 0,
                    b'1'..=b'9' => byte - b'0',
                    _ => return None,
                });
            }
        }
        (board.len() == usize::from(rows)).then_some(Marks { rows, columns, numbers })
    }

    /// Writes the wire's form, reusing the strings that are already there.
    pub fn write(&self, board: &mut Vec<String>) {
        board.resize_with(usize::from(self.rows), String::new);
        for (row, numbers) in board.iter_mut().zip(self.numbers.chunks(self.columns.into())) {
            // This runs for every turn, and bytes are several times quicker to write than chars.
            let mut bytes = std::mem::take(row).into_bytes();
            bytes.clear();
            bytes.extend(numbers.iter().map(|&mark| if mark == 0 { b'.' } else { b'0' + mark }));
            *row = String::from_utf8(bytes).expect("dots and digits are ASCII");
        }
    }

    pub fn rows(&self) -> u8 {
        self.rows
    }

    pub fn columns(&self) -> u8 {
        self.columns
    }

    /// Every cell's content, row by row: 0 for empty, or a seat's number.
    pub fn numbers(&self) -> &[u8] {
        &self.numbers
    }

    /// The content of a cell, as in [`Marks::numbers`]; `None` if it is off the board.
    pub fn number(&self, row: i32, column: i32) -> Option<u8> {
        let (rows, columns) = (i32::from(self.rows), i32::from(self.columns));
        ((0..rows).contains(&row) && (0..columns).contains(&column))
            .then(|| self.numbers[(row * columns + column) as usize])
    }

    pub fn contains(&self, Square(row, column): Square) -> bool {
        row < self.rows && column < self.columns
    }

    /// Whose mark is on `square`; `None` if it is empty or off the board.
    pub fn at(&self, Square(row, column): Square) -> Option<Seat> {
        self.number(row.into(), column.into()).and_then(Seat::new)
    }

    /// Refuses a move whose square is not empty, or is off a board with as many rows as columns.
    pub fn check_free(&self, mv: Move) -> Result<(), IllegalMove> {
        let (problem, hint) = match self.at(mv.square()) {
            None if self.contains(mv.square()) => return Ok(()),
            None => (
                format!("is off the board: rows and columns are 0 to {}", self.rows - 1),
                "rows and columns count from 0",
            ),
            Some(owner) => (
                format!("is already taken by seat {owner}"),
                "a move is [row, col], on the board in this turn",
            ),
        };
        Err(IllegalMove::Forbidden { mv, problem, hint })
    }

    /// Puts `seat`'s mark on `square`, which must be on the board.
    pub fn set(&mut self, Square(row, column): Square, seat: Seat) {
        let index = usize::from(row) * usize::from(self.columns) + usize::from(column);
        self.numbers[index] = seat.number();
    }

    /// Every square, row by row.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        Square::all(self.rows, self.columns)
    }

    /// The empty squares, row by row.
    pub fn empty_squares(&self) -> impl Iterator<Item = Square> + '_ {
        self.numbers.chunks(self.columns.into()).zip(0..).flat_map(|(numbers, row)| {
            let empty = numbers.iter().zip(0..).filter(|(number, _)| **number == 0);
            empty.map(move |(_, column)| Square(row, column))
        })
    }

    /// The smallest [`Marks::numbers`] among this board's images under `symmetries`. All of those
    /// images have the same canonical form.
    pub fn canonical_form(&self, symmetries: &[Symmetry]) -> Vec<u8> {
        let image = |symmetry: &Symmetry| {
            let source = |square| symmetry.apply(Move::to(square), self.columns).square();
            self.squares().map(|square| self.at(source(square)).map_or(0, Seat::number)).collect()
        };
        symmetries.iter().map(image).min().unwrap_or_default()
    }

    /// The marks after the move `last`. A click on an empty cell plays it.
    pub fn picture(&self, shape: Shape, last: Option<Move>) -> Picture {
        Picture::new(shape, self.rows, self.columns, |square| {
            let (piece, mv) = (self.at(square).map(Piece::Mark), Move::to(square));
            let last = piece.is_some() && last == Some(mv);
            Cell { piece, click: piece.is_none().then(|| mv.into()), last, ..Cell::default() }
        })
    }

    /// Whether a mark of `seat` on `square` is, or would be, part of a line of `length`.
    pub fn completes_line(&self, square: Square, seat: Seat, length: u8) -> bool {
        self.runs(square, length, |number| number == seat.number()).next().is_some()
    }

    /// How a game that a line of `length` wins has ended, now that `mover` has marked `square`.
    pub fn line_ending(&self, square: Square, mover: Seat, length: u8) -> Option<Ending> {
        if self.completes_line(square, mover, length) {
            Some(Ending::new(Some(mover), LINE))
        } else {
            (!self.numbers.contains(&0)).then(|| Ending::new(None, FULL))
        }
    }

    /// Each line of at least `length` equal marks through `square`, from one end to the other.
    pub fn lines(&self, square: Square, length: u8) -> Vec<Vec<Square>> {
        let Some(seat) = self.at(square) else { return Vec::new() };
        self.runs(square, length, |number| number == seat.number()).map(Vec::from_iter).collect()
    }

    /// The straight runs of at least `length` cells through `square` whose other cells all `fit`.
    pub fn runs(
        &self,
        square: Square,
        length: u8,
        fit: impl Fn(u8) -> bool,
    ) -> impl Iterator<Item = impl Iterator<Item = Square>> {
        let (row, column) = (i32::from(square.0), i32::from(square.1));
        DIRECTIONS.into_iter().filter_map(move |(down, right)| {
            let reach = |sign: i32| {
                let at = |step| self.number(row + sign * step * down, column + sign * step * right);
                (1..).take_while(|&step| at(step).is_some_and(&fit)).count() as i32
            };
            let (back, ahead) = (reach(-1), reach(1));
            let at = move |step| Square((row + step * down) as u8, (column + step * right) as u8);
            (back + 1 + ahead >= i32::from(length)).then(|| (-back..=ahead).map(at))
        })
    }
}
