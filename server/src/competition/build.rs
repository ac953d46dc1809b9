//! Building the outside programs among the players, before the first one is launched.

use anyhow::anyhow;
use player_agent::sandbox::Sandbox;
use player_agent::{Kind, PlayerSpec};
use protocol::text::printable;
use rayon::prelude::*;

use super::progress::Progress;
use super::secrets::Secret;
use super::store::programs::{Program, Programs};
use crate::bot::BotError;
use crate::bot::builder::Builder;
use crate::bot::own_files::{OwnFiles, Surroundings};
use crate::bot::submissions::Class;
use crate::process::cores;
use crate::settings::BadSetting;

/// Builds the user's own `player` in a snapshot of its files. It is an error if we cannot tell
/// which files are its own.
pub fn snapshot(
    builder: &Builder,
    player: &PlayerSpec,
    surroundings: &Surroundings,
) -> anyhow::Result<Program> {
    let kind = player.located();
    if let Kind::Bot(path) = &kind {
        check_exists(path)?;
    }
    let refuse = |error| failure(player.name.as_ref().unwrap_or(&label(&player.kind)), &error);
    let own = OwnFiles::of(player, surroundings).map_err(refuse)?;
    match builder.build_snapshot(&kind, &own).map(|built| built.known_as(&player.kind)) {
        Err(error @ BotError::RunsOurProgram(_)) => Err(refuse(error)),
        built => Ok(Program { own_files: Some(own), built }),
    }
}

/// Gives each of the teacher's `players` that is a program a snapshot to play from.
pub fn opponents(
    players: Vec<&mut PlayerSpec>,
    builder: &Builder,
    sandbox: Option<&Sandbox>,
    secrets: &[Secret],
    progress: &dyn Progress,
) -> anyhow::Result<Programs> {
    // They are the teacher's own programs, so their files are found as for any of the user's own.
    let sandbox = sandbox.map(|sandbox| Sandbox { by_default: true, ..sandbox.clone() });
    let as_given: Vec<PlayerSpec> = players.iter().map(|player| (*player).clone()).collect();
    let surroundings = Surroundings::new(&as_given, secrets, sandbox.as_ref());
    let mut programs = Programs::new();
    for player in players.into_iter().filter(|player| player.kind.is_outside()) {
        let program = snapshot(builder, player, &surroundings)?;
        let failed = |error| report_failure(&label(&player.kind), &error, progress);
        let built = program.built.clone().map_err(failed)?;
        programs.insert(player.kind.to_string(), program);
        player.kind = built;
    }
    Ok(programs)
}

/// What an error calls a player that has no name.
pub fn label(kind: &Kind) -> String {
    if let Kind::Bot(path) = kind { path.clone() } else { kind.label() }
}

pub fn check_exists(path: &str) -> Result<(), BadSetting> {
    let fix = "give bot: a source file, a folder or a zip";
    let metadata = std::fs::metadata(path);
    metadata.map(drop).map_err(|error| BadSetting(format!("cannot find {path:?} ({error}): {fix}")))
}

/// Reports what the build of the bot `name` printed, and returns the error to exit with.
pub fn report_failure(name: &str, error: &BotError, progress: &dyn Progress) -> anyhow::Error {
    if !error.output().is_empty() {
        progress.note(error.output().trim_end().into());
    }
    failure(name, error)
}

fn failure(name: &str, error: &BotError) -> anyhow::Error {
    match error {
        BotError::Build { failure, .. } => anyhow!("{name}: the build {failure}"),
        _ if error.is_the_authors() => BadSetting(format!("{name}: {error}")).into(),
        _ => anyhow!("{name}: {error}"),
    }
}

/// Reports what kind of download `class` is, and each entry of it that was skipped.
pub fn report_download(class: &Class, progress: &dyn Progress) {
    class.notes.iter().for_each(|note| progress.note(printable(note)));
}

/// Does `work` for each of `items`, on as many threads as `--concurrency` allows.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    concurrency: Option<u64>,
    work: impl Fn(&T) -> R + Sync,
) -> anyhow::Result<Vec<R>> {
    let threads = concurrency.map_or_else(cores::available, |threads| threads as usize);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    Ok(pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()))
}
