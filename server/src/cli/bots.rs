//! What each command does about the programs among its players, before its first launch.

use std::process::ExitCode;

use anyhow::anyhow;
use player_agent::sandbox::{Sandbox, SandboxFlags};
use player_agent::{AgentArgs, Kind, PlayerSpec};
use protocol::text::printable;
use rayon::prelude::*;

use super::CommandResult;
use super::sandbox::{self, Secret};
use crate::bot::BotError;
use crate::bot::builder::{BuildFlags, Builder};
use crate::bot::own_files::{OwnFiles, Surroundings};
use crate::bot::submissions::Class;
use crate::competition::store::programs::Program;
use crate::process::cores;
use crate::settings::BadSetting;
use crate::terminal::output;

/// Turns each bot among `players` into its program. One that cannot be built is an error.
///
/// In the sandbox, every program plays from a snapshot of its own files, which has none of the
/// `secrets` and nothing of the other players.
pub fn build(
    players: &mut [PlayerSpec],
    flags: &SandboxFlags,
    secrets: &[Secret],
) -> anyhow::Result<()> {
    if !players.iter().any(|player| player.kind.is_outside()) {
        return Ok(());
    }
    let sandbox = sandbox::for_builds(flags)?;
    let builder = Builder::new(None, sandbox.as_ref(), &BuildFlags::default());
    let surroundings =
        sandbox.as_ref().map(|sandbox| surroundings(players.iter(), secrets, Some(sandbox)));
    for player in players.iter_mut().filter(|player| player.kind.is_outside()) {
        let built = match (&player.kind, &surroundings) {
            (Kind::Bot(path), None) => check_exists(path).map(|()| builder.build_in_place(path))?,
            (_, None) => continue,
            (_, Some(surroundings)) => snapshot(&builder, player, surroundings)?.built,
        };
        player.kind = built.map_err(|error| failure(&called(&player.kind), &error))?;
    }
    Ok(())
}

/// What is not the own of any one of `players`.
pub fn surroundings<'a>(
    players: impl Iterator<Item = &'a PlayerSpec>,
    secrets: &'a [Secret],
    sandbox: Option<&Sandbox>,
) -> Surroundings {
    let secrets = secrets.iter().map(|(_, path)| path);
    Surroundings::new(players.map(|player| &player.kind), secrets, sandbox)
}

/// The user's own `player`, in a snapshot. It is an error if its files cannot be told.
pub fn snapshot(
    builder: &Builder,
    player: &PlayerSpec,
    surroundings: &Surroundings,
) -> anyhow::Result<Program> {
    if let Kind::Bot(path) = &player.kind {
        check_exists(path)?;
    }
    let refuse = |error| failure(player.name.as_ref().unwrap_or(&called(&player.kind)), &error);
    let own = OwnFiles::of(&player.kind, surroundings).map_err(refuse)?;
    match builder.build_snapshot(&player.kind, &own) {
        Err(error @ BotError::RunsOurProgram(_)) => Err(refuse(error)),
        built => Ok(Program { own_files: Some(own), built }),
    }
}

/// What to call a player with no name in an error.
pub fn called(kind: &Kind) -> String {
    if let Kind::Bot(path) = kind { path.clone() } else { kind.label() }
}

fn check_exists(path: &str) -> Result<(), BadSetting> {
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
    if let Some((player, sandbox)) = args.player_to_build() {
        build(std::slice::from_mut(player), sandbox, &[])?;
    }
    Ok(player_agent::run(args))
}

/// The hidden command that runs one build, for the referee that started it.
pub fn run_job(job: &str) -> CommandResult {
    output::print_json(&player_agent::build::run(&serde_json::from_str(job)?)?);
    Ok(ExitCode::SUCCESS)
}
