//! How far a tournament has come: which batches are finished, their sum, and what its
//! sequential tests have decided.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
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
    /// The sequential test of each pairing that has one, by the pairing's index.
    tests: BTreeMap<usize, SequentialTest>,
    /// The finished batches that wait for an earlier one, which a test must see first.
    ahead: BTreeMap<u64, BatchScore>,
    /// The remote players who are away, in the order in which they left.
    pub departures: Vec<usize>,
}

impl Results {
    pub fn new(schedule: Arc<Schedule>, shard: Shard) -> Results {
        let format = schedule.plan.format();
        // A shard that has only some of a pairing's batches cannot decide its test.
        let has_whole_pairings = shard == Shard::WHOLE || format.shards_by_pairing();
        let tested = (0..schedule.pairings.len()).take_while(|_| has_whole_pairings);
        let tests =
            tested.map_while(|at| Some((at, format.sequential_test(schedule.plan.seats())?)));
        Results {
            tests: tests.collect(),
            shard,
            forewarnings: forewarnings(&schedule.plan),
            finished: vec![false; schedule.batches() as usize],
            batches: 0,
            of_finished: Totals::new(schedule.plan.players.len()),
            begun: BTreeMap::new(),
            logs: BTreeMap::new(),
            revision: 0,
            ahead: BTreeMap::new(),
            departures: Vec::new(),
            schedule,
        }
    }

    /// The test of the pairing with this `index`, if it has one.
    pub fn test(&self, index: usize) -> Option<&SequentialTest> {
        self.tests.get(&index)
    }

    fn test_of_batch(&self, number: u64) -> Option<&SequentialTest> {
        self.test(self.schedule.pairing_index(number))
    }

    /// Why an SPRT plays no more, if it has decided so.
    pub fn decision(&self) -> Option<Decision> {
        Some(self.test(0)?.answer(0)?.decision)
    }

    /// Whether batch `number` would not count yet, since its test lacks an earlier one.
    pub fn is_ahead(&self, number: u64) -> bool {
        let first = self.schedule.batches_of(self.schedule.pairing_index(number)).start;
        self.test_of_batch(number).is_some_and(|test| number > first + test.batches)
    }

    /// Batch `number` will never be finished. Unless its test is over already, the later batches of
    /// its pairing count as they come, and lead to no decision.
    pub fn skip_batch(&mut self, number: u64) {
        if self.may_be_needed(number) {
            self.tests.remove(&self.schedule.pairing_index(number));
        }
    }

    /// False once the test of its pairing is over.
    pub fn may_be_needed(&self, number: u64) -> bool {
        !self.test_of_batch(number).is_some_and(SequentialTest::is_over)
    }

    /// Whether batch `number` should be played now, whatever the earlier ones bring.
    pub fn is_due(&self, number: u64) -> bool {
        let games_before = self.schedule.games_before(number);
        self.test_of_batch(number).is_none_or(|test| test.wants_batch_after(games_before))
    }

    /// The batches that may be left to play.
    pub fn unfinished(&self) -> impl Iterator<Item = u64> {
        let is_left = |&number: &u64| !self.finished[number as usize] && self.may_be_needed(number);
        self.schedule.batches_in(self.shard).filter(is_left)
    }

    /// The games that no log has, in the batches that are due.
    pub fn games_due(&self) -> u64 {
        let begun = |number| self.begun.get(&number).map_or(0, |score| score.games);
        let due = self.unfinished().filter(|&number| self.is_due(number));
        due.map(|number| self.schedule.games_in(number) - begun(number)).sum()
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

    /// Counts what the results from `before` a change of roster had of the `running` batches,
    /// whose logs are being written. `running` has their new numbers.
    pub fn keep_begun(&mut self, before: &Results, running: &BTreeSet<u64>) {
        for &number in running {
            // A log keeps its name, whoever else is in the roster.
            let log = self.schedule.log_name(number);
            let mut begun = before.begun.iter();
            if let Some((_, score)) = begun.find(|&(&old, _)| before.schedule.log_name(old) == log)
            {
                self.add(score.clone().resumed_as(self.schedule.batch(number)));
            }
        }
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
        let pairing = self.schedule.pairing_index(number);
        let Some(test) = self.tests.get_mut(&pairing) else {
            self.batches += 1;
            return self.of_finished.add(score);
        };
        self.ahead.insert(number, score);
        let batches = self.schedule.batches_of(pairing);
        while !test.is_over()
            && let Some(next) = self.ahead.remove(&(batches.start + test.batches))
        {
            test.add(&next);
            self.batches += 1;
            self.of_finished.add(next);
        }
        if test.is_over() {
            self.ahead.retain(|number, _| !batches.contains(number));
        }
    }
}
