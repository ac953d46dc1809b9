//! The batches that are left, in the order in which they are offered a table.
//!
//! Pairings take turns, so that the standings fill in evenly. A pairing's own batches keep their
//! order, which a sequential test needs.
//!
//! A pairing that waits for a player is not looked at again until that player is free. So finding
//! the next batch does not mean going through every pairing, of which there can be 100,000.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use crate::competition::plan::schedule::Schedule;
use crate::competition::stats::results::Results;

/// A pairing's place in the line. The least goes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ticket {
    /// Whether it is played only when no other can be.
    is_low_priority: bool,
    number: u64,
    pairing: usize,
}

/// Each pairing with batches left has one [`Ticket`], in a line or waiting for a player.
pub struct Queue {
    schedule: Arc<Schedule>,
    /// For each pairing, the numbers of its batches.
    left: Vec<VecDeque<u64>>,
    /// The line of the pairings that launch a player, and so need a core.
    launching: BTreeSet<Ticket>,
    /// The line of those whose players are all remote.
    remote: BTreeSet<Ticket>,
    /// For each player, the pairings that wait for it.
    waiting: Vec<Vec<Ticket>>,
    tickets_given: u64,
}

/// Whether a pairing's next batch can be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Readiness {
    Ready,
    /// It may be slow, so it is played only when no other can be.
    LowPriority,
    /// This player is busy or away.
    WaitingFor(usize),
    /// The pairing's test is over, so it gets no more batches.
    NotNeeded,
}

impl Queue {
    /// The unfinished batches, without those that are `running`.
    pub fn new(results: &Results, running: &BTreeSet<u64>) -> Queue {
        let schedule = &results.schedule;
        let mut queue = Queue {
            schedule: Arc::clone(schedule),
            left: vec![VecDeque::new(); schedule.pairings.len()],
            launching: BTreeSet::new(),
            remote: BTreeSet::new(),
            waiting: vec![Vec::new(); schedule.plan.players.len()],
            tickets_given: 0,
        };
        for number in results.unfinished().filter(|number| !running.contains(number)) {
            queue.left[schedule.pairing_index(number)].push_back(number);
        }
        let mut pairings: Vec<usize> = (0..queue.left.len()).collect();
        // Neighbours in the roster first, so that everyone plays early on.
        pairings.sort_by_key(|&pairing| {
            let players = &schedule.pairings[pairing];
            players[players.len() - 1] - players[0]
        });
        for pairing in pairings {
            queue.join_the_end(pairing);
        }
        queue
    }

    /// Puts back in line the pairings that wait for a player who `is_free` now.
    pub fn wake(&mut self, is_free: impl Fn(usize) -> bool) {
        for player in 0..self.waiting.len() {
            if !self.waiting[player].is_empty() && is_free(player) {
                for ticket in std::mem::take(&mut self.waiting[player]) {
                    self.line_of(ticket).insert(ticket);
                }
            }
        }
    }

    /// Takes the next batch that can be played now. `readiness` is given a batch's number.
    pub fn take(&mut self, has_core: bool, readiness: impl Fn(u64) -> Readiness) -> Option<u64> {
        loop {
            let launching = self.launching.first().filter(|_| has_core);
            let ticket = *launching.into_iter().chain(self.remote.first()).min()?;
            self.line_of(ticket).pop_first();
            match readiness(self.left[ticket.pairing][0]) {
                Readiness::NotNeeded => self.left[ticket.pairing].clear(),
                Readiness::WaitingFor(player) => self.waiting[player].push(ticket),
                Readiness::LowPriority if !ticket.is_low_priority => {
                    self.line_of(ticket).insert(Ticket { is_low_priority: true, ..ticket });
                }
                Readiness::Ready | Readiness::LowPriority => {
                    let number = self.left[ticket.pairing].pop_front();
                    self.join_the_end(ticket.pairing);
                    return number;
                }
            }
        }
    }

    /// Takes back a batch that is not finished after all.
    pub fn put_back(&mut self, number: u64) {
        let pairing = self.schedule.pairing_index(number);
        self.left[pairing].push_front(number);
        if self.left[pairing].len() == 1 {
            self.join_the_end(pairing);
        }
    }

    /// Whether a pairing waits whose players are all `expected`.
    pub fn has_waiting(&self, is_expected: impl Fn(usize) -> bool) -> bool {
        let awaited = (0..self.waiting.len()).filter(|&player| is_expected(player));
        let mut tickets = awaited.flat_map(|player| &self.waiting[player]);
        tickets.any(|ticket| self.schedule.pairings[ticket.pairing].iter().all(|&p| is_expected(p)))
    }

    /// Gives `pairing` a new ticket, if it has batches left.
    fn join_the_end(&mut self, pairing: usize) {
        if !self.left[pairing].is_empty() {
            self.tickets_given += 1;
            let ticket = Ticket { is_low_priority: false, number: self.tickets_given, pairing };
            self.line_of(ticket).insert(ticket);
        }
    }

    fn line_of(&mut self, ticket: Ticket) -> &mut BTreeSet<Ticket> {
        let players = &self.schedule.pairings[ticket.pairing];
        if self.schedule.plan.launches(players) { &mut self.launching } else { &mut self.remote }
    }
}
