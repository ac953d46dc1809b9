//! What can go wrong in a match, and the words for it.

use std::fmt;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use games::core::{GameRecord, RulesFailure};
use games::{Cause, Seat};
use player_agent::Shortage;

use crate::net::{Disconnect, Rejection};
use crate::process::limits::TooFewProcesses;
use crate::process::player::Exit;
use crate::record::WriteError;

/// How a player left its seat.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Departure {
    #[error(transparent)]
    Disconnect(#[from] Disconnect),
    #[error(transparent)]
    Exit(#[from] Exit),
}

/// Why the referee gives up on a seat. Each message follows the seat's name in a sentence.
#[derive(Debug, Clone, thiserror::Error)]
pub enum SeatFailure {
    #[error("ended before it took its seat: {0}")]
    EndedEarly(Departure),
    #[error("is gone, and is not restarted")]
    NotRestarted,
    #[error("stayed empty for the join time of {} s (see --join-time)", .0.as_secs_f64())]
    StayedEmpty(Duration),
    #[error("went silent, and stayed so for the join time of {} s (see --join-time)", .0.as_secs_f64())]
    StayedSilent(Duration),
    /// With the cause and the detail of the last loss, if that game was played in this run.
    #[error("lost three games in a row{}", last_loss(.0))]
    KeptLosing(Option<(Cause, String)>),
    /// The command that runs the match ruled it out beforehand, and gave this reason.
    #[error("{0}")]
    Excluded(String),
}

impl SeatFailure {
    /// `seat` has lost three games in a row, of which `latest` is the last.
    pub fn kept_losing(seat: Seat, latest: Option<&GameRecord>) -> SeatFailure {
        let exit = latest.and_then(|record| record.exit_of(seat));
        SeatFailure::KeptLosing(exit.and_then(|turn| turn.out.zip(turn.detail.clone())))
    }
}

fn last_loss(loss: &Option<(Cause, String)>) -> String {
    let words = loss.as_ref().map(|(cause, detail)| format!(", the last to {cause}: {detail}"));
    words.unwrap_or_default()
}

/// A seat that the referee has given up on.
#[derive(Debug, Clone)]
pub struct FailedSeat {
    pub seat: Seat,
    pub why: SeatFailure,
    /// Why its latest connection was refused, which may be why it stayed empty.
    pub rejection: Option<Rejection>,
}

impl fmt::Display for FailedSeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.why)?;
        let Some(rejection) = self.rejection.as_ref().map(Rejection::to_string) else {
            return Ok(());
        };
        match &self.why {
            // A refused player may print our message as it exits, and once is enough.
            SeatFailure::EndedEarly(Departure::Exit(Exit::Explained(printed)))
                if printed.contains(&rejection) =>
            {
                Ok(())
            }
            _ => write!(f, "; a connection to it was refused: {rejection}"),
        }
    }
}

/// A failure that is no player's fault.
#[derive(Debug, Clone, thiserror::Error)]
pub enum RefereeFailure {
    #[error(transparent)]
    Log(WriteError),
    #[error("cannot {action}: {error}; {}", Shortage::of(.error).map_or("try again", Shortage::fix))]
    System { action: &'static str, error: Arc<io::Error> },
    /// Holds the agent's own message.
    #[error("cannot launch a player: {0}")]
    AgentRefused(Exit),
    #[error(transparent)]
    TooFewProcesses(TooFewProcesses),
    /// These three hold the player's name.
    #[error(
        "{0} ran out of time, but was kept waiting for a core, so its game is unplayed: stop other work, or lower any --concurrency"
    )]
    KeptWaiting(String),
    #[error(
        "{0} failed while the system was killing processes because memory ran out, so its game is unplayed: run fewer players, or give them a --memory limit"
    )]
    OutOfMemory(String),
    #[error(
        "{0} failed while the disk of {1:?} was full, so its game is unplayed: make room there"
    )]
    FullDisk(String, PathBuf),
    /// It is our own program, and needs nothing but the machine.
    #[error("a built-in player {0}; the machine may be overloaded")]
    BuiltInFailed(Box<FailedSeat>),
    #[error(transparent)]
    Rules(RulesFailure),
    #[error("the referee hit a bug")]
    Bug,
}
