//! Finding a player that writes each answer in two pieces with Nagle's algorithm on.
//!
//! Its system holds the second piece until ours has acknowledged the first, and ours waits 40 ms
//! in the hope of having data to send with that. Timing an answer cannot tell this from a slow
//! player or a busy machine. So we choose when to acknowledge, and see if the rest comes just then.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::failure::Failure;
use crate::net::Connection;

/// How long the acknowledgement is held back, in turn. The system would send it at 40 ms. A
/// player's own pause between two writes cannot match them all.
const HOLDS: [Duration; 3] =
    [Duration::from_millis(6), Duration::from_millis(14), Duration::from_millis(22)];

/// The time for an acknowledgement to reach another machine of a class, and the rest to come back.
const ROUND_TRIP: Duration = Duration::from_millis(4);

/// What the answers that came in pieces have shown.
#[derive(Default)]
pub struct NagleProbe {
    /// The answers whose rest came just when the first piece was acknowledged, and the others.
    released: usize,
    unexplained: usize,
}

impl NagleProbe {
    /// Sends what is queued, which ends in a turn, and reads the start of the answer. The caller
    /// reads the rest, and finds out for itself if the connection has ended.
    pub async fn watch_answer(&mut self, connection: &mut Connection) {
        let has_spoken = !connection.unfinished().is_empty();
        if has_spoken || self.warning().is_some() || !connection.hold_acknowledgements(true) {
            return;
        }
        connection.flush();
        if connection.read().await.is_err() || connection.unfinished().contains(&b'\n') {
            return;
        }
        let hold = HOLDS[self.released % HOLDS.len()];
        // The timer may be late, so the system is asked once more.
        if timeout(hold, connection.read()).await.is_ok() || connection.read_now() {
            self.unexplained += 1;
            return;
        }
        connection.hold_acknowledgements(false);
        // Within one machine, the system has sent the rest by the time that the call returns.
        if !connection.peer().is_some_and(|peer| peer.ip().is_loopback()) {
            sleep(ROUND_TRIP).await;
        }
        match connection.read_now() {
            true => self.released += 1,
            false => self.unexplained += 1,
        }
    }

    /// What to tell the player's author, if the stall has been seen too often to be a coincidence.
    pub fn warning(&self) -> Option<Box<Failure>> {
        (self.released >= HOLDS.len() && self.released > self.unexplained).then(|| {
            Failure::new(
                "each answer stalls for about 40 ms, since it is sent in two writes with Nagle's \
                 algorithm on",
                "send the message and its newline in one write, or set TCP_NODELAY on the socket",
            )
        })
    }
}
