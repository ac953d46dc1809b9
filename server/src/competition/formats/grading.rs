//! Every student plays the same games against one opponent, which takes all the other seats.
//! Each student stops when a test of their own is over.

use super::gauntlet::Gauntlet;
use super::scheduled::ScheduledFormat;
use crate::competition::stats::sample::Sample;
use crate::competition::stats::sequential_test::{Question, SequentialTest};
use crate::competition::stats::target::Target;

/// The most submissions that are graded together.
pub const MAX_STUDENTS: usize = 1000;

/// The least games against an opponent, unless the assignment says otherwise.
pub const GAMES: u64 = 20;

/// The usual games in a batch. The size of the class has no say in it, and so in nobody's games.
pub const BATCH: u64 = 10;

pub struct Grading {
    /// One for each time that the opponent is listed.
    pub targets: Vec<Target>,
}

impl ScheduledFormat for Grading {
    fn title(&self, players: usize, games: &str) -> String {
        let is_limit = self.targets.iter().any(|target| target.most_games > target.games);
        Gauntlet.title(players, &format!("{}{games}", if is_limit { "at most " } else { "" }))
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

    fn shards_by_pairing(&self) -> bool {
        true
    }

    fn sequential_test(&self, seats: usize) -> Option<SequentialTest> {
        let questions = self.targets.iter().copied().map(Question::Share).collect();
        let student = Sample::new(self.hosts(seats), seats);
        (!self.targets.is_empty()).then(|| SequentialTest::new(questions, student))
    }
}
