//! Two players meet until a sequential probability ratio test says how far apart they are.

use games::First;

use super::scheduled::{Decision, Sample, ScheduledFormat, StoppingRule};
use crate::competition::stats::sprt::Bounds;
use crate::settings::BadSetting;

const MAX_GAMES: u64 = 20_000;

/// The test looks at the score after each batch, so batches are short.
const BATCH: u64 = 20;

/// The test ends with no verdict after this many games in a row that only repeat earlier ones.
const MAX_REPEATS: u64 = 200;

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

    fn default_games(&self) -> Option<u64> {
        Some(MAX_GAMES)
    }

    fn default_batch(&self) -> Option<u64> {
        Some(BATCH)
    }

    fn stopping_rule(&self) -> Option<&dyn StoppingRule> {
        Some(self)
    }
}

impl StoppingRule for Sprt {
    fn decide(&self, sample: &Sample) -> Option<Decision> {
        let only_repeats = sample.repeats_in_a_row >= MAX_REPEATS;
        let verdict = self.bounds.verdict(&sample.pairs).map(Decision::Accepted);
        verdict.or(only_repeats.then_some(Decision::OnlyRepeats))
    }
}
