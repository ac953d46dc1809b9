//! A tournament's results as pages: its report, and its games to step through.

mod report;
pub(super) mod samples;

use std::path::Path;

use crate::competition::stats::results::Results;
use crate::competition::stats::standings::Standings;
use crate::competition::store::folder;

/// Writes the standings and the report in the folder `out`.
pub fn publish(out: &Path, standings: &Standings, results: &Results) -> anyhow::Result<()> {
    folder::publish(out, standings, report::report(standings, results)?)
}
