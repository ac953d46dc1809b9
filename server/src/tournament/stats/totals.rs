//! The sum of some batches. Its size depends on the players, never on the games.

use std::collections::BTreeMap;

use games::core::GameRecord;

use super::account::{Account, Outcomes};
use super::distinct::Distinct;
use super::score::BatchScore;

/// The report holds at most this many games, and fewer if they could have more turns than this.
const MAX_SAMPLES: usize = 1000;
const MAX_SAMPLE_TURNS: usize = 40_000;

#[derive(Debug, Clone, Default)]
pub struct Totals {
    pub games: u64,
    /// The games in which nobody scores, since every seat failed.
    pub void_games: u64,
    /// One for each player.
    pub accounts: Vec<Account>,
    /// For each player, its record in the games that each other player was also in.
    pub beside: Vec<Vec<Outcomes>>,
    /// For each player, how it compared with each other. With two seats, much the same.
    pub against: Vec<Vec<Outcomes>>,
    /// With two players, the pairs of games in which the first took 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
    pub distinct: Distinct,
    /// Games for the report, by their number within their pairing and then their batch.
    pub samples: BTreeMap<(u64, u64), GameRecord>,
}

impl Totals {
    pub fn new(players: usize) -> Totals {
        let table = vec![vec![Outcomes::default(); players]; players];
        let accounts = vec![Account::default(); players];
        Totals { accounts, beside: table.clone(), against: table, ..Totals::default() }
    }

    pub fn add(&mut self, score: BatchScore) {
        let (batch, accounts, against) = (&score.batch, &score.accounts, &score.against);
        self.games += score.games;
        self.void_games += score.void_games;
        for (seat, &player) in batch.players.iter().enumerate() {
            self.accounts[player] += &accounts[seat];
            for (other_seat, &other) in batch.players.iter().enumerate() {
                if other != player {
                    self.beside[player][other] += accounts[seat].all;
                    self.against[player][other] += against[seat][other_seat];
                }
            }
        }
        let mut pairs = score.pairs;
        if batch.players[0] != 0 {
            pairs.reverse();
        }
        self.pairs.iter_mut().zip(pairs).for_each(|(sum, more)| *sum += more);
        if let Some(games) = &score.distinct {
            self.distinct.merge(games);
        }
        let turns =
            batch.setup.rules.empty_position().map_or(1, |empty| empty.longest_game() as usize);
        for record in score.samples {
            self.samples.insert((batch.offset + record.game, batch.number), record);
            if self.samples.len() > MAX_SAMPLES.min(MAX_SAMPLE_TURNS / turns) {
                self.samples.pop_last();
            }
        }
    }
}
