//! Building the outside programs of a single match, and the commands that build or run one bot.

use std::process::ExitCode;

use player_agent::sandbox::SandboxFlags;
use player_agent::{AgentArgs, Kind, PlayerSpec, PythonPaths, PythonRole};

use super::CommandResult;
use crate::bot::builder::{BuildFlags, Builder};
use crate::bot::own_files::Surroundings;
use crate::competition::build::{check_exists, label, report_failure, snapshot};
use crate::competition::secrets::{Secret, sandbox_for_builds};
use crate::process::python;
use crate::rules;
use crate::settings::BadSetting;
use crate::terminal::{ProgressBar, output};

/// Turns each bot among `players` into its program. One that cannot be built is an error.
///
/// In the sandbox, every program plays from a snapshot of its own files, which has none of the
/// `secrets` and nothing of the other players.
pub fn build<'a>(
    players: impl IntoIterator<Item = &'a mut PlayerSpec>,
    flags: &SandboxFlags,
    limits: &BuildFlags,
    secrets: &[Secret],
) -> anyhow::Result<()> {
    let mut players: Vec<&mut PlayerSpec> = players.into_iter().collect();
    let given: Vec<PlayerSpec> = players.iter().map(|player| (**player).clone()).collect();
    if !players.iter().any(|player| player.kind.is_outside()) {
        return Ok(());
    }
    let sandbox = sandbox_for_builds(flags)?;
    let builder = Builder::new(None, sandbox.as_ref(), limits);
    let surroundings = sandbox.as_ref().map(|one| Surroundings::new(&given, secrets, Some(one)));
    for player in players.iter_mut().filter(|player| player.kind.is_outside()) {
        let built = match (player.located(), &surroundings) {
            (Kind::Bot(path), None) => {
                check_exists(&path).map(|()| builder.build_in_place(&path))?
            }
            (command, None) => Ok(command),
            (_, Some(surroundings)) => snapshot(&builder, player, surroundings)?.built,
        };
        let failed = |error| report_failure(&label(&player.kind), &error, &ProgressBar::default());
        player.kind = built.map_err(failed)?.known_as(&player.kind);
    }
    Ok(())
}

/// `referee agent`, which unlike `player-agent` can build a bot first, and has `python/`.
pub fn agent(mut args: AgentArgs) -> CommandResult {
    let argument = args.python.rules.clone();
    if let Some((player, sandbox)) = args.player_to_build() {
        build([&mut *player], sandbox, &BuildFlags::default(), &[])?;
        if let Some(role) = player.kind.python_role(argument.is_some()) {
            let is_confined = sandbox.sandbox && role == PythonRole::FunctionBot;
            args.python = python_paths(role, argument.as_deref(), is_confined)?;
        }
    }
    Ok(player_agent::run(args))
}

/// The paths for a player in Python that is started by hand, with `argument` as its `--rules`.
pub fn python_paths(
    role: PythonRole,
    argument: Option<&str>,
    is_confined: bool,
) -> anyhow::Result<PythonPaths> {
    // The sandbox opens a snapshot to it, and only running the rules tells which files are theirs.
    if let Some(argument) = argument.filter(|_| is_confined) {
        let loaded = rules::load(argument, &Default::default()).map_err(BadSetting::from)?;
        return Ok(python::paths(role, Some(&loaded))?);
    }
    let rules = argument.map(rules::source_of).transpose().map_err(BadSetting::from)?;
    Ok(PythonPaths { rules, ..python::paths(role, None)? })
}

/// The hidden command that runs one build, for the referee that started it.
pub fn run_job(job: &str) -> CommandResult {
    output::print_json(&player_agent::build::run(&serde_json::from_str(job)?)?);
    Ok(ExitCode::SUCCESS)
}
