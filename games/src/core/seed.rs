//! Randomness that anyone can check: every random value is a hash of the seed and a label.

use std::borrow::Cow;
use std::fmt;
use std::io::Write;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The text that all of a match's randomness comes from.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(String);

impl Seed {
    /// A seed with this text.
    pub fn new(text: impl Into<String>) -> Seed {
        Seed(text.into())
    }

    /// The secret text. There is no `Display`, so that it is never printed by accident.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// A number below `n`: the first 8 bytes of SHA-256 of `{seed}/{label}`, modulo `n`.
    pub fn random_below(&self, label: impl fmt::Display, n: u64) -> u64 {
        let first = self.hash(label)[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        first % n.max(1)
    }

    /// One of `items`, picked uniformly at random; `None` if there are none.
    pub fn pick<T: Clone>(&self, label: impl fmt::Display, items: &[T]) -> Option<T> {
        match items {
            [] | [_] => items.first().cloned(),
            _ => Some(items[self.random_below(label, items.len() as u64) as usize].clone()),
        }
    }

    /// One of `items`, each as likely as its weight; `None` if no weight is above 0.
    ///
    /// It is the first item at which the weights so far pass a random share of them all.
    pub fn pick_weighted<'a, T>(
        &self,
        label: impl fmt::Display,
        items: &'a [(T, f64)],
    ) -> Option<&'a T> {
        const STEPS: u64 = 1 << 53;
        let possible = || items.iter().filter(|(_, weight)| *weight > 0.0);
        let total: f64 = possible().map(|(_, weight)| weight).sum();
        let point = self.random_below(label, STEPS) as f64 / STEPS as f64 * total;
        let mut so_far = 0.0;
        let found = possible().find(|(_, weight)| {
            so_far += weight;
            so_far > point
        });
        found.or(possible().next_back()).map(|(item, _)| item)
    }

    /// What players get when they join: it binds the referee to the seed without revealing it.
    pub fn commitment(&self) -> String {
        hex(&self.hash("commit"))
    }

    /// Another seed, from which this one cannot be worked out.
    pub fn derive(&self, label: impl fmt::Display) -> Seed {
        Seed(hex(&self.hash(label)[..16]))
    }

    /// This seed, followed by one for the openings and the layouts. Both must be [derived].
    ///
    /// Matches can then share their openings and layouts, and still have different coin flips.
    ///
    /// [derived]: Seed::derive
    #[doc(hidden)]
    pub fn with_starts(&self, starts: &Seed) -> Seed {
        Seed(format!("{}+{}", self.0, starts.0))
    }

    /// The seed of the openings and the layouts: this one, unless [`Seed::with_starts`] made it.
    pub(crate) fn of_starts(&self) -> Cow<'_, Seed> {
        let is_derived =
            |text: &str| text.len() == 32 && text.bytes().all(|b| b.is_ascii_hexdigit());
        match self.0.split_once('+') {
            Some((own, starts)) if is_derived(own) && is_derived(starts) => {
                Cow::Owned(Seed::new(starts))
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The seed whose text is these bytes in hex.
    pub fn from_bytes(bytes: [u8; 16]) -> Seed {
        Seed(hex(&bytes))
    }

    fn hash(&self, label: impl fmt::Display) -> [u8; 32] {
        let mut hasher = Sha256::new();
        write!(hasher, "{}/{label}", self.0).expect("hashing text cannot fail");
        hasher.finalize().into()
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
