//! The clock for a whole game. This is its arithmetic; the referee measures the time.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The longest time that can be set: about 11 days.
const MAX_SECONDS: f64 = 1e6;

/// What each player has for a game. It is written in seconds, such as `60+0.5`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub struct GameTime {
    /// On its clock when the game starts.
    pub base: Duration,
    /// Added after each move that it makes.
    pub increment: Duration,
}

/// The text is not a [`GameTime`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "give seconds for the game, from 0.001 to a million, and then any that each move adds, such \
     as 60 or 60+0.5"
)]
pub struct BadGameTime;

impl GameTime {
    /// What is on a clock that had `left`, after a turn that took `spent`.
    pub(super) fn after_turn(self, left: Duration, spent: Duration, has_moved: bool) -> Duration {
        left.saturating_sub(spent) + if has_moved { self.increment } else { Duration::ZERO }
    }
}

impl FromStr for GameTime {
    type Err = BadGameTime;

    fn from_str(text: &str) -> Result<GameTime, BadGameTime> {
        // Players are told whole milliseconds.
        let time = |text: &str| {
            let seconds = text.trim().parse().ok().filter(|s| (0.0..=MAX_SECONDS).contains(s));
            seconds.map(|seconds| Duration::from_millis((seconds * 1000.0).round() as u64))
        };
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let base = time(base).filter(|base| !base.is_zero()).ok_or(BadGameTime)?;
        Ok(GameTime { base, increment: time(increment).ok_or(BadGameTime)? })
    }
}

impl fmt::Display for GameTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        write!(f, "{}+{}", seconds(self.base), seconds(self.increment))
    }
}

impl TryFrom<String> for GameTime {
    type Error = BadGameTime;

    fn try_from(text: String) -> Result<GameTime, BadGameTime> {
        text.parse()
    }
}

impl From<GameTime> for String {
    fn from(time: GameTime) -> String {
        time.to_string()
    }
}
