//! What a tournament tells whoever started it, while it is played.

use crate::tournament::stats::results::Results;

/// Follows a tournament. Every table calls it, each from its own thread.
pub trait Progress: Send + Sync {
    /// Something happened that is worth a line.
    fn say(&self, line: String);

    /// The player at this place in the roster did `what`.
    fn complain(&self, player: usize, what: &str);

    /// Another batch has been counted.
    fn advance(&self, results: &Results);

    /// Nothing more is played in this run.
    fn finish(&self);
}
