//! Controlling a running match from outside: stop, hold, step, speed, and freeing a seat.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use games::Seat;
use tokio::sync::watch;

use super::failure::{FailedSeat, RefereeFailure};
use crate::common::words::list;
use crate::record::{StopCause, WriteError};

/// Why a match stops before its last game.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Stop {
    /// Ctrl-C or SIGTERM.
    #[error("interrupted")]
    Interrupted,
    /// Somebody asked, for this reason.
    #[error("{0}")]
    Asked(String),
    /// The teacher has disconnected the remote player in this seat of a class.
    #[error("seat {0} was freed from the page")]
    Freed(Seat),
    /// These seats cannot pay the ante, which leaves too few. This is a normal end.
    #[error("{} broke; `--when-broke credit` plays them all", seats_are(.0))]
    Broke(Vec<Seat>),
    #[error("seat {} ({name}) {failed}", failed.seat)]
    SeatFailed { name: String, failed: Box<FailedSeat> },
    /// Every seat has been given up on.
    #[error("every seat failed")]
    EverySeatFailed,
    #[error(transparent)]
    RefereeFailed(RefereeFailure),
}

impl Stop {
    /// What the log's closing line calls it.
    pub(crate) fn cause(&self) -> StopCause {
        match self {
            Stop::Interrupted => StopCause::Interrupted,
            Stop::Asked(_) | Stop::Freed(_) => StopCause::Asked,
            Stop::Broke(_) => StopCause::Broke,
            Stop::SeatFailed { .. } => StopCause::SeatFailed,
            Stop::EverySeatFailed => StopCause::EverySeatFailed,
            Stop::RefereeFailed(_) => StopCause::RefereeFailed,
        }
    }

    /// Whether something went wrong.
    pub fn is_failure(&self) -> bool {
        match self {
            Stop::Interrupted | Stop::Asked(_) | Stop::Freed(_) | Stop::Broke(_) => false,
            Stop::SeatFailed { .. } | Stop::EverySeatFailed | Stop::RefereeFailed(_) => true,
        }
    }

    /// The system would not let the referee do `action`.
    pub fn system(action: &'static str, error: impl Into<Arc<io::Error>>) -> Stop {
        Stop::RefereeFailed(RefereeFailure::System { action, error: error.into() })
    }
}

impl From<WriteError> for Stop {
    fn from(error: WriteError) -> Stop {
        Stop::RefereeFailed(RefereeFailure::Log(error))
    }
}

fn seats_are(seats: &[Seat]) -> String {
    match seats {
        [seat] => format!("seat {seat} is"),
        several => format!("seats {} are", list(several)),
    }
}

/// What the tables have been told.
#[derive(Debug, Clone, Default)]
pub struct ControlState {
    /// The pause after each move.
    pub pause: Duration,
    /// Whether play is held: no turn begins, and no clock runs.
    pub held: bool,
    /// How many single steps have been asked for, ever.
    pub steps: u64,
    /// How often each seat of the first table has been freed, ever.
    pub frees: [u32; Seat::MAX as usize],
    pub stop: Option<Stop>,
}

/// A handle on one match, for any thread.
#[derive(Debug, Clone)]
pub struct Control(watch::Sender<ControlState>);

impl Control {
    pub fn new(pause: Duration) -> Control {
        Control(watch::Sender::new(ControlState { pause, ..ControlState::default() }))
    }

    /// Stops the match. The game in progress is not scored, and only the first reason is kept.
    pub fn stop(&self, why: Stop) {
        self.0.send_modify(|state| {
            state.stop.get_or_insert(why);
        });
    }

    /// Holds play before the next turn, or lets it go on. No clock runs meanwhile, not even that
    /// of a turn which has begun.
    pub fn hold(&self, held: bool) {
        self.0.send_modify(|state| state.held = held);
    }

    /// Lets one more turn be played, and holds play after it. Steps that are asked for while a
    /// turn is open do not add up.
    pub fn step(&self) {
        self.0.send_modify(|state| {
            state.held = true;
            state.steps += 1;
        });
    }

    /// Disconnects whoever has `seat` at the first table. The game waits for another player.
    pub fn free(&self, seat: Seat) {
        self.0.send_modify(|state| state.frees[seat.index()] += 1);
    }

    /// Changes the pause after each move.
    pub fn set_pause(&self, pause: Duration) {
        self.0.send_modify(|state| state.pause = pause);
    }

    /// What the tables have been told so far.
    pub fn state(&self) -> ControlState {
        self.0.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<ControlState> {
        self.0.subscribe()
    }
}
