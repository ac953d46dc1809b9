//! `referee verify`: recomputing a log from the rules and its seed.

use std::path::PathBuf;
use std::process::ExitCode;

use super::CommandResult;
use crate::common::words::count;
use crate::record::{Audit, audit_file};
use crate::terminal::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The logs to check
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
}

pub fn run(args: Args) -> CommandResult {
    let mut status = ExitCode::SUCCESS;
    for path in &args.logs {
        match audit_file(path, &mut ()) {
            Ok(audit) => {
                report_torn(&audit);
                let summary = audit.summary();
                let (games, moves) = (count(summary.games, "game"), count(summary.moves, "move"));
                let ending = summary.stopped.map(|why| format!("; {why}")).unwrap_or_default();
                output::print(&format!(
                    "{}: verified {games} and {moves}{ending}\n  commitment {}\n",
                    path.display(),
                    audit.header.setup.seed.commitment(),
                ));
            }
            Err(error) => {
                crate::cli::report(&error);
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

/// Says so if a log's last line was skipped.
pub fn report_torn(audit: &Audit) {
    if let Some(line) = audit.torn {
        output::note(format!("warning: the last line, {line}, is torn and was skipped"));
    }
}
