//! Two players meet until a sequential probability ratio test says how far apart they are.

use games::First;

use super::scheduled::ScheduledFormat;
use crate::competition::stats::sample::Sample;
use crate::competition::stats::sequential_test::{Question, SequentialTest};
use crate::competition::stats::sprt::Bounds;
use crate::settings::BadSetting;

/// The most games without `--games`.
pub const MAX_GAMES: u64 = 20_000;

/// The test looks at the score after each batch, so batches are short.
const BATCH: u64 = 20;

pub struct Sprt {
    pub bounds: Bounds,
    /// Whether `--gauntlet` was given too. That changes the seating and the seeds.
    pub is_gauntlet: bool,
}

impl ScheduledFormat for Sprt {
    fn title(&self, _players: usize, games: &str) -> String {
        format!("SPRT, at most {games}")
    }

    fn hosts(&self, _seats: usize) -> usize {
        self.is_gauntlet.into()
    }

    fn check(&self, players: usize, first: First) -> Result<(), BadSetting> {
        if players != 2 || first != First::Rotate {
            return Err(BadSetting::new(
                "--sprt tests two players who take turns to open: name exactly two, and leave \
                 out --first",
            ));
        }
        Ok(())
    }

    fn check_latecomer(&self) -> Result<(), BadSetting> {
        Err(BadSetting::new("a test is of two players, and takes no third"))
    }

    fn default_batch(&self) -> Option<u64> {
        Some(BATCH)
    }

    fn sequential_test(&self, seats: usize) -> Option<SequentialTest> {
        Some(SequentialTest::new(vec![Question::Elo(self.bounds)], Sample::new(0, seats)))
    }
}
