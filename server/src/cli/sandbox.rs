//! What each command does about the sandbox, before its first launch and after its last.

use games::core::Rules;
use player_agent::PlayerSpec;
use player_agent::sandbox::{self, Sandbox, SandboxFlags};

use crate::competition::secrets;
pub use crate::competition::secrets::{Secret, settings_files};
use crate::settings::{LogTarget, Settings};
use crate::terminal::{ProgressBar, output};

/// The help of `--sandbox`, for a command that has a sandbox without it.
pub const STRICT_HELP: &str = "Hold your own programs to one core and to --memory too, as \
                               submissions are; they are confined without it";

/// As [`secrets::check_sandbox`], with its warnings on standard error.
pub fn check(
    sandbox: Option<&Sandbox>,
    rules: &Rules,
    players: &[PlayerSpec],
    secrets: &[Secret],
) -> anyhow::Result<()> {
    secrets::check_sandbox(sandbox, rules, players, secrets, &ProgressBar::default())
}

/// As [`check`], for one match, whose log is a secret too.
pub fn check_match(settings: &Settings, mut secrets: Vec<Secret>) -> anyhow::Result<()> {
    if let LogTarget::File(path) | LogTarget::Folder { folder: path, .. } = &settings.log {
        secrets.insert(0, ("the log", path.clone()));
    }
    check(settings.sandbox.as_ref(), &settings.setup.rules, &settings.players, &secrets)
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

/// As [`use_by_default`], but with the limits that grading has.
pub fn use_as_in_grading(flags: &mut SandboxFlags, has_programs: bool) {
    use_by_default(flags, has_programs);
    flags.sandbox |= std::mem::take(&mut flags.by_default);
}

/// Tells the user how to find out whether the sandbox is why a program failed.
pub fn advise() {
    output::note(
        "programs ran in the sandbox: to see if that is why one failed, try `referee check PLAYER` \
         with and without --no-sandbox; there a program has only its own folder, and what \
         --allow-read adds",
    );
}
