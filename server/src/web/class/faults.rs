//! Whether the program that a student is running now keeps forfeiting its games.

use std::sync::{Arc, Mutex};

use games::core::GameRecord;
use games::{Cause, Seat};
use serde::Serialize;

use crate::common::lock;
use crate::record::event::{Event, View};

/// The forfeits of a program's latest games.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Fault {
    cause: Cause,
    /// How many games in a row it has forfeited for that cause.
    games: u64,
}

impl Fault {
    /// Whether it is the fault of the program that is there now. A single disconnection may be
    /// its author ending the one before.
    pub fn is_current(&self) -> bool {
        self.cause != Cause::Disconnect || self.games > 1
    }
}

/// A view of one match, which keeps a student's `fault` up to date.
pub struct FaultWatcher {
    pub fault: Arc<Mutex<Option<Fault>>>,
    pub seat: Seat,
}

impl FaultWatcher {
    fn count(&self, record: &GameRecord) {
        let exit = record.exit_of(self.seat).and_then(|turn| turn.out);
        let fault = &mut *lock(&self.fault);
        if let Some(cause) = exit.filter(|cause| cause.is_forfeit()) {
            let earlier = fault.filter(|fault| fault.cause == cause).map_or(0, |fault| fault.games);
            *fault = Some(Fault { cause, games: earlier + 1 });
            return;
        }
        // A game that ended before its first turn shows nothing of the program.
        let mut turns = record.turns.iter().skip(record.opening.unwrap_or(0));
        if turns.any(|turn| turn.seat == self.seat) {
            *fault = None;
        }
    }
}

impl View for FaultWatcher {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::GameOver { record, .. } = event {
            self.count(record);
        }
    }
}
