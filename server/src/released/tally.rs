//! The running score. It grows from game records alone, so a log gives the same one as live play.

use games::{GameRecord, Seat};
use protocol::Summary;

use super::log::Header;
use crate::record::tally;
pub use crate::record::tally::percent;

/// The score of the games so far.
#[derive(Debug, Clone)]
pub struct Tally(pub(super) tally::Tally);

impl Tally {
    /// The score before the first game.
    pub fn new(header: &Header) -> Tally {
        Tally(tally::Tally::new(&header.to_core()))
    }

    /// Counts one more game.
    pub fn add(&mut self, record: &GameRecord) {
        self.0.add(&record.to_core());
    }

    /// How many games have been counted.
    pub fn games(&self) -> u64 {
        self.0.games()
    }

    /// The games in a row, up to the latest, that `seat` lost to `timeout` or `disconnect`.
    pub fn lapses(&self, seat: Seat) -> u64 {
        self.0.lapses(seat)
    }

    /// The score, with no time, seed, log or reason for stopping.
    pub fn summary(&self) -> Summary {
        self.0.summary()
    }
}
