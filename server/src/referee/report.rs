//! How a match ended.

use games::Seat;
use protocol::Summary;

use super::control::Stop;
use super::failure::FailedSeat;
use crate::record::Digest;

#[derive(Debug, Clone)]
pub struct Report {
    pub summary: Summary,
    /// The digest in its log's closing line.
    pub digest: Option<Digest>,
    /// False if it stopped before every seat was taken; then there is no log and no score.
    pub began: bool,
    /// `None` if every game was played.
    pub stop: Option<Stop>,
    /// The seats that were given up on, or whose failure stopped the match.
    pub failed: Vec<Seat>,
    /// In a tournament, the seats that forfeited the rest of their games, and why.
    pub given_up: Vec<FailedSeat>,
}
