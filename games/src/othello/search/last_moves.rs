//! The last few moves of an exact search, where it is quickest simply to try each empty cell.

use super::generator::Generator;
use super::geometry::{Discs, Geometry};
use crate::search::bits::Bits;

impl<B: Bits, const WIDE: usize, G: Generator<B, WIDE>> Geometry<B, WIDE, G> {
    /// A score above `guess` that the mover gets at least, or else one that it gets at most. The
    /// positions that it visits are added to `nodes`.
    pub(super) fn finish(&self, discs: Discs<B>, guess: i32, nodes: &mut u64) -> i32 {
        self.generator.run(
            #[inline(always)]
            || self.finish_inlined(discs, guess, nodes),
        )
    }

    #[inline(always)]
    fn finish_inlined(&self, discs: Discs<B>, guess: i32, nodes: &mut u64) -> i32 {
        *nodes += 1;
        let (empty, mut best) = (self.empty(discs), None);
        let (open, odd) = (empty & self.around(discs.theirs), self.odd_quarters(empty));
        for cells in [open & odd, open & !odd] {
            for cell in cells.each() {
                let flipped = self.flipped(discs, cell);
                if !flipped.is_zero() {
                    let child = discs.after(cell, flipped);
                    let score = -match empty.count() {
                        3 => self.last_two(child, empty ^ cell, -guess - 1, nodes),
                        _ => self.finish(child, -guess - 1, nodes),
                    };
                    if score > guess {
                        return score;
                    }
                    best = best.max(Some(score));
                }
            }
        }
        match best {
            Some(score) => score,
            None if self.moves(discs.swapped()).is_zero() => self.final_score(discs),
            None => -self.finish(discs.swapped(), -guess - 1, nodes),
        }
    }

    /// As [`Self::finish`], with two `empty` cells.
    #[inline(always)]
    fn last_two(&self, discs: Discs<B>, empty: B, guess: i32, nodes: &mut u64) -> i32 {
        *nodes += 1;
        let second = empty.without_first();
        for (side, guess, sign) in [(discs, guess, 1), (discs.swapped(), -guess - 1, -1)] {
            let mut best = None;
            for (cell, last) in [(empty ^ second, second), (second, empty ^ second)] {
                let flipped = self.flipped(side, cell);
                if !flipped.is_zero() {
                    let score = -self.last_move(side.after(cell, flipped), last);
                    if score > guess {
                        return sign * score;
                    }
                    best = best.max(Some(score));
                }
            }
            if let Some(score) = best {
                return sign * score;
            }
        }
        self.final_score(discs)
    }

    /// The score when `cell` is the only empty cell.
    #[inline(always)]
    fn last_move(&self, discs: Discs<B>, cell: B) -> i32 {
        for (side, sign) in [(discs, 1), (discs.swapped(), -1)] {
            let flipped = self.flipped(side, cell);
            if !flipped.is_zero() {
                return sign * (2 * (side.own | flipped | cell).count() - self.cells.count());
            }
        }
        self.final_score(discs)
    }

    /// The quarters of the board with an odd number of `empty` cells. Whoever plays first in one
    /// is likely to play last in it too.
    #[inline(always)]
    pub(super) fn odd_quarters(&self, empty: B) -> B {
        let mut odd = B::ZERO;
        for quarter in self.quarters {
            odd |= if (empty & quarter).count() % 2 == 1 { quarter } else { B::ZERO };
        }
        odd
    }
}
