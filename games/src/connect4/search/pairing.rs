//! Proofs that need no search: the opponent holds the mover off by answering in the same column.
//!
//! Pair off each column's empty cells from the top down. Whenever the mover takes the lower cell
//! of a pair, the opponent takes the upper one. A column with an odd number has one cell left over
//! at its foot. If there is an even number of those, the opponent answers one by taking another.
//! So the mover gets at most the lower cells and the left-over ones. If no line lies in those and
//! its own discs, it cannot win.
//!
//! A column need only be paired up to a threat of the opponent, who wins on getting there. An
//! *even threat* is on an upper cell, and leaves the pairs as they are. An *odd threat* is on a
//! lower cell. It swaps its column's pairs, which makes up for an odd number of left-over cells.

use super::frame::Frame;
use super::node::Node;
use super::score_of_win;
use crate::core::Square;
use crate::search::bits::Bits;

impl<B: Bits> Frame<B> {
    /// The most that the mover can score, if pairing shows that it cannot win.
    #[inline(always)]
    pub fn most_by_pairing(&self, &Node { discs, dangers, .. }: &Node<B>) -> Option<i32> {
        let (landings, free) = (self.landings(discs.all), self.cells & !discs.all);
        // The mover can simply take a danger that is open to it.
        let dangers = dangers & !landings;
        let mut upper = self.upper;
        if discs.empty % 2 == 1 {
            let odd = dangers & !upper;
            if odd.is_zero() {
                return None;
            }
            upper = upper ^ self.column_of(odd);
        }
        let ends = dangers & upper;
        let unreached = self.above(ends);
        let reached = free & !unreached;
        let movers = discs.own | reached & (!upper | landings);
        if self.has_line(movers) {
            return None;
        }
        let empty_at_the_end = if !ends.is_zero() {
            // The mover puts off playing under a threat, but at last has nothing else.
            unreached.count() + 2 * (ends & reached).count() - 1
        } else if self.has_line(self.cells & !movers) {
            1
        } else {
            return Some(0);
        };
        Some(-score_of_win(empty_at_the_end))
    }

    /// Every cell in the column of the first of `cells`.
    fn column_of(&self, cells: B) -> B {
        let foot = self.bit(Square(self.rows as u8 - 1, self.cell(cells).1));
        (foot << self.rows) - foot
    }
}
