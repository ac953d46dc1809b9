//! One student's games in one gauntlet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use games::Seat;
use games::core::Rules;

use crate::competition::plan::schedule::{Batch, Schedule};
use crate::competition::stats::account::{Account, FirstForfeit};
use crate::competition::stats::results::Results;
use crate::competition::stats::sequential_test::Answer;
use crate::competition::store::output;

/// All that a grade needs of them. The games themselves stay in their logs.
#[derive(Debug, Clone)]
pub struct Series {
    /// The gauntlet's folder.
    pub folder: PathBuf,
    schedule: Arc<Schedule>,
    /// The index of the student's pairing, and how many of its batches count.
    pairing: usize,
    batches: u64,
    /// The answer for each opponent that is this gauntlet's player, with that opponent's index.
    answers: Vec<(usize, Answer)>,
    pub account: Account,
    /// Whether the opponent failed in a batch in which the student did too.
    pub has_void_games: bool,
    /// A hash of every move.
    pub moves: u64,
    /// The opponent's first forfeit, against anyone.
    pub opponents_fault: Option<FirstForfeit>,
}

impl Series {
    /// One for each student in `results`, in the roster's order. See `Gauntlet::listings`.
    pub fn all(results: &Results, folder: &Path, listings: &[usize]) -> Vec<Series> {
        let (schedule, totals) = (&results.schedule, results.totals());
        let hosts = &totals.accounts[..schedule.plan.hosts()];
        let opponents_fault = hosts.iter().find_map(|account| account.fault.as_ref());
        let series = |pairing: usize| {
            let test = results.test(pairing)?;
            let answer = |(index, &listing)| Some((listing, test.answer_so_far(index)?));
            Some(Series {
                folder: folder.into(),
                schedule: Arc::clone(schedule),
                pairing,
                batches: test.batches,
                answers: listings.iter().enumerate().filter_map(answer).collect(),
                account: test.sample.account.clone(),
                has_void_games: test.sample.void_games > 0,
                moves: test.sample.moves,
                opponents_fault: opponents_fault.cloned(),
            })
        };
        (0..schedule.pairings.len()).map_while(series).collect()
    }

    /// The result against the opponent with this index, if it is this gauntlet's.
    pub fn answer(&self, opponent: usize) -> Option<&Answer> {
        self.answers.iter().find(|(listing, _)| *listing == opponent).map(|(_, answer)| answer)
    }

    /// The index of the first opponent that is this gauntlet's.
    pub fn first_listing(&self) -> Option<usize> {
        self.answers.first().map(|(listing, _)| *listing)
    }

    pub fn rules(&self) -> &Rules {
        &self.schedule.plan.setup.rules
    }

    pub fn opponents_name(&self) -> &str {
        &self.schedule.plan.players[0].name
    }

    /// Each batch that counts, with the student's seat.
    pub fn batches(&self) -> impl Iterator<Item = (Batch, Seat)> {
        let student = self.schedule.plan.hosts() + self.pairing;
        let numbers = self.schedule.batches_of(self.pairing).take(self.batches as usize);
        numbers.filter_map(move |number| {
            let batch = self.schedule.batch(number);
            batch.seat_of(student).map(|seat| (batch, seat))
        })
    }

    pub fn log_of(&self, batch: &Batch) -> PathBuf {
        self.folder.join(self.schedule.log_name(batch.number))
    }

    /// The name in each seat of `batch`.
    pub fn names_in(&self, batch: &Batch) -> Vec<String> {
        batch.players.iter().map(|&at| self.schedule.plan.players[at].name.clone()).collect()
    }

    /// The last lines that the student's bot printed before this `forfeit`.
    pub fn printed_before(&self, forfeit: &FirstForfeit) -> Option<String> {
        let (batch, seat) = self.batches().find(|(batch, _)| batch.number == forfeit.batch)?;
        output::read(&output::path(&self.folder, &self.schedule, batch.number, seat))
    }
}
