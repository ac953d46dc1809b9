//! The estimate on 8×8: a sum of weights, one for what stands on each of 46 groups of cells.
//!
//! A *pattern* is such a group, such as an edge or a corner, with its turned and mirrored copies.
//! Each way to fill it has a weight of its own, for each stage of the game. `fitting` finds them.

use std::sync::LazyLock;

use super::geometry::Discs;
use crate::Move;
use crate::position::marks::Symmetry;

/// One copy of each pattern, as the numbers of its cells, row by row from 0.
pub(super) const PATTERNS: [&[u8]; 11] = [
    &[9, 0, 1, 2, 3, 4, 5, 6, 7, 14], // an edge, and the cells diagonally next to its corners
    &[0, 1, 2, 3, 4, 8, 9, 10, 11, 12], // 2×5 in a corner
    &[0, 1, 2, 8, 9, 10, 16, 17, 18], // 3×3 in a corner
    &[8, 9, 10, 11, 12, 13, 14, 15],  // the second row
    &[16, 17, 18, 19, 20, 21, 22, 23], // the third
    &[24, 25, 26, 27, 28, 29, 30, 31], // the fourth
    &[0, 9, 18, 27, 36, 45, 54, 63],  // the diagonals, from the longest
    &[1, 10, 19, 28, 37, 46, 55],
    &[2, 11, 20, 29, 38, 47],
    &[3, 12, 21, 30, 39],
    &[4, 13, 22, 31],
];

/// How many copies the patterns have in all.
const COPIES: usize = 46;

/// The copies, and then how many moves each side has.
pub(super) const FEATURES: usize = COPIES + 2;

/// A larger number of moves counts as this many.
const MOST_MOVES: usize = 23;

/// A stage lasts for this many moves.
pub(super) const STAGE_LENGTH: usize = 6;
pub(super) const STAGES: usize = 10;

/// A weight is one signed byte, in which this much is a disc.
pub(super) const DISC: i32 = 8;

/// The weights that `cargo fit othello` writes.
pub(super) static FITTED: Patterns<'static> = Patterns(include_bytes!("patterns.bin"));

/// The weights of each stage in turn, from the end of the game.
#[derive(Clone, Copy)]
pub(crate) struct Patterns<'a>(pub &'a [u8]);

impl Patterns<'_> {
    /// The mover's likely lead at the end, in hundredths of a disc. It has so many `moves`, and so
    /// has its opponent.
    #[inline(always)]
    pub fn lead(self, discs: Discs<u64>, moves: [u32; 2]) -> i32 {
        let layout = &*LAYOUT;
        let empty = (discs.own | discs.theirs).count_zeros() as usize;
        let weights = &self.0[(empty / STAGE_LENGTH).min(STAGES - 1) * layout.weights..];
        let mut sum = 0;
        for feature in layout.features(discs, moves) {
            sum += i32::from(weights[feature as usize] as i8);
        }
        sum * 100 / DISC
    }
}

pub(super) static LAYOUT: LazyLock<Layout> = LazyLock::new(Layout::new);

/// Which weight belongs to what.
///
/// What stands on a copy is read as a number in base 3: 0 for an empty cell, 1 for the opponent's
/// disc and 2 for the mover's.
pub(super) struct Layout {
    /// For each row and each set of its cells: what a 1 on those cells adds to each copy's number.
    digits: Vec<[[u16; FEATURES]; 256]>,
    /// Where each feature's weights start.
    starts: [u32; FEATURES],
    /// How many weights a stage has.
    pub weights: usize,
}

impl Layout {
    fn new() -> Layout {
        let (mut digits, mut starts) = (vec![[[0; FEATURES]; 256]; 8], [0; FEATURES]);
        let (mut feature, mut start) = (0, 0);
        for pattern in PATTERNS {
            for copy in copies_of(pattern) {
                for (place, cell) in (0..).zip(copy.into_iter().map(usize::from)) {
                    let sets = (0..256).filter(|set| set >> (cell % 8) & 1 == 1);
                    sets.for_each(|set| digits[cell / 8][set][feature] += 3u16.pow(place));
                }
                starts[feature] = start;
                feature += 1;
            }
            start += 3u32.pow(pattern.len() as u32);
        }
        starts[COPIES..].copy_from_slice(&[start, start + MOST_MOVES as u32 + 1]);
        Layout { digits, starts, weights: start as usize + 2 * (MOST_MOVES + 1) }
    }

    /// The place of each feature's weight within a stage.
    #[inline(always)]
    pub fn features(&self, discs: Discs<u64>, moves: [u32; 2]) -> [u32; FEATURES] {
        let (mut numbers, mut places) = ([0u16; FEATURES], self.starts);
        for (row, digits) in self.digits[..8].iter().enumerate() {
            let own = &digits[usize::from((discs.own >> (8 * row)) as u8)];
            let theirs = &digits[usize::from((discs.theirs >> (8 * row)) as u8)];
            for feature in 0..FEATURES {
                let digit = own[feature].wrapping_mul(2).wrapping_add(theirs[feature]);
                numbers[feature] = numbers[feature].wrapping_add(digit);
            }
        }
        for feature in 0..FEATURES {
            places[feature] = places[feature].wrapping_add(numbers[feature].into());
        }
        places[COPIES] += moves[0].min(MOST_MOVES as u32);
        places[COPIES + 1] += moves[1].min(MOST_MOVES as u32);
        places
    }
}

/// `pattern` under each symmetry of the board.
pub(super) fn images_of(pattern: &[u8]) -> [Vec<u8>; 8] {
    Symmetry::ALL.map(|symmetry| {
        let moved = pattern.iter().map(|cell| symmetry.apply(Move(cell / 8, cell % 8), 8));
        moved.map(|Move(row, column)| 8 * row + column).collect()
    })
}

/// Its images, without those that have the same cells as an earlier one.
fn copies_of(pattern: &[u8]) -> Vec<Vec<u8>> {
    let mut copies: Vec<Vec<u8>> = Vec::new();
    for image in images_of(pattern) {
        if !copies.iter().any(|copy| image.iter().all(|cell| copy.contains(cell))) {
            copies.push(image);
        }
    }
    copies
}
