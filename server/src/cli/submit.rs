//! `referee submit`: uploading a bot to a ladder, and waiting for its trial.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use protocol::text::printable;

use super::CommandResult;
use crate::bot::own_files::{DraftSubmission, Surroundings};
use crate::competition::build::{check_exists, report_failure};
use crate::competition::ladder::store::VersionState;
use crate::terminal::{ProgressBar, output};
use crate::web::client::{LadderClient, Trial};

/// How often the ladder is asked whether the trial is over.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Your bot: a source file, which goes with the files that it uses; or a folder or a zip
    #[arg(value_name = "BOT")]
    bot: PathBuf,
    /// Your own link to the ladder, in quotes
    // Not `REFEREE_LINK`, since bots in the sandbox get every variable that is named so.
    #[arg(long, value_name = "LINK", env = "LADDER_LINK", hide_env_values = true)]
    to: String,
    /// End as soon as it is uploaded, without waiting for its trial
    #[arg(long)]
    no_wait: bool,
}

pub fn run(args: Args) -> CommandResult {
    let (ladder, path) = (LadderClient::new(&args.to)?, args.bot.display().to_string());
    check_exists(&path)?;
    let failed = |error| report_failure(&path, &error, &ProgressBar::default());
    let draft =
        DraftSubmission::of(&args.bot, &Surroundings::new(&[], &[], None)).map_err(failed)?;
    let packed = draft.packed(&args.bot).map_err(failed)?;
    if packed.names.len() > 1 {
        output::note(printable(&format!("sending {}", packed.summary())));
    }
    let receipt = ladder.upload(&packed.file, &packed.bytes)?;
    let version = receipt.version;
    if !receipt.new && receipt.state == VersionState::Working {
        output::print(&format!(
            "that is version {version} again, which plays and keeps its rating\n"
        ));
        return Ok(ExitCode::SUCCESS);
    }
    output::print(&format!("uploaded as version {version}\n"));
    if args.no_wait {
        return Ok(ExitCode::SUCCESS);
    }
    output::note("it is being built and tried; that goes on if you press Ctrl-C");
    loop {
        let trial = ladder.trial(version).map_err(|error| {
            error.context(format!(
                "version {version} is uploaded, and your page will show its trial"
            ))
        })?;
        if trial.state != VersionState::Trying {
            return Ok(report(version, &trial));
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

fn report(version: u64, trial: &Trial) -> ExitCode {
    if trial.state == VersionState::Working {
        let plays =
            if trial.plays { "and plays from now on" } else { "but you have chosen another" };
        output::print(&format!(
            "version {version} has passed its trial, {plays}; your page has its rating\n"
        ));
        return ExitCode::SUCCESS;
    }
    let fault = trial.faults.first().cloned().unwrap_or_default();
    fault.output.lines().for_each(|line| output::note(printable(line)));
    let problem = printable(&fault.problem);
    output::note(format!(
        "version {version} has failed its trial, and replaces nothing. {problem}"
    ));
    ExitCode::FAILURE
}
