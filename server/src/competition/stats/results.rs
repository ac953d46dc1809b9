//! How far a tournament has come: which batches are finished, their sum, and a test's verdict.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::score::BatchScore;
use super::sprt::{Bounds, Hypothesis};
use super::totals::Totals;
use super::warnings::{Warning, forewarnings};
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::shard::Shard;
use crate::record::{Digest, LineHasher};

/// A test ends with no verdict after so many games in a row that only repeat earlier ones.
const MAX_REPEATS: u64 = 200;

/// Everything that has been counted.
#[derive(Debug)]
pub struct Results {
    pub schedule: Arc<Schedule>,
    /// The share of the batches that is being counted.
    pub shard: Shard,
    /// What could be said against it beforehand. That may take a search, so it is done once.
    pub forewarnings: Vec<Warning>,
    /// Whether each batch is finished.
    finished: Vec<bool>,
    /// How many finished batches are counted, and their sum.
    pub batches: u64,
    of_finished: Totals,
    /// The batches that stopped part of the way.
    begun: BTreeMap<u64, BatchScore>,
    /// The digest of each batch's log, as it was when it was written or read.
    logs: BTreeMap<u64, String>,
    /// Rises whenever a score is added.
    pub revision: u64,
    pub verdict: Option<Hypothesis>,
    /// A test counts batches in order, so that it stops at the same one however they were
    /// played. These wait for an earlier one.
    early: BTreeMap<u64, BatchScore>,
    is_testing: bool,
    /// The most games that a test has had as evidence, and the games since the last of those.
    independent_games: u64,
    repeats_in_a_row: u64,
    /// The remote players who are away, in the order in which they went.
    pub departures: Vec<usize>,
}

impl Results {
    pub fn new(schedule: Arc<Schedule>, shard: Shard) -> Results {
        Results {
            shard,
            forewarnings: forewarnings(&schedule.plan),
            finished: vec![false; schedule.batches() as usize],
            batches: 0,
            of_finished: Totals::new(schedule.plan.players.len()),
            begun: BTreeMap::new(),
            logs: BTreeMap::new(),
            revision: 0,
            verdict: None,
            early: BTreeMap::new(),
            is_testing: schedule.plan.sprt.is_some() && shard == Shard::WHOLE,
            independent_games: 0,
            repeats_in_a_row: 0,
            departures: Vec::new(),
            schedule,
        }
    }

    /// Whether a test has given up, since its players only repeat their games.
    pub fn is_repeating(&self) -> bool {
        self.repeats_in_a_row >= MAX_REPEATS
    }

    /// Whether a test has ended the tournament, with a verdict or without.
    pub fn is_test_over(&self) -> bool {
        self.verdict.is_some() || self.is_repeating()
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
        let all = if self.is_test_over() { 0 } else { self.schedule.batches() };
        self.shard.batches(all).filter(|&number| !self.finished[number as usize])
    }

    /// The games of an unfinished batch that are not counted yet.
    pub fn games_left_in(&self, number: u64) -> u64 {
        let begun = self.begun.get(&number).filter(|_| self.counts_begun());
        self.schedule.games_in(number) - begun.map_or(0, |score| score.games)
    }

    /// Whether the games of an unfinished batch count. A test looks only at whole batches.
    fn counts_begun(&self) -> bool {
        self.schedule.plan.sprt.is_none()
    }

    /// Each batch that stopped part of the way, with the players whose seats failed in it.
    pub fn stopped_batches(&self) -> impl Iterator<Item = (u64, &[usize])> {
        self.begun.iter().map(|(&number, score)| (number, score.failed.as_slice()))
    }

    /// How many finished batches wait for an earlier one.
    pub fn waiting(&self) -> usize {
        self.early.len()
    }

    /// The sum of every game that counts.
    pub fn totals(&self) -> Cow<'_, Totals> {
        let mut totals = Cow::Borrowed(&self.of_finished);
        for score in self.begun.values().filter(|_| self.counts_begun()) {
            totals.to_mut().add(score.clone());
        }
        totals
    }

    /// One digest for every log: that of their own digests in ascending order, one to a line.
    pub fn digest(&self) -> Digest {
        let mut lines: Vec<&String> = self.logs.values().collect();
        lines.sort();
        let mut hasher = LineHasher::default();
        for line in lines {
            hasher.add(line.as_bytes());
        }
        hasher.digest()
    }

    /// How many logs [`Results::digest`] covers.
    pub fn log_count(&self) -> u64 {
        self.logs.len() as u64
    }

    /// Takes a batch's log into the digest, without counting its games.
    pub fn note_log(&mut self, score: &BatchScore) {
        self.logs.extend(score.digest_line.clone().map(|line| (score.batch.number, line)));
    }

    /// Counts a batch, in place of what was counted of it when it was unfinished.
    pub fn add(&mut self, score: BatchScore) {
        let number = score.batch.number;
        self.note_log(&score);
        self.revision += 1;
        if !score.is_finished {
            self.begun.insert(number, score);
            return;
        }
        self.begun.remove(&number);
        self.finished[number as usize] = true;
        let Some(bounds) = self.test() else { return self.count(score) };
        if !self.is_test_over() {
            self.early.insert(number, score);
        }
        while !self.is_test_over()
            && let Some(next) = self.early.remove(&self.batches)
        {
            self.repeats_in_a_row += next.games - next.void_games;
            self.count(next);
            let evidence = self.of_finished.evidence();
            if evidence.games > self.independent_games {
                (self.independent_games, self.repeats_in_a_row) = (evidence.games, 0);
            }
            self.verdict = bounds.verdict(&evidence.pairs);
        }
    }

    fn count(&mut self, score: BatchScore) {
        self.batches += 1;
        self.of_finished.add(score);
    }
}
