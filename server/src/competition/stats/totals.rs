//! The sum of some batches. Its size is bounded, however many games there are.

use std::collections::BTreeMap;
use std::sync::Arc;

use games::core::GameRecord;

use super::account::{Account, Outcomes};
use super::distinct::Distinct;
use super::repeats::Repeats;
use super::score::{BatchScore, compare};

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
    /// For each pairing. They are shared, since the totals are copied whenever they are shown.
    repeats: BTreeMap<Vec<usize>, Arc<Repeats>>,
    /// Games for the report, by their number within their pairing and then their batch.
    pub samples: BTreeMap<(u64, u64), GameRecord>,
}

/// The totals without the games that deterministic players only repeated. Intervals and tests are
/// based on this.
#[derive(Debug)]
pub struct Evidence {
    pub games: u64,
    pub against: Vec<Vec<Outcomes>>,
    pub pairs: [u64; 5],
}

/// The unplayed games of one pairing, and the players who left before them.
#[derive(Debug)]
pub struct AbandonedGames {
    pub table: Vec<usize>,
    pub by: Vec<usize>,
    pub games: u64,
}

impl Totals {
    pub fn new(players: usize) -> Totals {
        let table = vec![vec![Outcomes::default(); players]; players];
        let accounts = vec![Account::default(); players];
        Totals { accounts, beside: table.clone(), against: table, ..Totals::default() }
    }

    pub fn evidence(&self) -> Evidence {
        let (games, against) = (self.games - self.void_games, self.against.clone());
        let mut evidence = Evidence { games, against, pairs: self.pairs };
        for (pairing, repeats) in &self.repeats {
            for (round, times) in repeats.repeated() {
                evidence.games -= times * round.len() as u64;
                for game in round {
                    for (&player, &ours) in pairing.iter().zip(game) {
                        let others = pairing.iter().zip(game).filter(|other| *other.0 != player);
                        for (&other, &theirs) in others {
                            if let Some(outcome) = compare(ours, theirs) {
                                evidence.against[player][other].uncount(outcome, times);
                            }
                        }
                    }
                }
                if let ([one, other], 2) = (round, self.accounts.len()) {
                    let half_points = one[0].unwrap_or(0) + other[0].unwrap_or(0);
                    let pairs = &mut evidence.pairs[usize::from(half_points)];
                    *pairs = pairs.saturating_sub(times);
                }
            }
        }
        evidence
    }

    /// Counts games as lost by those who left them, and as won by those who stayed.
    pub(super) fn add_walkovers(&mut self, AbandonedGames { table, by, games }: &AbandonedGames) {
        for &player in table {
            let result = match by.contains(&player) {
                true => Outcomes { losses: *games, ..Outcomes::default() },
                false => Outcomes { wins: *games, ..Outcomes::default() },
            };
            self.accounts[player].all += result;
            for &other in table.iter().filter(|&&other| other != player) {
                self.beside[player][other] += result;
                if by.contains(&player) != by.contains(&other) {
                    self.against[player][other] += result;
                }
            }
        }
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
        if let (Some(first), 2) = (batch.seat_of(0), self.accounts.len()) {
            let pairs = &score.rounds[first.index()];
            self.pairs.iter_mut().zip(pairs).for_each(|(sum, more)| *sum += more);
        }
        if let Some(games) = &score.distinct {
            self.distinct.merge(games);
        }
        let mut pairing = batch.players.clone();
        pairing.sort_unstable();
        Arc::make_mut(self.repeats.entry(pairing).or_default()).merge(&score.repeats);
        let turns = batch.setup.rules.variant().map_or(1, |variant| variant.longest_game as usize);
        for record in score.samples {
            self.samples.insert((batch.offset + record.game, batch.number), record);
            if self.samples.len() > MAX_SAMPLES.min(MAX_SAMPLE_TURNS / turns) {
                self.samples.pop_last();
            }
        }
    }
}
