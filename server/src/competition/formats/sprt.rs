//! Two players meet until a sequential probability ratio test says how far apart they are.

use games::First;

use super::scheduled::ScheduledFormat;
use crate::competition::stats::sprt::{Bounds, Hypothesis};
use crate::competition::stats::totals::Evidence;
use crate::settings::BadSetting;

/// The most games without `--games`.
pub const MAX_GAMES: u64 = 20_000;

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

    fn default_batch(&self) -> Option<u64> {
        Some(BATCH)
    }

    fn sequential_test(&self) -> Option<SequentialTest> {
        let (independent_games, games_played_then, decision) = Default::default();
        Some(SequentialTest { bounds: self.bounds, independent_games, games_played_then, decision })
    }
}

/// Why a test plays no more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Accepted(Hypothesis),
    /// Its players only repeat their games, so more would show nothing new.
    OnlyRepeats,
}

/// A test in progress.
#[derive(Debug)]
pub struct SequentialTest {
    bounds: Bounds,
    /// The most games that have counted as evidence, and how many had been played by then.
    independent_games: u64,
    games_played_then: u64,
    pub decision: Option<Decision>,
}

impl SequentialTest {
    /// Looks at the `evidence` of the first so many `games`. It is called after each batch.
    pub fn update(&mut self, games: u64, evidence: &Evidence) {
        if evidence.games > self.independent_games {
            (self.independent_games, self.games_played_then) = (evidence.games, games);
        }
        let only_repeats = games - self.games_played_then >= MAX_REPEATS;
        let verdict = self.bounds.verdict(&evidence.pairs).map(Decision::Accepted);
        self.decision = verdict.or(only_repeats.then_some(Decision::OnlyRepeats));
    }
}
