//! The batches that are left, in the order in which they are offered a table.
//!
//! Pairings take turns, so that the standings fill in evenly. A pairing's own batches keep their
//! order, which a sequential test needs.

use std::collections::VecDeque;

use crate::tournament::stats::results::Results;

/// For each pairing with batches left, their numbers.
pub struct Queue {
    pairings: VecDeque<VecDeque<u64>>,
    /// Pairings that have been put off, and are played when no other can be.
    last: VecDeque<VecDeque<u64>>,
    parts: u64,
}

/// What can be done with a pairing's next batch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prospect {
    Play,
    /// It may keep a table waiting.
    PlayLast,
    /// One of its players is busy or away.
    Wait,
}

impl Queue {
    pub fn new(results: &Results) -> Queue {
        let schedule = &results.schedule;
        let mut left = vec![VecDeque::new(); schedule.pairings.len()];
        for number in results.unfinished() {
            left[(number / schedule.parts) as usize].push_back(number);
        }
        left.retain(|batches| !batches.is_empty());
        // Neighbours in the roster first, so that everyone plays early on.
        left.sort_by_key(|batches| {
            let players = schedule.pairing_of(batches[0]);
            players[players.len() - 1] - players[0]
        });
        Queue { pairings: left.into(), last: VecDeque::new(), parts: schedule.parts }
    }

    /// Takes the next batch that can be played now.
    pub fn take(&mut self, prospect: impl Fn(u64) -> Prospect) -> Option<u64> {
        let first_ready = |line: &mut VecDeque<VecDeque<u64>>| {
            let at = line.iter().position(|batches| prospect(batches[0]) != Prospect::Wait)?;
            line.remove(at)
        };
        let mut batches = loop {
            match first_ready(&mut self.pairings) {
                Some(slow) if prospect(slow[0]) == Prospect::PlayLast => self.last.push_back(slow),
                Some(batches) => break batches,
                None => break first_ready(&mut self.last)?,
            }
        };
        let number = batches.pop_front();
        if !batches.is_empty() {
            self.pairings.push_back(batches);
        }
        number
    }

    /// Takes back a batch that could not be played after all.
    pub fn put_back(&mut self, number: u64) {
        let mut all = self.pairings.iter_mut().chain(&mut self.last);
        match all.find(|batches| batches[0] / self.parts == number / self.parts) {
            Some(batches) => batches.push_front(number),
            None => self.pairings.push_back([number].into()),
        }
    }

    /// The next batch of each pairing.
    pub fn heads(&self) -> impl Iterator<Item = u64> {
        self.pairings.iter().chain(&self.last).map(|batches| batches[0])
    }
}
