//! A sequential probability ratio test, fed one batch of games at a time.

use super::sprt::{Bounds, Hypothesis};
use super::totals::Evidence;

/// The test ends with no verdict after this many games in a row that only repeat earlier ones.
const MAX_REPEATS: u64 = 200;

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
    pub fn new(bounds: Bounds) -> SequentialTest {
        SequentialTest { bounds, independent_games: 0, games_played_then: 0, decision: None }
    }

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
