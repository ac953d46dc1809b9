//! `referee class-copy`: the copy of an assignment to hand out.

use std::path::PathBuf;
use std::process::ExitCode;

use protocol::text::printable;

use super::{CommandResult, clap_command, settings_file};
use crate::common::words::list;
use crate::grade::class_copy::ClassCopy;
use crate::terminal::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Your own copy, which is not changed
    #[arg(value_name = "ASSIGNMENT.toml")]
    assignment: PathBuf,
    /// The folder to hand out. It must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> CommandResult {
    let cli = clap_command();
    let grade = cli.find_subcommand("grade").cloned().unwrap_or_default();
    let settings = settings_file::read(&args.assignment, &cli, "grade")?;
    let copy = ClassCopy::of(&args.assignment, &settings, &grade)?;
    copy.write(&args.out)?;
    let written = format!("{} has {}", args.out.display(), list(&copy.names()));
    for line in [&written].into_iter().chain(&copy.notes) {
        output::note(printable(line));
    }
    Ok(ExitCode::SUCCESS)
}
