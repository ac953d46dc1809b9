//! What a teacher can tell a competition while it runs.

use std::time::Duration;

use crate::competition::plan::roster::Entrant;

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
}
