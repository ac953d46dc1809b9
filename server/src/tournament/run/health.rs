//! Keeping a hanging bot from holding up the rest.
//!
//! Within a batch, the referee gives up on a seat after three faults in a row. To wait out three
//! more timeouts in each of its other batches would take hours, so a bot that is plainly stuck is
//! benched: it forfeits without being asked. That must not make the standings depend on the order
//! of play, so a bot is benched only where asking it would lose the same games.

use crate::tournament::stats::score::{Account, BatchScore};

/// The timeouts that bench a bot which has never moved, and one which has never finished a game.
/// They are counted over all its batches, since one may be too short for three.
const MUTE_TIMEOUTS: u64 = 3;
const MID_GAME_TIMEOUTS: u64 = 9;

/// What this run has seen of one player.
#[derive(Debug, Clone, Default)]
struct Chart {
    account: Account,
    /// What the referee said when it waited out the join time for it, if it has.
    never_came: Option<String>,
}

pub struct Health(Vec<Chart>);

impl Health {
    pub fn new(players: usize) -> Health {
        Health(vec![Chart::default(); players])
    }

    /// Takes in a finished batch, and the players that it waited for in vain.
    pub fn note(&mut self, score: &BatchScore, never_came: Vec<(usize, String)>) {
        for (&player, account) in score.batch.players.iter().zip(&score.accounts) {
            self.0[player].account += account;
        }
        never_came.into_iter().for_each(|(player, why)| self.0[player].never_came = Some(why));
    }

    /// Whether its batches should wait until the others are played.
    pub fn is_slow(&self, player: usize) -> bool {
        let chart = &self.0[player];
        chart.never_came.is_some() || chart.account.forfeits.timeout > 0
    }

    /// Whether it has yet to make a move.
    pub fn is_untried(&self, player: usize) -> bool {
        self.0[player].account.moves == 0
    }

    /// Why `player` is not worth asking at a table with `pairing`, if it is not.
    pub fn benched(&self, player: usize, pairing: &[usize]) -> Option<String> {
        let Chart { account, never_came } = &self.0[player];
        let timeouts = account.forfeits.timeout;
        // One that hangs in mid-game still beats an opponent that fails sooner.
        let is_sound = |&other: &usize| {
            let account = &self.0[other].account;
            other == player || (account.moves > 0 && account.forfeits.total() == 0)
        };
        match (account.moves, account.clean_games, never_came) {
            (0, _, Some(why)) => Some(format!("{why} in an earlier batch")),
            (0, _, None) if timeouts >= MUTE_TIMEOUTS => {
                Some(format!("timed out {timeouts} times in earlier batches, and never moved"))
            }
            (_, 0, _) if timeouts >= MID_GAME_TIMEOUTS && pairing.iter().all(is_sound) => {
                Some(format!("timed out {timeouts} times, and never finished a game"))
            }
            _ => None,
        }
    }
}
