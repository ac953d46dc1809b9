//! Keeping a hanging bot from holding up the rest.
//!
//! Within a batch, the referee gives up on a seat after three faults in a row. To wait out three
//! more timeouts in each of its other batches would take hours, so a bot that is plainly stuck is
//! excluded: it forfeits without being asked. That must not make the standings depend on the order
//! of play, so a bot is excluded only where asking it would lose the same games.

use crate::bot::BotError;
use crate::competition::stats::account::Account;
use crate::competition::stats::score::BatchScore;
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
struct History {
    account: Account,
    /// Why the referee gave up after waiting out the join time for it, if it has.
    never_joined: Option<FailedSeat>,
    /// Whether an earlier program of its was excluded.
    was_replaced: bool,
}

pub struct Health(Vec<History>);

impl Health {
    pub fn new(players: usize) -> Health {
        Health(vec![History::default(); players])
    }

    /// Adds the games that a table has just played, and the players that never connected to it.
    pub fn record(&mut self, score: &BatchScore, never_joined: &[FailedSeat]) {
        for (&player, account) in score.batch.players.iter().zip(&score.accounts) {
            self.0[player].account += account;
        }
        for failed in never_joined {
            self.0[score.batch.players[failed.seat.index()]].never_joined = Some(failed.clone());
        }
    }

    pub fn add_player(&mut self) {
        self.0.push(History::default());
    }

    /// Forgets a player's history, since its program may have been replaced.
    pub fn reset(&mut self, player: usize) {
        self.0[player] = History { was_replaced: true, ..History::default() };
    }

    /// Whether its batches should wait until the others are played.
    pub fn is_slow(&self, player: usize) -> bool {
        let history = &self.0[player];
        history.never_joined.is_some()
            || history.account.forfeits.timeout > 0
            || (history.was_replaced && self.has_never_moved(player))
    }

    /// Whether it has yet to make a move.
    pub fn has_never_moved(&self, player: usize) -> bool {
        self.0[player].account.moves == 0
    }

    /// Why `player` is not worth asking at a table with `pairing`, if it is not.
    pub fn reason_to_exclude(&self, player: usize, pairing: &[usize]) -> Option<Exclusion> {
        let History { account, never_joined, .. } = &self.0[player];
        let timeouts = account.forfeits.timeout;
        // One that hangs in mid-game still beats an opponent that fails sooner.
        let is_reliable = |&other: &usize| {
            let account = &self.0[other].account;
            other == player || (account.moves > 0 && account.forfeits.total() == 0)
        };
        match (account.moves, account.clean_games, never_joined) {
            (0, _, Some(why)) => Some(Exclusion::Absent(why.clone())),
            (0, _, None) if timeouts >= TIMEOUTS_WITH_NO_MOVE => {
                Some(Exclusion::HangsAtOnce { timeouts })
            }
            (_, 0, _) if timeouts >= TIMEOUTS_WITH_NO_GAME && pairing.iter().all(is_reliable) => {
                Some(Exclusion::HangsMidGame { timeouts })
            }
            _ => None,
        }
    }
}
