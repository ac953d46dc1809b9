//! What each command does about the sandbox, before its first launch and after its last.

use std::path::PathBuf;

use player_agent::PlayerSpec;
use player_agent::sandbox::{self, Sandbox, SandboxFlags};
use protocol::text::printable;

use crate::settings::{BadSetting, GameFlags, LogTarget, Settings, file};
use crate::terminal::output;

/// The help of `--sandbox`, for a command that has a sandbox without it.
pub const STRICT_HELP: &str = "Hold your own programs to one core and to --memory too, as \
                               submissions are; they are confined without it";

/// A file or a folder that no player may read, and what to call it.
pub type Secret = (&'static str, PathBuf);

/// Fails if the system cannot confine `players`. Warns if one of them could read another's files,
/// or one of the `secrets`.
pub fn check(
    sandbox: Option<&Sandbox>,
    players: &[PlayerSpec],
    secrets: &[Secret],
) -> anyhow::Result<()> {
    let Some(sandbox) = sandbox else { return Ok(()) };
    if players.iter().any(|player| player.kind.is_outside()) {
        sandbox::check_system()?;
    }
    let exposures = sandbox::exposures(sandbox, players, secrets);
    // Each folder gets one warning. A warning for every pair of players would fill the screen.
    let mut warned = Vec::new();
    for exposure in exposures {
        if !warned.contains(&exposure.within) {
            output::note(format!("warning: {}", printable(&exposure.to_string())));
            warned.push(exposure.within);
        }
    }
    Ok(())
}

/// As [`check`], for one match, whose log is a secret too.
pub fn check_match(settings: &Settings, mut secrets: Vec<Secret>) -> anyhow::Result<()> {
    if let LogTarget::File(path) | LogTarget::Folder { folder: path, .. } = &settings.log {
        secrets.insert(0, ("the log", path.clone()));
    }
    check(settings.sandbox.as_ref(), &settings.players, &secrets)
}

/// The sandbox that bots are built in, if any. Fails if this system cannot confine them.
pub fn for_builds(flags: &SandboxFlags) -> anyhow::Result<Option<Sandbox>> {
    let sandbox = flags.resolve().map_err(BadSetting::new)?;
    if sandbox.is_some() {
        sandbox::check_system()?;
    }
    Ok(sandbox)
}

/// For other people's programs: fails if this system has no sandbox.
pub fn check_for_strangers() -> anyhow::Result<()> {
    sandbox::check_system().map_err(|why| {
        let why = anyhow::Error::from(why);
        anyhow::anyhow!("{why:#}; or, in a machine that you can throw away, give --no-sandbox")
    })
}

/// Turns the sandbox on for the user's own programs, if no flag decides it and the system has
/// one.
pub fn use_by_default(flags: &mut SandboxFlags, has_programs: bool) {
    if flags.sandbox || flags.no_sandbox {
        return;
    }
    flags.by_default = has_programs || flags.memory.is_some() || !flags.allow_read.is_empty();
    if let Some(Err(why)) = has_programs.then(sandbox::check_system) {
        let why = anyhow::Error::from(why);
        output::note(format!("your programs run unconfined, as you, since {why:#}"));
        *flags = SandboxFlags { no_sandbox: true, ..SandboxFlags::default() };
    }
}

/// The files that a match is set up from. They may hold the seed, and the openings.
pub fn settings_files(game: &GameFlags) -> Vec<Secret> {
    let name = game.base.as_ref().filter(|base| file::is_file_name(base));
    let book = game.book.clone().map(|book| ("the book", book));
    name.map(|name| ("the settings file", name.into())).into_iter().chain(book).collect()
}

/// Tells the user how to find out whether the sandbox is why a program failed.
pub fn advise() {
    output::note(
        "programs ran in the sandbox: to see if that is why one failed, try `referee check PLAYER` \
         with and without --no-sandbox; there a program has only its own folder, and what \
         --allow-read adds",
    );
}
