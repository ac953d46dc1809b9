//! What never changes on a board of one size: its lines, its cells and their hash keys.

use std::sync::OnceLock;

use super::cells::{CellIndex, Cells};
use crate::Move;
use crate::position::marks::{DIRECTIONS, Symmetry};
use crate::search::bits::combine;

/// K cells in a row, a column or a diagonal.
#[derive(Debug, Clone, Copy, Default)]
pub struct Span {
    pub start: u16,
    pub step: u8,
}

/// A line that passes through a cell, and the cell's bit in that line.
#[derive(Debug, Clone, Copy)]
pub struct Crossing {
    pub line: u32,
    pub bit: u32,
}

/// The tables for one size and line length. They are built once and shared by every search.
#[derive(Debug)]
pub struct Geometry {
    /// N, the side of the board.
    pub size: u8,
    /// K, the marks in a line that win.
    pub length: usize,
    /// Every line.
    pub spans: Vec<Span>,
    /// For each cell, the lines through it.
    pub crossings: Vec<Vec<Crossing>>,
    /// For each cell, the move that marks it.
    moves: Vec<Move>,
    /// For each cell, a fixed random number for the cell that each symmetry takes it to.
    keys: Vec<[u64; 8]>,
    /// For each cell, those that are near it. Only gomoku asks.
    near: OnceLock<Vec<Cells>>,
}

impl Geometry {
    pub fn new(size: u8, length: u8) -> Geometry {
        let (side, reach) = (i32::from(size), i32::from(length) - 1);
        let moves: Vec<Move> =
            (0..size).flat_map(|row| (0..size).map(move |col| Move(row, col))).collect();
        let (mut spans, mut crossings) = (Vec::new(), vec![Vec::new(); moves.len()]);
        for (start, &Move(row, col)) in moves.iter().enumerate() {
            for (down, right) in DIRECTIONS {
                let end = [i32::from(row) + down * reach, i32::from(col) + right * reach];
                if end.iter().all(|place| (0..side).contains(place)) {
                    let step = (down * side + right) as u8;
                    for place in 0..usize::from(length) {
                        let crossing = Crossing { line: spans.len() as u32, bit: 1 << place };
                        crossings[start + place * usize::from(step)].push(crossing);
                    }
                    spans.push(Span { start: start as u16, step });
                }
            }
        }
        let key = |Move(row, col)| combine(row.into(), col.into());
        let keys_of = |&mv| Symmetry::ALL.map(|symmetry| key(symmetry.apply(mv, size)));
        let (keys, near) = (moves.iter().map(keys_of).collect(), OnceLock::new());
        Geometry { size, length: length.into(), spans, crossings, moves, keys, near }
    }

    /// How many cells there are.
    pub fn cells(&self) -> usize {
        self.moves.len()
    }

    /// The cell that `mv` marks.
    #[inline(always)]
    pub fn cell(&self, Move(row, col): Move) -> CellIndex {
        usize::from(row) * usize::from(self.size) + usize::from(col)
    }

    pub fn cells_of(&self, moves: &[Move]) -> Cells {
        moves.iter().map(|&mv| self.cell(mv)).collect()
    }

    /// The move that marks `cell`.
    #[inline(always)]
    pub fn move_to(&self, cell: CellIndex) -> Move {
        self.moves[cell]
    }

    /// The moves that mark `cells`, in ascending order.
    pub fn moves(&self, cells: &Cells) -> Vec<Move> {
        cells.iter().map(|cell| self.move_to(cell)).collect()
    }

    /// The cells within two steps of `cell`, or three along a line.
    #[inline(always)]
    pub fn near(&self, cell: CellIndex) -> Cells {
        let near = |&Move(row, col): &Move| {
            let is_near = |&other: &CellIndex| {
                let apart = (self.moves[other].0.abs_diff(row), self.moves[other].1.abs_diff(col));
                matches!(apart, (..=2, ..=2) | (0 | 3, 0 | 3))
            };
            (0..self.cells()).filter(is_near).collect()
        };
        self.near.get_or_init(|| self.moves.iter().map(near).collect())[cell]
    }

    /// The Zobrist key of a mark on `cell`, as each symmetry sees it.
    #[inline(always)]
    pub fn keys(&self, cell: CellIndex, owner: usize) -> [u64; 8] {
        self.keys[cell].map(|key| key.rotate_left(5 * owner as u32))
    }
}
