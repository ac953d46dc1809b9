//! How far a tournament has come: which batches are finished, their sum, and which pairings a
//! stopping rule has decided.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::score::BatchScore;
use super::sequence::Sequence;
use super::totals::Totals;
use super::warnings::{Warning, forewarnings};
use crate::competition::formats::scheduled::Decision;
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
    /// For each pairing that a stopping rule follows, by its index in the schedule.
    sequences: BTreeMap<usize, Sequence>,
    /// The remote players who are away, in the order in which they left.
    pub departures: Vec<usize>,
}

impl Results {
    pub fn new(schedule: Arc<Schedule>, shard: Shard) -> Results {
        // A shard has too few of a pairing's batches to decide it.
        let can_decide = schedule.plan.can_stop_early() && shard == Shard::WHOLE;
        let sequence = |first_batch| Sequence::new(first_batch, schedule.plan.seats());
        let sequences = schedule.first_batches().filter(|_| can_decide).map(sequence);
        Results {
            shard,
            forewarnings: forewarnings(&schedule.plan),
            finished: vec![false; schedule.batches() as usize],
            batches: 0,
            of_finished: Totals::new(schedule.plan.players.len()),
            begun: BTreeMap::new(),
            logs: BTreeMap::new(),
            revision: 0,
            sequences: sequences.enumerate().collect(),
            departures: Vec::new(),
            schedule,
        }
    }

    /// Why the pairing with this index plays no more, if the stopping rule has decided so.
    pub fn decision(&self, pairing: usize) -> Option<Decision> {
        self.sequences.get(&pairing)?.decision
    }

    /// The indices of the pairings that have a [`Results::decision`].
    pub fn decided_pairings(&self) -> impl Iterator<Item = usize> {
        self.sequences.keys().copied().filter(|&pairing| self.decision(pairing).is_some())
    }

    /// Whether a finished batch of this pairing counts only once all the earlier ones do.
    pub fn counts_in_order(&self, pairing: usize) -> bool {
        self.sequences.contains_key(&pairing)
    }

    /// Batch `number` will never be finished. Unless its pairing is decided already, the later
    /// batches count as they come, and lead to no decision.
    pub fn skip(&mut self, number: u64) {
        let pairing = self.schedule.pairing_index(number);
        if self.decision(pairing).is_none() {
            self.sequences.remove(&pairing);
        }
    }

    /// The batches that are left to play.
    pub fn unfinished(&self) -> impl Iterator<Item = u64> {
        let is_undecided = |number| self.decision(self.schedule.pairing_index(number)).is_none();
        let batches = self.shard.batches(self.schedule.batches());
        batches.filter(move |&number| !self.finished[number as usize] && is_undecided(number))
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

    /// Whether the games of an unfinished batch count. A stopping rule sees only whole batches.
    fn counts_begun(&self) -> bool {
        !self.schedule.plan.can_stop_early()
    }

    /// Each batch that stopped part of the way, with the players whose seats failed in it.
    pub fn stopped_batches(&self) -> impl Iterator<Item = (u64, &[usize])> {
        self.begun.iter().map(|(&number, score)| (number, score.failed.as_slice()))
    }

    /// How many finished batches wait for an earlier one.
    pub fn batches_ahead(&self) -> usize {
        self.sequences.values().map(Sequence::batches_ahead).sum()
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
        let format = self.schedule.plan.format();
        let sequence = self.sequences.get_mut(&self.schedule.pairing_index(number));
        let counted = match sequence.zip(format.stopping_rule()) {
            Some((sequence, rule)) => sequence.add(score, rule),
            None => vec![score],
        };
        for score in counted {
            self.batches += 1;
            self.of_finished.add(score);
        }
    }
}
