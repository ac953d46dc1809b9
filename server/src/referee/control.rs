//! Steering a running match from outside: stop, hold, step and speed.

use std::time::Duration;

use games::Seat;
use tokio::sync::watch;

/// Why a match stops before its last game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stop {
    /// Ctrl-C or SIGTERM.
    Interrupted,
    /// Somebody asked, for this reason.
    Asked(String),
    /// Too few players can pay the ante. This is a normal end.
    Broke(String),
    /// Something went wrong.
    Fault {
        /// The seats to blame; none if the referee itself failed.
        seats: Vec<Seat>,
        message: String,
    },
}

impl Stop {
    /// A fault that is no player's.
    pub fn failure(message: impl Into<String>) -> Stop {
        Stop::Fault { seats: Vec::new(), message: message.into() }
    }

    pub fn reason(&self) -> &str {
        match self {
            Stop::Interrupted => "interrupted",
            Stop::Asked(message) | Stop::Broke(message) | Stop::Fault { message, .. } => message,
        }
    }
}

/// What the tables have been told.
#[derive(Debug, Clone, Default)]
pub struct ControlState {
    /// The wait after each move.
    pub pause: Duration,
    /// Whether play is held between moves.
    pub held: bool,
    /// How many single steps have been asked for, ever.
    pub steps: u64,
    pub stop: Option<Stop>,
}

/// A handle on one match, for any thread.
#[derive(Debug, Clone)]
pub struct Control(watch::Sender<ControlState>);

impl Control {
    pub fn new(pause: Duration) -> Control {
        Control(watch::Sender::new(ControlState { pause, ..ControlState::default() }))
    }

    /// Stops the match. The game in progress is not scored, and the first reason stands.
    pub fn stop(&self, why: Stop) {
        self.0.send_modify(|orders| _ = orders.stop.get_or_insert(why));
    }

    /// Holds play before the next turn, or lets it go on. No clock runs meanwhile.
    pub fn hold(&self, held: bool) {
        self.0.send_modify(|orders| orders.held = held);
    }

    /// Lets one more turn be played, and holds play after it.
    pub fn step(&self) {
        self.0.send_modify(|orders| (orders.held, orders.steps) = (true, orders.steps + 1));
    }

    /// Changes the wait after each move.
    pub fn set_pause(&self, pause: Duration) {
        self.0.send_modify(|orders| orders.pause = pause);
    }

    /// The orders as they stand.
    pub fn orders(&self) -> ControlState {
        self.0.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<ControlState> {
        self.0.subscribe()
    }
}
