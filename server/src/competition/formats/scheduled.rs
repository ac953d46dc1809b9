//! What a tournament asks of its format: who meets whom, and when a pairing has played enough.

use games::First;

use crate::competition::plan::roster::MAX_PLAYERS;
use crate::competition::stats::sprt::Hypothesis;
use crate::settings::BadSetting;

/// A format whose matches are all known beforehand. The defaults are those of a round robin.
pub trait ScheduledFormat {
    /// The heading of the standings. `games` is the games of one pairing, as in `20 games`.
    fn title(&self, players: usize, games: &str) -> String;

    /// How many of the roster's first players are in every pairing, at tables of so many `seats`.
    fn hosts(&self, _seats: usize) -> usize {
        0
    }

    fn max_players(&self, _seats: usize) -> usize {
        MAX_PLAYERS
    }

    /// Refuses a number of players, or a choice of who moves first, that it cannot work with.
    fn check(&self, _players: usize, _first: First) -> Result<(), BadSetting> {
        Ok(())
    }

    /// Refuses a player who is added after the start, if it takes none.
    fn check_latecomer(&self) -> Result<(), BadSetting> {
        Ok(())
    }

    /// The games of a pairing without `--games`. `None` takes the preset's.
    fn default_games(&self) -> Option<u64> {
        None
    }

    /// The games in a batch without `--batch`. `None` chooses by the size of the tournament.
    fn default_batch(&self) -> Option<u64> {
        None
    }

    /// Whether every pairing plays with the same seeds. No player is then told them.
    fn shares_seeds(&self) -> bool {
        false
    }

    /// The rule that can end a pairing early. With one, a pairing's games are only an upper limit.
    fn stopping_rule(&self) -> Option<&dyn StoppingRule> {
        None
    }
}

/// Looks at a pairing after each of its batches, in the order of the schedule.
pub trait StoppingRule {
    /// `None` plays on.
    fn decide(&self, sample: &Sample) -> Option<Decision>;
}

/// What one pairing's games show so far.
#[derive(Debug)]
pub struct Sample {
    /// The pairs of games in which its first player took 0, ½, 1, 1½ and 2 points, without those
    /// that deterministic players only repeated.
    pub pairs: [u64; 5],
    /// How many games have been played since the last one that was not a repeat.
    pub repeats_in_a_row: u64,
}

/// Why a pairing plays no more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Accepted(Hypothesis),
    /// Its players only repeat their games, so more would show nothing new.
    OnlyRepeats,
}
