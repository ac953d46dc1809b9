//! A bitboard that is large enough for any board.

use std::ops::{BitAnd, BitOr};

use crate::line::MAX_SIZE;

/// A cell's place in row-major order.
pub type CellIndex = usize;

/// The cells of the largest board.
pub const MAX_CELLS: usize = (MAX_SIZE as usize).pow(2);

/// A set of cells, one bit each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cells([u64; MAX_CELLS.div_ceil(64)]);

impl Cells {
    /// These cells, but none of `others`.
    pub fn without(self, others: Cells) -> Cells {
        Cells(std::array::from_fn(|word| self.0[word] & !others.0[word]))
    }

    pub fn insert(&mut self, cell: CellIndex) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    pub fn remove(&mut self, cell: CellIndex) {
        self.0[cell / 64] &= !(1 << (cell % 64));
    }

    pub fn contains(&self, cell: CellIndex) -> bool {
        self.0[cell / 64] & 1 << (cell % 64) != 0
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The cells in ascending order.
    pub fn iter(&self) -> Ones<'_> {
        Ones::of(&self.0)
    }
}

impl BitAnd for Cells {
    type Output = Cells;

    fn bitand(self, other: Cells) -> Cells {
        Cells(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Cells {
    type Output = Cells;

    fn bitor(self, other: Cells) -> Cells {
        Cells(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl FromIterator<CellIndex> for Cells {
    fn from_iter<I: IntoIterator<Item = CellIndex>>(cells: I) -> Cells {
        let mut set = Cells::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

/// The places of the set bits in a run of words, in ascending order.
pub struct Ones<'a> {
    rest: std::slice::Iter<'a, u64>,
    word: u64,
    end: usize,
}

impl Ones<'_> {
    pub fn of(words: &[u64]) -> Ones<'_> {
        Ones { rest: words.iter(), word: 0, end: 0 }
    }
}

impl Iterator for Ones<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.word = *self.rest.next()?;
            self.end += 64;
        }
        let place = self.end - 64 + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(place)
    }
}
