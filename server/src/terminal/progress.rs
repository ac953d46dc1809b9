//! What goes to standard error while a tournament is played: a progress bar, the state of a
//! sequential test, and each player's first faults.

use std::collections::HashMap;
use std::sync::Mutex;

use indicatif::ProgressStyle;

use super::output;
use crate::common::lock;
use crate::competition::progress::Progress;
use crate::competition::stats::results::Results;
use crate::competition::stats::text::test_so_far;

#[derive(Default)]
pub struct ProgressBar {
    /// Present while a tournament is being played, if standard error is a terminal.
    bar: Mutex<Option<indicatif::ProgressBar>>,
    /// How many of each player's faults are shown.
    faults_shown: u64,
    /// How many faults each player has had.
    faults: Mutex<HashMap<String, u64>>,
    /// How many players the bar's length is for.
    players: Mutex<usize>,
    /// The latest line about the test.
    test: Mutex<String>,
}

impl ProgressBar {
    pub fn new(faults_shown: u64) -> ProgressBar {
        ProgressBar { faults_shown, ..ProgressBar::default() }
    }

    /// Shows the test under the bar. With no bar it gets a line of its own whenever it changes.
    fn show_test(&self, results: &Results) {
        let Some(line) = test_so_far(results) else { return };
        if let Some(bar) = &*lock(&self.bar) {
            bar.set_message(format!("\n{line}"));
        } else if std::mem::replace(&mut *lock(&self.test), line.clone()) != line {
            output::note(line);
        }
    }
}

fn batches(results: &Results) -> u64 {
    results.batches + results.unfinished().filter(|&number| results.is_due(number)).count() as u64
}

impl Progress for ProgressBar {
    fn note(&self, line: String) {
        match &*lock(&self.bar) {
            Some(bar) => bar.suspend(|| output::note(line)),
            None => output::note(line),
        }
    }

    fn player_fault(&self, name: &str, what: &str) {
        let earlier = *lock(&self.faults).entry(name.into()).and_modify(|n| *n += 1).or_default();
        if earlier < self.faults_shown {
            self.note(format!("{name} {what}"));
        }
    }

    fn start(&self, results: &Results) {
        let template = "{wide_bar} {human_pos} of {human_len} batches{msg}";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = indicatif::ProgressBar::new(batches(results));
        let bar = bar.with_style(style).with_position(results.batches);
        *lock(&self.bar) = Some(bar).filter(|bar| !bar.is_hidden());
        *lock(&self.players) = results.schedule.plan.players.len();
        // A resumed run has a score already. One that is over only prints its standings.
        if !results.is_complete() {
            self.show_test(results);
        }
    }

    fn advance(&self, results: &Results) {
        self.show_test(results);
        let Some(bar) = &*lock(&self.bar) else { return };
        let players = results.schedule.plan.players.len();
        let has_grown = std::mem::replace(&mut *lock(&self.players), players) != players;
        // In a grading, a close result adds a batch.
        if has_grown || results.schedule.plan.graded {
            bar.set_length(batches(results));
        }
        bar.set_position(results.batches);
    }

    fn finish(&self) {
        if let Some(bar) = lock(&self.bar).take() {
            bar.finish_and_clear();
        }
    }
}
