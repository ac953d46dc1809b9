//! Counting different games in bounded memory.
//!
//! Only the smallest hashes are kept. Once some are dropped, how closely the rest crowd together
//! tells how many there were. The order in which games come makes no difference.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The count is exact below this, and within about 1% above it.
const KEPT: usize = 1 << 16;

#[derive(Debug, Clone, Default)]
pub struct Distinct(BTreeSet<u64>);

impl Distinct {
    pub fn add(&mut self, item: impl Hash) {
        self.keep(hash(item));
    }

    pub fn merge(&mut self, other: &Distinct) {
        other.0.iter().for_each(|&hash| self.keep(hash));
    }

    fn keep(&mut self, hash: u64) {
        if self.0.insert(hash) && self.0.len() > KEPT {
            self.0.pop_last();
        }
    }

    pub fn is_exact(&self) -> bool {
        self.0.len() < KEPT
    }

    pub fn count(&self) -> u64 {
        match self.0.last() {
            Some(&largest) if !self.is_exact() => {
                ((KEPT - 1) as f64 * u64::MAX as f64 / largest as f64) as u64
            }
            _ => self.0.len() as u64,
        }
    }
}

pub(super) fn hash(item: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    item.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_are_counted_exactly_and_many_closely() {
        let mut seen = Distinct::default();
        (0..3000).for_each(|n| seen.add(n % 1000));
        assert_eq!((seen.count(), seen.is_exact()), (1000, true));
        (0..300_000).for_each(|n| seen.add(n));
        assert!(seen.count().abs_diff(300_000) < 4500 && seen.0.len() == KEPT);
    }
}
