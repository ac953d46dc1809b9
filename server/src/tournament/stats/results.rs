//! The sum of the finished batches. Its size depends on the players, never on the games.

use std::collections::BTreeMap;
use std::sync::Arc;

use games::core::GameRecord;

use super::distinct::Distinct;
use super::score::{Account, BatchScore, Outcomes};
use super::sprt::{Bounds, Hypothesis};
use super::warnings::forewarnings;
use crate::tournament::plan::schedule::{Schedule, Shard};

/// The report holds at most this many games, and fewer if they could have more turns than this.
const MAX_SAMPLES: usize = 1000;
const MAX_SAMPLE_TURNS: usize = 40_000;

/// Everything that has been counted.
#[derive(Debug)]
pub struct Results {
    pub schedule: Arc<Schedule>,
    /// The share of the batches that is being counted.
    pub shard: Shard,
    /// What could be said against it beforehand. That may take a search, so it is done once.
    pub forewarnings: Vec<String>,
    /// Whether each batch is finished.
    finished: Vec<bool>,
    pub batches: u64,
    pub games: u64,
    /// The games of batches in which every seat failed.
    pub void_games: u64,
    /// One for each player.
    pub accounts: Vec<Account>,
    /// For each player, its record in the games that each other player was also in.
    pub beside: Vec<Vec<Outcomes>>,
    /// For each player, how it compared with each other. With two seats, much the same.
    pub against: Vec<Vec<Outcomes>>,
    /// With two players: see [`BatchScore::pairs`].
    pub pairs: [u64; 5],
    pub distinct: Distinct,
    /// Games for the report, by their number within their pairing and then their batch.
    pub samples: BTreeMap<(u64, u64), GameRecord>,
    pub verdict: Option<Hypothesis>,
    /// A test counts batches in order, so that it stops at the same one however they were
    /// played. These wait for an earlier one.
    early: BTreeMap<u64, BatchScore>,
    is_testing: bool,
}

impl Results {
    pub fn new(schedule: Arc<Schedule>, shard: Shard) -> Results {
        let players = schedule.plan.players.len();
        let table = vec![vec![Outcomes::default(); players]; players];
        Results {
            shard,
            forewarnings: forewarnings(&schedule.plan),
            finished: vec![false; schedule.batches() as usize],
            batches: 0,
            games: 0,
            void_games: 0,
            accounts: vec![Account::default(); players],
            beside: table.clone(),
            against: table,
            pairs: [0; 5],
            distinct: Distinct::default(),
            samples: BTreeMap::new(),
            verdict: None,
            early: BTreeMap::new(),
            is_testing: schedule.plan.sprt.is_some() && shard == Shard::WHOLE,
            schedule,
        }
    }

    /// The test that can end the tournament. A shard sees too little to end it.
    pub fn test(&self) -> Option<Bounds> {
        self.schedule.plan.sprt.filter(|_| self.is_testing)
    }

    /// A batch is missing for good: count the rest as they come, and reach no verdict.
    pub fn abandon_test(&mut self) {
        self.is_testing = false;
    }

    /// The batches that are left to play.
    pub fn unfinished(&self) -> impl Iterator<Item = u64> {
        let all = if self.verdict.is_some() { 0 } else { self.schedule.batches() };
        self.shard.batches(all).filter(|&number| !self.finished[number as usize])
    }

    /// How many finished batches wait for an earlier one.
    pub fn waiting(&self) -> usize {
        self.early.len()
    }

    pub fn add(&mut self, score: BatchScore) {
        self.finished[score.batch.number as usize] = true;
        let Some(bounds) = self.test() else { return self.count(score) };
        self.early.insert(score.batch.number, score);
        while self.verdict.is_none()
            && let Some(next) = self.early.remove(&self.batches)
        {
            self.count(next);
            self.verdict = bounds.verdict(&self.pairs);
        }
    }

    fn count(&mut self, score: BatchScore) {
        let (batch, accounts, against) = (&score.batch, &score.accounts, &score.against);
        self.batches += 1;
        self.games += score.games;
        self.void_games += if score.void { score.games } else { 0 };
        for (seat, &player) in batch.players.iter().enumerate() {
            self.accounts[player] += &accounts[seat];
            for (other_seat, &other) in batch.players.iter().enumerate() {
                if other != player {
                    self.beside[player][other] += accounts[seat].all;
                    self.against[player][other] += against[seat][other_seat];
                }
            }
        }
        self.pairs.iter_mut().zip(score.pairs).for_each(|(sum, more)| *sum += more);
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
