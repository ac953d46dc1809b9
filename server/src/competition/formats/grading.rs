//! Every student plays the same games against one opponent, which takes all the other seats.

use super::gauntlet::Gauntlet;
use super::scheduled::ScheduledFormat;

/// The most submissions that are graded together.
pub const MAX_STUDENTS: usize = 1000;

/// The games against an opponent, unless the assignment says otherwise.
pub const GAMES: u64 = 20;

/// The games in a batch. It is fixed, so that the size of the class changes nobody's games.
pub const BATCH: u64 = 10;

pub struct Grading;

impl ScheduledFormat for Grading {
    fn title(&self, players: usize, games: &str) -> String {
        Gauntlet.title(players, games)
    }

    fn hosts(&self, seats: usize) -> usize {
        seats - 1
    }

    fn max_players(&self, seats: usize) -> usize {
        self.hosts(seats) + MAX_STUDENTS
    }

    fn shares_seeds(&self) -> bool {
        true
    }
}
