//! The rules of Nim: take one or more stones from one pile; the last stone wins.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{IllegalMove, Move, RulesError, Seed};

/// The stones in each of the three piles.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Piles(pub [u8; 3]);

impl Piles {
    /// The most stones in a pile.
    pub const MAX: u8 = 15;

    /// The piles of pair `pair` of a match: 3 to 15 stones each.
    pub fn drawn(seed: &Seed, pair: u64) -> Piles {
        Piles([0, 1, 2].map(|pile| 3 + seed.draw(format_args!("pile/{pair}/{pile}"), 13) as u8))
    }

    /// Piles that a person gave: three of 0 to 15 stones, not all empty.
    pub fn given(stones: &[i64]) -> Result<Piles, RulesError> {
        let fits = |count: &i64| (0..=i64::from(Self::MAX)).contains(count);
        match <[i64; 3]>::try_from(stones) {
            Ok(three) if three.iter().all(fits) && three != [0; 3] => {
                Ok(Piles(three.map(|count| count as u8)))
            }
            _ => Err(RulesError(format!(
                "--piles {stones:?} cannot start a game: \
                 give three piles of 0 to 15 stones, not all 0, such as 3,4,5"
            ))),
        }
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

    /// The piles that `mv` leaves.
    pub fn after(mut self, mv: Move) -> Result<Piles, IllegalMove> {
        let Move(pile, take) = mv;
        let stones = self.0.get_mut(usize::from(pile)).ok_or(IllegalMove::NoSuchPile(mv))?;
        if take == 0 {
            return Err(IllegalMove::TakesNothing(mv));
        }
        *stones = stones.checked_sub(take).ok_or(IllegalMove::TakesTooMany(mv, *stones))?;
        Ok(self)
    }
}

impl fmt::Display for Piles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{},{})", self.0[0], self.0[1], self.0[2])
    }
}
