//! What a tournament tells whoever started it, while it is played.

use crate::competition::stats::results::Results;

/// Follows a tournament. Every table calls it, each from its own thread.
pub trait Progress: Send + Sync {
    /// Something happened that is worth a line.
    fn say(&self, line: String);

    /// The player of this name did `what`.
    fn complain(&self, name: &str, what: &str);

    /// Another batch has been counted, or the roster has grown.
    fn advance(&self, results: &Results);

    /// Nothing more is played in this run.
    fn finish(&self);
}

/// For a tournament that only its pages follow.
impl Progress for () {
    fn say(&self, _: String) {}

    fn complain(&self, _: &str, _: &str) {}

    fn advance(&self, _: &Results) {}

    fn finish(&self) {}
}
