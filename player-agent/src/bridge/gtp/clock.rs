//! Our clocks in GTP's terms, which are whole seconds.
//!
//! GTP has a main time, and then periods in which a number of stones must be played. A game clock
//! is main time alone, and a limit for each move is a period of one stone.

use std::time::Duration;

use games::Action;
use protocol::message::{Turn, Welcome};

use crate::time_share::TurnTime;

/// Kept back unless `margin=` says otherwise, since an engine may aim at the very limit.
const DEFAULT_MARGIN: Duration = Duration::from_millis(100);

/// We do not know how long its game is, so its clock is always divided as if this much were to come.
const PLIES_AHEAD: u32 = 100;

/// What an engine is told of its time.
pub(super) struct Clock {
    move_time: Option<Duration>,
    game_time: Option<Duration>,
    margin: Duration,
}

impl Clock {
    pub fn of(welcome: &Welcome, margin: Option<Duration>) -> Clock {
        let [move_time, game_time] =
            [welcome.move_time_ms, welcome.game_time_ms].map(|ms| ms.map(Duration::from_millis));
        Clock { move_time, game_time, margin: margin.unwrap_or(DEFAULT_MARGIN) }
    }

    /// The command for the start of a game, if there is any limit.
    pub fn time_settings(&self) -> Option<String> {
        match self.move_time {
            Some(period) => Some(format!("time_settings 0 {} 1", self.seconds(period))),
            None => Some(format!("time_settings {} 0 0", self.seconds(self.game_time?))),
        }
    }

    /// The command before a move. GTP has no increment, so this is how an engine learns of one.
    pub fn time_left(&self, colour: &str, turn: &Turn<Action>) -> Option<String> {
        let TurnTime { most, share } = TurnTime::of(turn, turn.ply as u32 + PLIES_AHEAD);
        let (left, stones) = match (self.move_time, share) {
            // GTP cannot give both limits, so we divide the game clock for the engine.
            (Some(_), Some(share)) => (share.min(most?), 1),
            (Some(_), None) => (most?, 1),
            (None, _) => (most?, 0),
        };
        Some(format!("time_left {colour} {} {stones}", self.seconds(left)))
    }

    /// Never 0, which can mean that there is no limit.
    fn seconds(&self, time: Duration) -> u64 {
        time.saturating_sub(self.margin).as_secs().max(1)
    }
}
