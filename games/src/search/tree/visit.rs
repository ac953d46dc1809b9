//! What the tree remembers of a position that it has searched.

use super::{LEAST_WIN, Score};
use crate::Move;
use crate::search::table::Entry;
use crate::search::window::Window;

/// The depth of a search that used no estimate, so that no deeper one could find more.
pub(super) const TO_THE_END: u8 = u8::MAX;

/// What an earlier visit to a position found.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub depth: u8,
    score: Score,
    /// The true score is no less than `score`.
    is_least: bool,
    /// The true score is no more than `score`.
    is_most: bool,
    pub best: Option<Move>,
}

impl Visit {
    /// A search to `depth` within `window` gave `score`.
    pub fn new(depth: u8, window: Window, score: Score, best: Option<Move>) -> Visit {
        Visit { depth, score, is_least: score > window.low, is_most: score < window.high, best }
    }

    /// The score, if this visit makes a search to `depth` within `window` needless.
    #[inline]
    pub fn settles(self, depth: i32, window: Window) -> Option<Settled> {
        let Visit { score, is_least, is_most, .. } = self;
        let (is_above, is_below) =
            (is_least && score >= window.high, is_most && score <= window.low);
        let is_enough = is_above || is_below || is_least && is_most;
        // A proof holds however shallow the search that found it.
        let is_proof = is_above && score >= LEAST_WIN || is_below && score <= -LEAST_WIN;
        let is_certain = is_proof || self.depth == TO_THE_END;
        (is_enough && (is_certain || i32::from(self.depth) >= depth))
            .then_some(Settled { score, is_certain })
    }
}

pub(super) struct Settled {
    pub score: Score,
    /// It rests on no guess.
    pub is_certain: bool,
}

/// From the top: 30 bits of score, the two flags, the depth and the move.
impl Entry for Visit {
    #[inline(always)]
    fn pack(self) -> u64 {
        let bound = self.score << 2 | i32::from(self.is_least) << 1 | i32::from(self.is_most);
        u64::from(bound as u32) << 24 | u64::from(self.depth) << 16 | self.best.pack()
    }

    #[inline(always)]
    fn unpack(packed: u64) -> Visit {
        let (bound, depth, best) =
            ((packed >> 24) as i32, (packed >> 16) as u8, Entry::unpack(packed));
        Visit { depth, score: bound >> 2, is_least: bound & 2 != 0, is_most: bound & 1 != 0, best }
    }
}
