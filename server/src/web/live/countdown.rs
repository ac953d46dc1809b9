//! A copy of one of the table's clocks, which runs on between the table's reports of it.

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

/// It is sent in whole seconds, so the state changes once a second.
#[derive(Clone)]
pub struct Countdown {
    left: Duration,
    /// When `left` was right; `None` while the match is paused.
    running_since: Option<Instant>,
}

impl Countdown {
    pub fn new(left: Duration, held: bool) -> Countdown {
        Countdown { left, running_since: (!held).then(Instant::now) }
    }

    pub fn hold(&mut self, held: bool) {
        *self = Countdown::new(self.left_now(), held);
    }

    /// In whole tenths of a second, so that a state changes only ten times a second.
    pub fn rough_ms(&self) -> u64 {
        self.left_now().as_millis() as u64 / 100 * 100
    }

    fn left_now(&self) -> Duration {
        self.left.saturating_sub(self.running_since.map_or(Duration::ZERO, |since| since.elapsed()))
    }
}

impl Serialize for Countdown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.left_now().as_secs_f64().ceil() as u64)
    }
}
