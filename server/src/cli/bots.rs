//! What each command does about `bot:` players, before its first launch.

use std::process::ExitCode;

use anyhow::anyhow;
use player_agent::sandbox::SandboxFlags;
use player_agent::{AgentArgs, Kind, PlayerSpec};
use protocol::text::printable;
use rayon::prelude::*;

use super::{CommandResult, sandbox};
use crate::bot::BotError;
use crate::bot::builder::{BuildFlags, Builder};
use crate::bot::submissions::Class;
use crate::process::cores;
use crate::settings::BadSetting;
use crate::terminal::output;

/// Turns each bot among `players` into its program. One that cannot be built is an error.
pub fn build(players: &mut [PlayerSpec], flags: &SandboxFlags) -> anyhow::Result<()> {
    for player in players {
        let Kind::Bot(path) = &player.kind else { continue };
        let sandbox = sandbox::for_builds(flags)?;
        let builder = Builder::new(None, sandbox.as_ref(), &BuildFlags::default());
        player.kind = build_or_fail(&builder, path)?;
    }
    Ok(())
}

/// The program at `path`, for a command that cannot go on without it.
pub fn build_or_fail(builder: &Builder, path: &str) -> anyhow::Result<Kind> {
    check_exists(path)?;
    builder.build_path(path).map_err(|error| failure(path, &error))
}

pub fn check_exists(path: &str) -> Result<(), BadSetting> {
    let fix = "give bot: a source file, a folder or a zip";
    let facts = std::fs::metadata(path);
    facts.map(drop).map_err(|error| BadSetting(format!("cannot find {path:?} ({error}): {fix}")))
}

/// Shows what the build of the bot `name` printed, and gives the error to end with.
pub fn failure(name: &str, error: &BotError) -> anyhow::Error {
    if !error.output().is_empty() {
        output::note(error.output().trim_end());
    }
    match error {
        BotError::Build { failure, .. } => anyhow!("{name}: the build {failure}"),
        _ if error.is_the_authors() => BadSetting(format!("{name}: {error}")).into(),
        _ => anyhow!("{name}: {error}"),
    }
}

/// Does `work` for each of `items`, on as many threads as there would be `tables`.
pub fn side_by_side<T: Sync, R: Send>(
    items: &[T],
    tables: Option<u64>,
    work: impl Fn(&T) -> R + Sync,
) -> anyhow::Result<Vec<R>> {
    let threads = tables.map_or_else(cores::available, |tables| tables as usize);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    Ok(pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()))
}

/// Says what in a class's download was passed over.
pub fn note_strays(class: &Class) {
    for name in &class.strays {
        let name = printable(name);
        output::note(format!("warning: {name} climbs out of the zip, and is passed over"));
    }
}

/// `referee agent`, which unlike `player-agent` can build a bot first.
pub fn agent(mut args: AgentArgs) -> CommandResult {
    let (player, sandbox) = args.player_and_sandbox();
    build(std::slice::from_mut(player), sandbox)?;
    Ok(player_agent::run(args))
}

/// The hidden command that runs one build, for the referee that started it.
pub fn run_job(job: &str) -> CommandResult {
    output::print_json(&player_agent::build::run(&serde_json::from_str(job)?)?);
    Ok(ExitCode::SUCCESS)
}
