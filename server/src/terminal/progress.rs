//! What goes to stderr while a tournament is played: a bar, and each player's first troubles.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::ProgressStyle;

use super::output;
use crate::tournament::run::progress::Progress;
use crate::tournament::stats::results::Results;

/// How much trouble is shown for one player. A bot that fails often fails the same way.
const MAX_NOTES: u64 = 2;

pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    /// Each player's name, and how many notes there have been about it.
    players: Vec<(String, AtomicU64)>,
    shows_all: bool,
}

impl ProgressBar {
    pub fn new(results: &Results, shows_all: bool) -> ProgressBar {
        let template = "{wide_bar} {human_pos} of {human_len} batches{msg}";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = match std::io::stderr().is_terminal() {
            true => {
                indicatif::ProgressBar::new(results.batches + results.unfinished().count() as u64)
            }
            false => indicatif::ProgressBar::hidden(),
        };
        let players = results.schedule.plan.players.iter().map(|one| (one.name.clone(), 0.into()));
        let bar = bar.with_style(style).with_position(results.batches);
        ProgressBar { bar, players: players.collect(), shows_all }
    }
}

impl Progress for ProgressBar {
    fn say(&self, line: String) {
        self.bar.suspend(|| output::note(line));
    }

    /// Says that a player did `what`, unless enough has been said about it.
    fn complain(&self, player: usize, what: &str) {
        let (name, notes) = &self.players[player];
        if self.shows_all || notes.fetch_add(1, Ordering::Relaxed) < MAX_NOTES {
            self.say(format!("{name} {what}"));
        }
    }

    fn advance(&self, results: &Results) {
        if let Some(bounds) = results.test() {
            self.bar.set_message(format!(", LLR {:.2}", bounds.llr(&results.totals().pairs)));
        }
        self.bar.set_position(results.batches);
    }

    fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
