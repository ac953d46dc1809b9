//! What never changes on a board of one size: its lines, the images of its cells and its hash keys.

use super::cells::CellIndex;
use crate::Move;
use crate::position::marks::{DIRECTIONS, Symmetry};

/// The cell that `mv` names on a board of this size.
pub fn cell_of(mv: Move, size: u8) -> CellIndex {
    usize::from(mv.0) * usize::from(size) + usize::from(mv.1)
}

/// The move that names `cell` on a board of this size.
pub fn move_of(cell: CellIndex, size: u8) -> Move {
    Move((cell / usize::from(size)) as u8, (cell % usize::from(size)) as u8)
}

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
    /// K, the marks in a line that win.
    pub length: usize,
    /// The line that starts on each cell, in each direction in turn. A direction takes a whole
    /// number of words, so its part of a bitset of lines is a bitboard of their first cells.
    pub spans: Vec<Option<Span>>,
    /// How far apart a line's cells are, in each direction.
    pub steps: [u8; DIRECTIONS.len()],
    /// For each cell, the lines through it.
    pub crossings: Vec<Vec<Crossing>>,
    /// For each cell, where each symmetry takes it.
    pub images: Vec<[u16; 8]>,
}

impl Geometry {
    pub fn new(size: u8, length: u8) -> Geometry {
        let (side, reach) = (i32::from(size), i32::from(length) - 1);
        let cells = usize::from(size).pow(2);
        let stride = cells.next_multiple_of(64);
        let steps = DIRECTIONS.map(|(down, right)| (down * side + right) as u8);
        let mut spans = vec![None; DIRECTIONS.len() * stride];
        let mut crossings = vec![Vec::new(); cells];
        for start in 0..cells {
            let Move(row, col) = move_of(start, size);
            for (direction, (down, right)) in DIRECTIONS.into_iter().enumerate() {
                let end = [i32::from(row) + down * reach, i32::from(col) + right * reach];
                if end.iter().all(|place| (0..side).contains(place)) {
                    let (line, step) = (direction * stride + start, steps[direction]);
                    for place in 0..usize::from(length) {
                        let crossing = Crossing { line: line as u32, bit: 1 << place };
                        crossings[start + place * usize::from(step)].push(crossing);
                    }
                    spans[line] = Some(Span { start: start as u16, step });
                }
            }
        }
        let images_of = |cell| {
            Symmetry::ALL.map(|turn| cell_of(turn.apply(move_of(cell, size), size), size) as u16)
        };
        let images = (0..cells).map(images_of).collect();
        Geometry { length: length.into(), spans, steps, crossings, images }
    }

    pub fn cells(&self) -> usize {
        self.images.len()
    }

    /// Where `symmetry` takes `cell`.
    pub fn image(&self, cell: CellIndex, symmetry: Symmetry) -> CellIndex {
        self.images[cell][usize::from(symmetry.0)].into()
    }

    /// The Zobrist key of a mark on `cell`, as each symmetry sees it.
    pub fn keys(&self, cell: CellIndex, owner: usize) -> [u64; 8] {
        let images = &self.images[cell];
        std::array::from_fn(|symmetry| KEYS[usize::from(images[symmetry])][owner])
    }
}

/// A fixed random number for each cell and owner, from the SplitMix64 generator.
static KEYS: [[u64; 10]; super::cells::MAX_CELLS] = {
    let mut keys = [[0; 10]; super::cells::MAX_CELLS];
    let mut index = 0;
    while index < keys.len() * 10 {
        let mut key = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        keys[index / 10][index % 10] = key ^ key >> 31;
        index += 1;
    }
    keys
};
