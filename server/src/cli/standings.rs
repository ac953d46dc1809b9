//! `referee standings`: the results in one or more folders, verified and merged.

use std::path::PathBuf;
use std::process::ExitCode;

use super::CommandResult;
use super::form::FormFlags;
use crate::common::output_files::REPORT;
use crate::common::words::count;
use crate::competition::stats::standings::Standings;
use crate::competition::store::merge;
use crate::terminal::output;
use crate::web::publish;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The --out folders of a tournament, or of its shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Write standings.csv, standings.json and report.html in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    form: FormFlags,
}

pub fn run(args: Args) -> CommandResult {
    let results = merge::merge(&args.folders)?;
    let standings = Standings::of(&results);
    args.form.print(&standings);
    standings.warnings.iter().for_each(|warning| output::note(format!("warning: {warning}")));
    if let Some(out) = &args.out {
        publish(out, &standings, &results)?;
        output::note(format!("the report is {}", out.join(REPORT).display()));
    }
    let left = count(standings.planned - standings.games, "game");
    if let Some(missing) = merge::missing_shards(&args.folders, &results) {
        anyhow::bail!(
            "{missing}, so these standings lack {left}; play those shards, or name their folders"
        );
    }
    if !standings.complete {
        output::note(format!("warning: the tournament is not over: it has {left} left"));
    }
    Ok(ExitCode::SUCCESS)
}
