//! One match with the player: its score, its lines, and its end.

use std::time::Duration;

use games::core::Setup;
use games::{Ledger, Seat};
use protocol::Summary;
use protocol::message::{Bye, ToPlayer, Welcome};
use tokio::time::{Instant, timeout_at};

use super::Check;
use super::failure::{Failure, Symptom};
use super::join::join;
use super::player::{JoinedPlayer, NEWLINE_WAIT, dismiss, finish, newline_deadline};
use crate::net::Disconnect;
use crate::process::player::Process;
use crate::record::tally::Tally;
use crate::record::{Header, LoggedPlayer, TableSettings};

/// Why no line came.
pub enum NoLine {
    TimedOut,
    Disconnect(Disconnect),
}

/// A match between the player and the checker, which holds every other seat.
pub struct TrialMatch {
    pub player: JoinedPlayer,
    pub setup: Setup,
    pub seat: Seat,
    pub key: Option<String>,
    pub move_time: Option<Duration>,
    /// Whether the player is a function bot, whose author writes no protocol code.
    pub is_function: bool,
    pub tally: Tally,
    pub ledger: Option<Ledger>,
    /// The `id` of the latest turn.
    pub last_id: u64,
}

impl TrialMatch {
    /// Gets the player to `seat`. `has_joined` is whether it came to an earlier match.
    pub async fn open(
        check: &Check,
        setup: Setup,
        seat: Seat,
        has_joined: bool,
    ) -> Result<TrialMatch, Box<Failure>> {
        let (key, move_time) = (check.key.clone(), check.move_time);
        let player = join(check, Welcome::of(&setup, seat, move_time), has_joined).await?;
        let logged = |other| {
            let name = if other == seat { check.player.kind.label() } else { "checker".into() };
            LoggedPlayer { seat: other, name, spec: String::new(), version: None }
        };
        let players = Seat::all(setup.rules.seats).map(logged).collect();
        let tally = Tally::new(&Header::new(setup.clone(), players, TableSettings::default()));
        let ledger = setup.ledger();
        let is_function = check.has_function_bot();
        Ok(TrialMatch {
            player,
            setup,
            seat,
            key,
            move_time,
            is_function,
            tally,
            ledger,
            last_id: 0,
        })
    }

    /// The player's next line, if it comes within `limit`. What is queued is sent first.
    pub async fn next_line(&mut self, limit: Duration) -> Result<Vec<u8>, NoLine> {
        let (connection, deadline) = (&mut self.player.connection, Instant::now() + limit);
        connection.flush();
        loop {
            match connection.next_line() {
                Ok(Some(line)) => return Ok(line.to_vec()),
                Ok(None) => {}
                Err(too_long) => return Err(NoLine::Disconnect(Disconnect::LineTooLong(too_long))),
            }
            let until = newline_deadline(connection.unfinished(), deadline);
            match timeout_at(until, connection.read()).await {
                // A read that never has to wait never times out, as in a flood of blank lines.
                Ok(Ok(())) if Instant::now() < deadline + NEWLINE_WAIT => {}
                Ok(Err(how)) => return Err(NoLine::Disconnect(how)),
                _ => return Err(NoLine::TimedOut),
            }
        }
    }

    /// Says `bye`, and checks that the player handles it correctly and has left within `limit`.
    pub async fn say_bye(mut self, limit: Duration) -> Result<(), Box<Failure>> {
        const HINT: &str = "at bye, or when a read gives nothing, stop reading and close or exit";
        let deadline = Instant::now() + limit;
        let seed = Some(self.setup.seed.reveal().to_owned());
        let summary = Summary { seed, ..self.tally.summary() };
        self.player.connection.queue(&ToPlayer::Bye(Bye::of(summary, None)));
        // A player that has gone is noticed by the read.
        let _ = timeout_at(deadline, self.player.connection.finish_sending()).await;
        let reply = self.next_line(deadline.saturating_duration_since(Instant::now())).await;
        let has_left = self.player.leaves_by(deadline).await;
        let has_crashed = self.player.process.as_ref().is_some_and(Process::has_failed);
        let failure = match reply {
            _ if !has_left => Some(still_running(limit)),
            Ok(line) => {
                Some(Failure::new("it answered bye", HINT).quoting(&line, self.key.as_deref()))
            }
            Err(NoLine::TimedOut | NoLine::Disconnect(Disconnect::LineTooLong(_))) => {
                Some(Failure::new("it kept its connection open after bye", HINT))
            }
            Err(NoLine::Disconnect(_)) => has_crashed.then(|| {
                Failure::new("it did not end cleanly after bye", HINT).with_symptom(Symptom::Closed)
            }),
        };
        let output = finish(self.player.process).await;
        failure.map_or(Ok(()), |failure| Err(failure.with_output(output)))
    }

    /// Ends the match over `failure`, and adds what the player printed.
    pub async fn abandon(self, failure: Box<Failure>) -> Box<Failure> {
        dismiss(self.player.process, failure).await
    }
}

fn still_running(limit: Duration) -> Box<Failure> {
    Failure::new(
        format!("it was still running {} s after bye, and was killed", limit.as_secs_f64()),
        "exit at bye, or when a read gives nothing; if it needs longer to save, raise --bye-time",
    )
    .with_symptom(Symptom::StillRunning)
}
