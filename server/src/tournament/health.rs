//! Keeping a hanging bot from holding up the rest.
//!
//! Within a batch, the referee gives up on a seat after three faults in a row. To wait out three
//! more timeouts in each of its other batches would take hours, so a bot that is plainly stuck is
//! benched: it forfeits without being asked. That must not make the standings depend on the order
//! of play, so a bot is benched only where asking it would lose the same games.

use super::score::{Account, Score};

/// The batches that a bot may hang in, without ever finishing a game, before it is benched.
const MAX_STALLS: u32 = 3;

/// What this run has seen of one player.
#[derive(Debug, Clone, Default)]
struct Chart {
    account: Account,
    /// The batches in which it kept a table waiting until the referee gave up, and the last reason.
    stalls: u32,
    why: String,
}

pub struct Health(Vec<Chart>);

impl Health {
    pub fn new(players: usize) -> Health {
        Health(vec![Chart::default(); players])
    }

    /// Takes in a finished batch, and the players that stalled it.
    pub fn note(&mut self, score: &Score, stalled: Vec<(usize, String)>) {
        for (&player, account) in score.batch.players.iter().zip(&score.accounts) {
            self.0[player].account += account;
        }
        for (player, why) in stalled {
            self.0[player].stalls += 1;
            self.0[player].why = why;
        }
    }

    /// Whether its batches should wait until the others are played.
    pub fn is_slow(&self, player: usize) -> bool {
        let chart = &self.0[player];
        chart.stalls > 0 || chart.account.forfeits.timeout > 0
    }

    /// Why `player` is not worth asking at a table with `pairing`, if it is not.
    pub fn benched(&self, player: usize, pairing: &[usize]) -> Option<String> {
        let Chart { account, stalls, why } = &self.0[player];
        let never_answers = *stalls > 0 && account.moves == 0;
        // One that hangs in mid-game still beats an opponent that fails sooner.
        let is_sound = |&other: &usize| {
            let account = &self.0[other].account;
            other == player || (account.moves > 0 && account.forfeits.total() == 0)
        };
        let never_finishes = *stalls >= MAX_STALLS && account.clean_games == 0;
        (never_answers || (never_finishes && pairing.iter().all(is_sound)))
            .then(|| format!("was stuck in an earlier batch, where it {why}"))
    }
}
