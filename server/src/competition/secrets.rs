//! What no player may read, and whether the sandbox keeps it from them.

use std::path::{Path, PathBuf};

use games::core::Rules;
use player_agent::sandbox::{self, Sandbox, SandboxFlags};
use player_agent::{PlayerSpec, PythonRole};
use protocol::text::printable;

use super::progress::Progress;
use crate::bot::{function_bot_in, rehearse};
use crate::settings::{BadSetting, GameFlags, file};

/// A file or a folder that no player may read, and what to call it.
pub type Secret = (&'static str, PathBuf);

/// Fails if the system cannot confine `players`, or if the function bots among them could not run
/// the `rules` there. Warns if one of them could read another's files, or one of the `secrets`.
pub fn check_sandbox(
    sandbox: Option<&Sandbox>,
    rules: &Rules,
    players: &[PlayerSpec],
    secrets: &[Secret],
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let Some(sandbox) = sandbox else { return Ok(()) };
    if players.iter().any(|player| player.kind.is_outside()) {
        sandbox::check_system()?;
    }
    let kinds = players.iter().map(|player| &player.kind);
    let function_bots =
        kinds.filter(|kind| kind.python_role(true) == Some(PythonRole::FunctionBot));
    let strictest = function_bots.max_by_key(|kind| kind.is_handed_in());
    if let Some(kind) = strictest.filter(|_| rules.hosted().is_some()) {
        rehearse(rules, &sandbox.for_player(kind))?;
    }
    let exposures = sandbox::exposures(sandbox, players, secrets);
    // Each folder gets one warning. A warning for every pair of players would fill the screen.
    let mut warned = Vec::new();
    for exposure in exposures {
        if !warned.contains(&exposure.within) {
            progress.note(format!("warning: {}", printable(&exposure.to_string())));
            warned.push(exposure.within);
        }
    }
    Ok(())
}

/// As [`check_sandbox`], for students who have yet to upload. It is an error if
/// their bots could read the folder `out`, which has everybody's key and code.
pub fn check_sandbox_for_class(
    sandbox: Option<&Sandbox>,
    rules: &Rules,
    out: &Path,
    secrets: &[Secret],
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let student =
        [PlayerSpec::new(Some("a student's bot".into()), function_bot_in(folder.path(), true)?)];
    let own = [("every student's key and code", out.to_owned())];
    let mut exposures = sandbox.into_iter().flat_map(|it| sandbox::exposures(it, &student, &own));
    if let Some(exposure) = exposures.find(|exposure| exposure.secret == own[0].0) {
        let (secret, within) = (exposure.secret, exposure.within.display());
        let problem =
            format!("a bot may read {within}, and so {secret}: choose an --out outside it");
        return Err(BadSetting(problem).into());
    }
    check_sandbox(sandbox, rules, &student, secrets, progress)
}

/// The sandbox that bots are built in, if any. Fails if this system cannot confine them.
pub fn sandbox_for_builds(flags: &SandboxFlags) -> anyhow::Result<Option<Sandbox>> {
    let sandbox = flags.resolve().map_err(BadSetting::new)?;
    if sandbox.is_some() {
        sandbox::check_system()?;
    }
    Ok(sandbox)
}

/// For other people's programs: fails if this system has no sandbox.
pub fn require_sandbox() -> anyhow::Result<()> {
    sandbox::check_system().map_err(|why| {
        let why = anyhow::Error::from(why);
        anyhow::anyhow!("{why:#}; or, in a machine that you can throw away, give --no-sandbox")
    })
}

/// The files that a match is set up from. They may hold the seed, and the openings.
pub fn settings_files(game: &GameFlags) -> Vec<Secret> {
    let name = game.base.as_ref().filter(|base| file::is_file_name(base));
    let book = game.book.clone().map(|book| ("the book", book));
    name.map(|name| ("the settings file", name.into())).into_iter().chain(book).collect()
}
