//! What a teacher can tell a competition while it runs.

use std::time::Duration;

use crate::competition::plan::roster::Entrant;
use crate::referee::control::Stop;

#[derive(Debug)]
pub enum Order {
    /// Starts the round.
    Start,
    /// Sets the pause after each move.
    SetPause(Duration),
    /// Disconnects whoever has the seat of the player with this name. Its game is not scored.
    Free(String),
    /// Adds a remote player who has come late.
    Add(Entrant),
    /// Takes out the remote player with this name. Adding it again brings back all that it had.
    Remove(String),
    /// Starts everyone at the practice tables from nothing.
    ResetScores,
}

/// Why the match of the player called `name` stops, when that player is removed.
pub fn removal(name: &str) -> Stop {
    Stop::Asked(format!("{name} was removed from the class"))
}
