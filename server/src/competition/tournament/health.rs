//! Keeping a hanging bot from holding up the rest.
//!
//! Within a batch, the referee gives up on a seat after three faults in a row. To wait out three
//! more timeouts in each of its other batches would take hours, so a bot that is plainly stuck is
//! excluded: it forfeits without being asked. That must not make the standings depend on the order
//! of play, so a bot is excluded only where asking it would lose the same games.

use crate::bot::BotError;
use crate::competition::stats::account::Account;
use crate::referee::failure::FailedSeat;

/// The timeouts that exclude a bot which has never moved, and one which has never finished a game.
/// They are counted over all its batches, since one may be too short for three.
const TIMEOUTS_WITH_NO_MOVE: u64 = 3;
const TIMEOUTS_WITH_NO_GAME: u64 = 9;

/// Why a player is not worth asking. Each message continues a sentence after its name.
#[derive(Debug, thiserror::Error)]
pub enum Exclusion {
    #[error("could not be built: {0}")]
    Unbuilt(BotError),
    #[error("{0} in an earlier batch")]
    Absent(FailedSeat),
    #[error("timed out {timeouts} times in earlier batches, and never moved")]
    HangsAtOnce { timeouts: u64 },
    #[error("timed out {timeouts} times, and never finished a game")]
    HangsMidGame { timeouts: u64 },
}

/// What this run has seen of one player.
#[derive(Debug, Clone, Default)]
pub struct Health {
    pub account: Account,
    /// Why the referee gave up after waiting out the join time for it, if it has.
    pub never_joined: Option<FailedSeat>,
    /// Whether an earlier program of its was excluded.
    pub was_replaced: bool,
}

impl Health {
    /// Whether its batches should wait until the others are played.
    pub fn is_slow(&self) -> bool {
        self.never_joined.is_some()
            || self.account.forfeits.timeout > 0
            || (self.was_replaced && self.account.moves == 0)
    }

    /// Why it is not worth asking at a table with these `opponents`, if it is not.
    pub fn reason_to_exclude(&self, opponents: &[&Health]) -> Option<Exclusion> {
        let Health { account, never_joined, .. } = self;
        let timeouts = account.forfeits.timeout;
        // One that hangs in mid-game still beats an opponent that fails sooner.
        let is_reliable =
            |other: &&Health| other.account.moves > 0 && other.account.forfeits.total() == 0;
        match (account.moves, account.clean_games, never_joined) {
            (0, _, Some(why)) => Some(Exclusion::Absent(why.clone())),
            (0, _, None) if timeouts >= TIMEOUTS_WITH_NO_MOVE => {
                Some(Exclusion::HangsAtOnce { timeouts })
            }
            (_, 0, _) if timeouts >= TIMEOUTS_WITH_NO_GAME && opponents.iter().all(is_reliable) => {
                Some(Exclusion::HangsMidGame { timeouts })
            }
            _ => None,
        }
    }
}
