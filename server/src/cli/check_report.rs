//! What `referee check` prints: a line for each trial, and the totals.

use anstyle::AnsiColor;

use crate::check::{Failure, TrialResult};
use crate::common::words::count;
use crate::terminal::output;

#[derive(Default)]
pub struct Report {
    passed: u64,
    failed: u64,
    skipped: u64,
    warned: u64,
}

impl Report {
    /// Prints the result of the trial `name`.
    pub fn print(&mut self, name: &str, result: TrialResult) {
        let Report { passed, failed, skipped, warned } = self;
        let (total, word, colour, detail) = match result {
            TrialResult::Pass => (passed, "pass", AnsiColor::Green, String::new()),
            TrialResult::Fail(failure) => (failed, "fail", AnsiColor::Red, describe(&failure)),
            TrialResult::Warn(warning) => (warned, "warn", AnsiColor::Yellow, describe(&warning)),
            TrialResult::Skip(why) => (skipped, "skip", AnsiColor::Yellow, format!(": {why}")),
        };
        *total += 1;
        let style = colour.on_default().bold();
        output::print(&format!("{style}{word}{style:#}  {name}{detail}\n"));
    }

    /// Prints the totals, and returns how many trials failed.
    pub fn finish(self) -> u64 {
        let Report { passed, failed, skipped, warned } = self;
        let warnings = (warned > 0).then(|| format!(", {}", count(warned, "warning")));
        let warnings = warnings.unwrap_or_default();
        output::print(&format!("{passed} passed, {failed} failed, {skipped} skipped{warnings}\n"));
        failed
    }
}

/// The rest of a failure's line, and the lines under it.
fn describe(failure: &Failure) -> String {
    let mut text = format!(": {}", failure.what);
    let printed = failure.output.iter().map(|line| ("printed", line));
    let exchange = [("it got", &failure.asked), ("it sent", &failure.sent)];
    let exchange = exchange.into_iter().filter_map(|(label, line)| Some((label, line.as_ref()?)));
    for (label, line) in exchange.chain(printed).chain([("hint", &failure.hint)]) {
        text += &format!("\n      {:9}{line}", format!("{label}:"));
    }
    text
}
