//! Bitboards: a set of cells as the bits of one number, so that one operation handles them all.

use std::ops::{BitAndAssign, BitOrAssign};

use num_traits::{ConstOne, ConstZero, PrimInt, WrappingSub};

/// A number that is wide enough for a board. `u64` is the faster, and `u128` holds more.
pub(crate) trait Bits:
    PrimInt + ConstZero + ConstOne + WrappingSub + BitAndAssign + BitOrAssign + Send + Sync + 'static
{
    /// How many cells it has room for.
    const WIDTH: usize = 8 * size_of::<Self>();

    /// A key for a [`Table`](super::table::Table). Two `u64` never share one.
    fn key(self) -> u64;

    /// The set of one cell.
    fn bit(index: usize) -> Self {
        Self::ONE << index
    }

    /// The index of its first cell.
    fn first(self) -> usize {
        self.trailing_zeros() as usize
    }

    /// How many cells it holds.
    fn count(self) -> i32 {
        self.count_ones() as i32
    }

    /// The same set without its first cell.
    fn without_first(self) -> Self {
        self & self.wrapping_sub(&Self::ONE)
    }

    /// Each of its cells, as a set of one.
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let before = self;
            self = self.without_first();
            (!before.is_zero()).then_some(before ^ self)
        })
    }
}

impl Bits for u64 {
    fn key(self) -> u64 {
        self
    }
}

impl Bits for u128 {
    fn key(self) -> u64 {
        combine(self as u64, (self >> 64) as u64)
    }
}

/// One key from two. Every bit of each affects every bit of the result.
pub(crate) fn combine(one: u64, other: u64) -> u64 {
    let mix = |key: u64, odd: u64| {
        let product = u128::from(key ^ odd) * u128::from(odd);
        product as u64 ^ (product >> 64) as u64
    };
    mix(mix(one, 0x9e37_79b9_7f4a_7c15) ^ other, 0xd6e8_feb8_6659_fd93)
}
