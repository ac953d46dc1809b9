//! The rules of Nim: take one or more stones from one pile; the last stone wins.

use std::fmt;

use crate::{Move, Seed};

/// The stones in each of the three piles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piles(pub [u8; 3]);

/// Why stones cannot be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BadTake {
    #[error("names no pile: piles are 0, 1 and 2")]
    NoSuchPile,
    #[error("takes no stones: take at least 1")]
    Nothing,
    #[error("takes more stones than the {0} in that pile")]
    TooMany(u8),
}

impl Piles {
    /// The most stones in a pile.
    pub const MAX: u8 = 15;

    /// The random piles of pair `pair` of a match: 3 to 15 stones each.
    pub fn random(seed: &Seed, pair: u64) -> Piles {
        Piles(
            [0, 1, 2]
                .map(|pile| 3 + seed.random_below(format_args!("pile/{pair}/{pile}"), 13) as u8),
        )
    }

    /// Whether the last stone is gone.
    pub fn is_empty(self) -> bool {
        self.0 == [0; 3]
    }

    /// The XOR of the piles. The mover can force a win exactly when it is not 0.
    pub fn nim_sum(self) -> u8 {
        self.0[0] ^ self.0[1] ^ self.0[2]
    }

    /// Every legal move, in ascending order.
    pub fn moves(self) -> impl Iterator<Item = Move> {
        (0..).zip(self.0).flat_map(|(pile, stones)| (1..=stones).map(move |take| Move(pile, take)))
    }

    /// The piles that a move leaves.
    pub fn after(mut self, Move(pile, take): Move) -> Result<Piles, BadTake> {
        let stones = self.0.get_mut(usize::from(pile)).ok_or(BadTake::NoSuchPile)?;
        if take == 0 {
            return Err(BadTake::Nothing);
        }
        *stones = stones.checked_sub(take).ok_or(BadTake::TooMany(*stones))?;
        Ok(self)
    }
}

impl fmt::Display for Piles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{},{})", self.0[0], self.0[1], self.0[2])
    }
}
