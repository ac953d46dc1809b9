//! What a tournament reports to whoever started it.

use crate::competition::stats::results::Results;

/// Follows a tournament. Every table calls it, each from its own thread.
pub trait Progress: Send + Sync {
    /// Reports one line of news.
    fn note(&self, _line: String) {}

    /// Reports a fault of the player called `name`. `what` continues a sentence after the name.
    fn player_fault(&self, _name: &str, _what: &str) {}

    /// Play is about to begin, with these results from earlier runs.
    fn start(&self, _results: &Results) {}

    /// Another batch has been counted, or the roster has grown.
    fn advance(&self, _results: &Results) {}

    /// Nothing more is played in this run.
    fn finish(&self) {}
}

/// For a tournament that only its pages follow.
impl Progress for () {}
