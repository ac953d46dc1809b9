//! Fitting a game's weights to its own games: `cargo fit GAME` runs this.
//!
//! All that is random follows from the seed, and no result depends on the number of threads.

use super::bits::combine;
pub use crate::registry::FITS;

/// A game whose search has fitted weights.
pub struct Fit {
    /// What `cargo fit` calls it.
    pub name: &'static str,
    /// Where the weights are kept, from the top of the checkout.
    pub path: &'static str,
    /// Plays the games, fits the weights, and gives the bytes of their file.
    pub run: fn(&Plan<'_>) -> Vec<u8>,
}

/// How a fit is to be run.
pub struct Plan<'a> {
    /// What all that is random follows from.
    pub seed: u64,
    /// It plays this share of the usual games. Less is for a quick trial.
    pub share: f64,
    /// Is told in a line how each round went.
    pub report: &'a (dyn Fn(String) + Sync),
}

impl Plan<'_> {
    /// How many of the `usual` games to play.
    pub(crate) fn games(&self, usual: u64) -> u64 {
        (usual as f64 * self.share).ceil() as u64
    }

    /// The random numbers of one `part` of a `round`, such as one game.
    pub(crate) fn random(&self, round: usize, part: u64) -> Random {
        Random(combine(combine(self.seed, round as u64), part))
    }
}

/// Seeded random numbers. A [`Seed`](crate::Seed) cannot be guessed, but is too slow for millions.
pub(crate) struct Random(u64);

impl Random {
    /// One of `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(1);
        (combine(self.0, 0) % count as u64) as usize
    }

    /// One of `items`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
