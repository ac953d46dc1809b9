//! The turns that a game has had.

use std::ops::Deref;
use std::sync::Arc;

use super::TurnRecord;

/// The first few turns of a list that other games may share.
///
/// A replay keeps the game as it was before each turn. If each had a list of its own, a thousand
/// moves would need half a million turns.
#[derive(Debug, Clone, Default)]
pub(super) struct Turns {
    shared: Arc<Vec<TurnRecord>>,
    count: usize,
}

impl Turns {
    pub fn push(&mut self, turn: TurnRecord) {
        self.own().push(turn);
        self.count += 1;
    }

    pub fn last_mut(&mut self) -> Option<&mut TurnRecord> {
        self.own().last_mut()
    }

    /// Uses the start of `all`, if that has as many turns.
    pub fn share(&mut self, all: &Arc<Vec<TurnRecord>>) {
        if all.len() >= self.count {
            self.shared = Arc::clone(all);
        }
    }

    fn own(&mut self) -> &mut Vec<TurnRecord> {
        let own = Arc::make_mut(&mut self.shared);
        own.truncate(self.count);
        own
    }
}

impl Deref for Turns {
    type Target = [TurnRecord];

    fn deref(&self) -> &[TurnRecord] {
        &self.shared[..self.count]
    }
}
