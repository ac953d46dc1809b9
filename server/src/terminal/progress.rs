//! What goes to stderr while a tournament is played: a bar, where a test stands, and each player's
//! first troubles.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::sync::Mutex;

use indicatif::ProgressStyle;

use super::output;
use crate::common::lock;
use crate::competition::run::progress::Progress;
use crate::competition::stats::results::Results;
use crate::competition::stats::text::test_so_far;

/// How much trouble is shown for one player.
#[derive(Clone, Copy)]
pub enum Notes {
    None,
    /// A bot that fails often fails the same way.
    FirstTwo,
    All,
}

pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    /// How many notes there have been about each player.
    notes: Mutex<HashMap<String, u64>>,
    /// How many players the bar's length is for.
    players: Mutex<usize>,
    shown: Notes,
    /// The latest line about the test.
    test: Mutex<String>,
}

impl ProgressBar {
    pub fn new(results: &Results, shown: Notes) -> ProgressBar {
        let template = "{wide_bar} {human_pos} of {human_len} batches{msg}";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = match std::io::stderr().is_terminal() {
            true => indicatif::ProgressBar::new(batches(results)),
            false => indicatif::ProgressBar::hidden(),
        };
        let bar = bar.with_style(style).with_position(results.batches);
        let players = Mutex::new(results.schedule.plan.players.len());
        let progress =
            ProgressBar { bar, notes: Mutex::default(), players, shown, test: Mutex::default() };
        // A run that carries on has a score already. One that is over only prints its standings.
        if results.unfinished().next().is_some() {
            progress.show_test(results);
        }
        progress
    }

    /// Under the bar, or with no bar on a line of its own whenever it changes.
    fn show_test(&self, results: &Results) {
        let Some(line) = test_so_far(results) else { return };
        if !self.bar.is_hidden() {
            self.bar.set_message(format!("\n{line}"));
        } else if std::mem::replace(&mut *lock(&self.test), line.clone()) != line {
            output::note(line);
        }
    }
}

fn batches(results: &Results) -> u64 {
    results.batches + results.unfinished().count() as u64
}

impl Progress for ProgressBar {
    fn say(&self, line: String) {
        self.bar.suspend(|| output::note(line));
    }

    /// Says that a player did `what`, unless enough has been said about it.
    fn complain(&self, name: &str, what: &str) {
        let notes = *lock(&self.notes).entry(name.into()).and_modify(|n| *n += 1).or_default();
        if matches!((self.shown, notes), (Notes::All, _) | (Notes::FirstTwo, ..2)) {
            self.say(format!("{name} {what}"));
        }
    }

    fn advance(&self, results: &Results) {
        self.show_test(results);
        let players = results.schedule.plan.players.len();
        if std::mem::replace(&mut *lock(&self.players), players) != players {
            self.bar.set_length(batches(results));
        }
        self.bar.set_position(results.batches);
    }

    fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
