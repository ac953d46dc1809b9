//! One machine's share of a tournament.

use std::fmt;
use std::str::FromStr;

use super::schedule::MAX_BATCHES;
use crate::settings::BadSetting;

/// One of `count` equal shares of the batches, or of the pairings, dealt out like cards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// Which of `count` shards is dealt the batch or the pairing with this `number`.
    pub(super) fn of(number: u64, count: u64) -> Shard {
        Shard { index: number % count + 1, count }
    }
}

impl FromStr for Shard {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<Shard, BadSetting> {
        let number =
            |text: &str| text.trim().parse().ok().filter(|n| (1..=MAX_BATCHES).contains(n));
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if index <= count => Ok(Shard { index, count }),
            _ => Err(BadSetting::new("use I/N with I from 1 to N, such as 2/4")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
