//! What a tournament asks of its format: who meets whom, and when they have played enough.

use games::First;

use crate::competition::plan::roster::MAX_PLAYERS;
use crate::competition::stats::sequential_test::SequentialTest;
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

    /// The games in a batch without `--batch`. `None` chooses by the size of the tournament.
    fn default_batch(&self) -> Option<u64> {
        None
    }

    /// Whether every pairing plays with the same seeds. No player is then told them.
    fn shares_seeds(&self) -> bool {
        false
    }

    /// Whether a shard gets whole pairings, and not some batches of each.
    fn shards_by_pairing(&self) -> bool {
        false
    }

    /// The test that can end a pairing early. With one, its games are only an upper limit.
    fn sequential_test(&self, _seats: usize) -> Option<SequentialTest> {
        None
    }
}
