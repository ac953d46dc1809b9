//! What each command does about `--sandbox`, before its first launch and after its last.

use std::path::{Path, PathBuf};

use player_agent::PlayerSpec;
use player_agent::sandbox::{self, Sandbox, SandboxFlags};
use protocol::text::printable;

use crate::common::words::count;
use crate::settings::{BadSetting, GameFlags, LogTarget, Settings, file};
use crate::terminal::output;

/// A file or a folder that no player may read, and what to call it.
pub type Secret = (&'static str, PathBuf);

/// Refuses to go on if the system cannot confine `players`, or if one's `dir=` holds another or one
/// of the `secrets`. Any other way to read those gets a warning.
pub fn check(
    sandbox: Option<&Sandbox>,
    players: &[PlayerSpec],
    secrets: &[Secret],
) -> anyhow::Result<()> {
    let Some(sandbox) = sandbox else { return Ok(()) };
    sandbox::check_system(players.iter().map(|player| &player.kind))?;
    let exposures = sandbox::exposures(sandbox, players, secrets);
    if let Some(exposure) = exposures.iter().find(|exposure| exposure.is_its_folder) {
        return Err(BadSetting::new(exposure).into());
    }
    // A folder that all may read exposes each to each, which would fill the screen.
    let mut warned = Vec::new();
    for exposure in exposures {
        if !warned.contains(&exposure.within) {
            output::note(format!("warning: {}", printable(&exposure.to_string())));
            warned.push(exposure.within);
        }
    }
    note_missing_folders(players);
    Ok(())
}

/// An engine that cannot read its weights may play on without them, badly and with no error.
fn note_missing_folders(players: &[PlayerSpec]) {
    let mut with_none = players.iter().filter(|player| player.kind.lacks_folder());
    let Some(first) = with_none.next() else { return };
    let name = printable(&first.name.clone().unwrap_or_else(|| first.kind.label()));
    let others = match with_none.count() {
        0 => String::new(),
        more => format!(" and {}", count(more as u64, "other player")),
    };
    output::note(format!(
        "no dir= for {name}{others}: in the sandbox such a program reads only the files that its \
         command names, so if it opens others, give it a folder of its own"
    ));
}

/// As [`check`], for one match, whose log is a secret too.
pub fn check_match(settings: &Settings, mut secrets: Vec<Secret>) -> anyhow::Result<()> {
    if let LogTarget::File(path) | LogTarget::Folder { folder: path, .. } = &settings.log {
        secrets.insert(0, ("the log", path.clone()));
    }
    check(settings.sandbox.as_ref(), &settings.players, &secrets)
}

/// The sandbox that bots are built in, if any. Refuses to go on if this system cannot confine them.
pub fn for_builds(flags: &SandboxFlags) -> anyhow::Result<Option<Sandbox>> {
    let sandbox = flags.resolve().map_err(BadSetting::new)?;
    if sandbox.is_some() {
        sandbox::check_system([])?;
    }
    Ok(sandbox)
}

/// For a command whose sandbox is on by default: refuses to go on if this system has none.
pub fn check_default() -> anyhow::Result<()> {
    let program: PlayerSpec = "cmd:any".parse()?;
    sandbox::check_system([&program.kind]).map_err(|why| {
        let why = anyhow::Error::from(why);
        anyhow::anyhow!("{why:#}; or, in a machine that you can throw away, give --no-sandbox")
    })
}

/// What a student's bot must not read, if the class handed in `submissions`.
pub fn of_a_class(submissions: &Path) -> Vec<Secret> {
    let referee = std::env::current_exe().ok();
    let referee =
        referee.map(|path| ("the referee, whose alphabeta it could run as its own", path));
    [("the submissions", submissions.into())].into_iter().chain(referee).collect()
}

/// The settings file, if there is one. It may hold the seed.
pub fn settings_file(game: &GameFlags) -> Option<Secret> {
    let name = game.base.as_ref().filter(|base| file::is_file_name(base))?;
    Some(("the settings file", name.into()))
}

/// Says how to find out whether the sandbox is why a program failed.
pub fn advise() {
    output::note(
        "programs ran in the sandbox: to see if that is why one failed, try `referee check PLAYER` \
         with and without --sandbox, and look for \"denied\" or \"not permitted\" in what it prints; \
         dir= or --allow-read lets it read a folder, and it may write only in $REFEREE_SCRATCH",
    );
}
