//! A player that has joined: waiting for its lines, and ending its process.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::failure::Failure;
use crate::net::{Connection, SeatPort};
use crate::process::player::Process;

/// How long to wait for the exit, and the last output, of a player that has dropped out.
pub const EXIT_TIME: Duration = Duration::from_millis(700);

/// How long a whole message may wait for its newline before that counts as forgotten.
pub const NEWLINE_WAIT: Duration = Duration::from_secs(2);

/// A player that has said `hello`.
pub struct JoinedPlayer {
    pub connection: Connection,
    pub process: Option<Process>,
    /// It stays open, since a player may try to join again.
    pub port: Arc<SeatPort>,
}

impl JoinedPlayer {
    /// Waits for a launched player to exit, or to show that it is done by joining again.
    pub async fn leaves_by(&mut self, deadline: Instant) -> bool {
        let Some(process) = &mut self.process else { return true };
        let mut presence = self.port.presence();
        tokio::select! {
            () = process.wait_for_exit(deadline.saturating_duration_since(Instant::now())) => {}
            _ = presence.wait_for(|presence| presence.callers > 0) => return true,
        }
        process.exit().is_some()
    }
}

/// Ends a launched player over `failure`, and adds what it printed. It gets a moment to exit first,
/// since its last output often gives the cause.
pub async fn dismiss(mut process: Option<Process>, failure: Box<Failure>) -> Box<Failure> {
    if let Some(process) = &mut process {
        process.wait_for_cause(EXIT_TIME).await;
    }
    failure.with_output(finish(process).await)
}

/// How long to wait for the rest of a line: until `deadline`, or less if it looks whole already.
pub fn newline_deadline(unfinished: &[u8], deadline: Instant) -> Instant {
    let looks_whole = unfinished.trim_ascii().ends_with(b"}");
    if looks_whole { deadline.min(Instant::now() + NEWLINE_WAIT) } else { deadline }
}

/// Ends a launched player, and gives what it had printed until then.
pub async fn finish(process: Option<Process>) -> Vec<String> {
    let Some(mut process) = process else { return Vec::new() };
    let output = process.last_lines();
    process.end().await;
    output
}
