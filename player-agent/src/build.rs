//! Running a bot's build, in a process of its own.
//!
//! It is supervised as a player's program is: nothing that it starts outlives it, and the sandbox's
//! limits are measured on every descendant of this process.

use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, Serializer};

use crate::resources::spawn_thread;
use crate::sandbox::{Breach, Confinement, Sandbox};
use crate::{CommandLine, family, lifeline};

/// A compiler's first error is the one to read, so it is the start of its output that is kept.
const KEPT_BYTES: u64 = 16 << 10;

/// How long to wait for the rest of the output after the build has ended.
const SETTLE: Duration = Duration::from_secs(2);

/// The failure of a build that ended by itself, within its limits.
pub const FAILED: &str = "failed";

/// A command that builds a bot.
#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    /// The program, then its arguments.
    pub argv: Vec<String>,
    /// Where it runs. In the sandbox, that is all that it may write in.
    pub folder: String,
    /// Its temporary folder, which is inside `folder`.
    pub temporary: PathBuf,
    /// How long it may take.
    pub time: Duration,
    /// The sandbox that it runs in, if any.
    #[serde(serialize_with = "with_paths_as_found")]
    pub sandbox: Option<Sandbox>,
}

/// Unlike a log, the process that runs a job must find what the sandbox allows.
fn with_paths_as_found<S: Serializer>(sandbox: &Option<Sandbox>, to: S) -> Result<S::Ok, S::Error> {
    let as_found = |sandbox: &Sandbox| Sandbox {
        allow_read: sandbox.allowed_paths().into_iter().map(Into::into).collect(),
        ..sandbox.clone()
    };
    sandbox.as_ref().map(as_found).serialize(to)
}

/// How a build ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// What went wrong, to follow "the build".
    pub failure: Option<String>,
    /// The start of what it printed.
    pub output: String,
}

/// Runs `job`. This takes over the process, which exits when its standard input closes. An error is
/// the machine's fault, and never the bot's.
pub fn run(job: &Job) -> Result<Outcome> {
    lifeline::watch()?;
    #[cfg(unix)]
    let _signals = crate::signals::SignalWatch::start(true)?;
    let (program, arguments) = job.argv.split_first().context("the build has no command")?;
    let (mut printed, write_end) = io::pipe()?;
    let mut process = Command::new(program);
    process.args(arguments).current_dir(&job.folder);
    process.stdin(Stdio::null()).stdout(write_end.try_clone()?).stderr(write_end);
    let command = CommandLine::in_folder(&job.argv, &job.folder);
    let confine = |sandbox| Confinement::for_build(sandbox, &command, &job.temporary);
    let mut confinement = job.sandbox.as_ref().map(confine).transpose()?;
    if let Some(confinement) = &mut confinement {
        confinement.apply_to(&mut process);
    }
    let mut child = match family::spawn(process, false, ()) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
            let failure = Some(format!("cannot start {program:?}: {error}"));
            return Ok(Outcome { failure, output: String::new() });
        }
        started => started.with_context(|| format!("cannot start {program:?}"))?,
    };
    let final_check = confinement.map(|confinement| confinement.watch(child.id())).transpose()?;

    let ((output_sender, output), (exit_sender, exit)) = (channel(), channel());
    spawn_thread(move || {
        let mut kept = Vec::new();
        let _ = (&mut printed).take(KEPT_BYTES).read_to_end(&mut kept);
        let _ = output_sender.send(kept);
        io::copy(&mut printed, &mut io::sink())
    })?;
    spawn_thread(move || exit_sender.send(child.wait()))?;
    let status = exit.recv_timeout(job.time).ok().transpose();
    let breach = final_check.and_then(|get| get());
    family::kill();
    let failure = match (breach, status?) {
        (Some(Breach::Memory(megabytes)), _) => {
            Some(format!("used more than its limit of {megabytes} MB (see --build-memory)"))
        }
        (Some(breach), _) => Some(breach.to_string()),
        (None, None) => {
            let seconds = job.time.as_secs_f64();
            Some(format!("took more than its limit of {seconds} s (see --build-time)"))
        }
        (None, Some(status)) => (!status.success()).then(|| FAILED.into()),
    };
    let output = String::from_utf8_lossy(&output.recv_timeout(SETTLE).unwrap_or_default()).into();
    Ok(Outcome { failure, output })
}
