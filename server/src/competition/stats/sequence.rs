//! One pairing's batches, in the order in which a stopping rule sees them.
//!
//! Tables finish batches in any order. The rule sees them in the order of the schedule, so that it
//! stops at the same batch however many tables there are.

use std::collections::BTreeMap;

use super::score::BatchScore;
use super::totals::Totals;
use crate::competition::formats::scheduled::{Decision, Sample, StoppingRule};

#[derive(Debug)]
pub struct Sequence {
    /// The number of the batch that the rule sees next.
    next: u64,
    /// The finished batches that wait for an earlier one.
    ahead: BTreeMap<u64, BatchScore>,
    /// The sum of the batches that the rule has seen, as if nobody else were in the tournament.
    totals: Totals,
    /// The most games that have counted as evidence so far, and the games since the last of those.
    independent_games: u64,
    repeats_in_a_row: u64,
    pub decision: Option<Decision>,
}

impl Sequence {
    pub fn new(first_batch: u64, seats: usize) -> Sequence {
        Sequence {
            next: first_batch,
            ahead: BTreeMap::new(),
            totals: Totals::new(seats),
            independent_games: 0,
            repeats_in_a_row: 0,
            decision: None,
        }
    }

    pub fn batches_ahead(&self) -> usize {
        self.ahead.len()
    }

    /// Takes a finished batch, and returns those that count from now on. None counts after the
    /// rule has decided.
    pub fn add(&mut self, score: BatchScore, rule: &dyn StoppingRule) -> Vec<BatchScore> {
        self.ahead.insert(score.batch.number, score);
        let mut counted = Vec::new();
        while self.decision.is_none()
            && let Some(score) = self.ahead.remove(&self.next)
        {
            self.next += 1;
            self.decision = rule.decide(&self.sample_with(&score));
            counted.push(score);
        }
        if self.decision.is_some() {
            self.ahead.clear();
        }
        counted
    }

    fn sample_with(&mut self, score: &BatchScore) -> Sample {
        let (mut alone, players) = (score.clone(), &score.batch.players);
        for player in &mut alone.batch.players {
            *player = players.iter().filter(|&other| other < player).count();
        }
        (alone.samples, alone.distinct) = Default::default();
        self.totals.add(alone);
        self.repeats_in_a_row += score.games - score.void_games;
        let evidence = self.totals.evidence();
        if evidence.games > self.independent_games {
            (self.independent_games, self.repeats_in_a_row) = (evidence.games, 0);
        }
        Sample { pairs: evidence.pairs, repeats_in_a_row: self.repeats_in_a_row }
    }
}
