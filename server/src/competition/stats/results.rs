//! How far a tournament has come: which batches are finished, their sum, and what its
//! sequential test has decided.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::score::BatchScore;
use super::sequential_test::{Decision, SequentialTest};
use super::totals::Totals;
use super::warnings::{Warning, forewarnings};
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::shard::Shard;
use crate::record::{Digest, LineHasher};

/// Everything that has been counted.
#[derive(Debug)]
pub struct Results {
    pub schedule: Arc<Schedule>,
    /// The share of the batches that is being counted.
    pub shard: Shard,
    /// The warnings that follow from the plan alone. They may take a search, so they are kept.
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
    /// Goes up with every change, so that a reader knows when to work out the standings again.
    pub revision: u64,
    test: Option<SequentialTest>,
    /// The finished batches that wait for an earlier one. A test sees them in the order of the
    /// schedule, so that it stops at the same batch however many tables there are.
    ahead: BTreeMap<u64, BatchScore>,
    /// The remote players who are away, in the order in which they left.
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
            // A shard has too few of the batches to decide a test.
            test: schedule.plan.format().sequential_test().filter(|_| shard == Shard::WHOLE),
            ahead: BTreeMap::new(),
            departures: Vec::new(),
            schedule,
        }
    }

    /// Why nothing more is played, if the test has decided so.
    pub fn decision(&self) -> Option<Decision> {
        self.test.as_ref()?.decision
    }

    /// Whether a finished batch counts only once all the earlier ones do.
    pub fn counts_in_order(&self) -> bool {
        self.test.is_some()
    }

    /// The next batch will never be finished. Unless the test is decided already, the later
    /// batches count as they come, and lead to no decision.
    pub fn skip_batch(&mut self) {
        self.test.take_if(|test| test.decision.is_none());
    }

    /// The batches that are left to play.
    pub fn unfinished(&self) -> impl Iterator<Item = u64> {
        let planned = if self.decision().is_some() { 0 } else { self.schedule.batches() };
        self.shard.batches(planned).filter(|&number| !self.finished[number as usize])
    }

    /// Whether nothing is left to play.
    pub fn is_complete(&self) -> bool {
        self.unfinished().next().is_none()
    }

    /// The games of an unfinished batch that are not counted yet.
    pub fn games_left_in(&self, number: u64) -> u64 {
        let begun = self.begun.get(&number).filter(|_| self.counts_begun());
        self.schedule.games_in(number) - begun.map_or(0, |score| score.games)
    }

    /// Whether the games of an unfinished batch count. A sequential test sees only whole batches.
    fn counts_begun(&self) -> bool {
        !self.schedule.plan.can_stop_early()
    }

    /// Each batch that stopped part of the way, with the players whose seats failed in it.
    pub fn stopped_batches(&self) -> impl Iterator<Item = (u64, &[usize])> {
        self.begun.iter().map(|(&number, score)| (number, score.failed.as_slice()))
    }

    /// How many finished batches wait for an earlier one.
    pub fn batches_ahead(&self) -> usize {
        self.ahead.len()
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

    /// Adds a batch's log to the digest, without counting its games.
    pub fn add_to_digest(&mut self, score: &BatchScore) {
        self.logs.extend(score.digest_line.clone().map(|line| (score.batch.number, line)));
    }

    /// Counts a batch, in place of what was counted of it when it was unfinished.
    pub fn add(&mut self, score: BatchScore) {
        let number = score.batch.number;
        self.add_to_digest(&score);
        self.revision += 1;
        if !score.is_finished {
            self.begun.insert(number, score);
            return;
        }
        self.begun.remove(&number);
        self.finished[number as usize] = true;
        let Some(test) = &mut self.test else {
            self.batches += 1;
            return self.of_finished.add(score);
        };
        if test.decision.is_none() {
            self.ahead.insert(number, score);
        }
        while test.decision.is_none()
            && let Some(next) = self.ahead.remove(&self.batches)
        {
            self.batches += 1;
            let totals = &mut self.of_finished;
            totals.add(next);
            test.update(totals.games - totals.void_games, &totals.evidence());
        }
    }
}
