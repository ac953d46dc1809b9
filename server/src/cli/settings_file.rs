//! Parsing a command line together with the settings file that it names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use player_agent::PlayerSpec;
use player_agent::sandbox::AllowedPath;

use super::{assignment, ladder};
use crate::grade::opponent::Opponent;
use crate::settings::file::{self, Setting};
use crate::settings::{BadSetting, FileFolder, TwoFiles, holds, one_line, preset_names};

/// Parses `args`, with the keys of their settings file for the flags that they do not give.
pub fn parse(cli: Command, args: Vec<OsString>) -> anyhow::Result<ArgMatches> {
    let matches = parse_with_file(cli.clone(), args)?;
    if let Some((name, given)) = matches.subcommand()
        && matches!(given.try_contains_id("opponent"), Ok(false))
    {
        let mut flags = cli.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
        let needs_assignment = |arg: &&Arg| {
            arg.get_help_heading() == Some(assignment::HEADING)
                && given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        if let Some(flag) = flags.find(needs_assignment).and_then(Arg::get_long) {
            let fix = "name a file that has an [[opponent]], or leave it out";
            return Err(BadSetting(format!("--{flag} is for an assignment: {fix}")).into());
        }
    }
    if let Some(given) = matches.subcommand_matches("ladder")
        && let Some(id) = ladder::UNUSED
            .into_iter()
            .find(|id| given.value_source(id) == Some(ValueSource::CommandLine))
    {
        let flag = id.replace('_', "-");
        let why = "it launches strangers' programs, in the sandbox and on the clock";
        let problem = format!("--{flag} is not for a ladder, since {why}: leave it out");
        return Err(BadSetting(problem).into());
    }
    Ok(matches)
}

fn parse_with_file(cli: Command, mut args: Vec<OsString>) -> anyhow::Result<ArgMatches> {
    let matches = parse_arguments(&cli, &args)?;
    let Some((name, given)) = matches.subcommand() else { return Ok(matches) };
    let Some(path) = settings_file(name, given) else { return Ok(matches) };
    let mut settings = read(path, &cli, name)?;
    if name == "check" && !file::is_assignment(path) {
        // It refuses the file itself, which says more than a refusal of one key.
        return Ok(matches);
    }
    let is_given = |id: &str| given.value_source(id) == Some(ValueSource::CommandLine);
    // Each parameter is a setting of its own, and the later of two counts.
    let is_overridden = |setting: &mut Setting| is_given(&setting.id) && setting.id != "param";
    let overridden: Vec<_> = settings.extract_if(.., is_overridden).collect();

    // A flag has its values either from the file or from the command line, and never from both.
    let folder = FileFolder::of(path);
    let overrides_games = name != "grade" && is_given("games");
    let cli = cli.mut_subcommand(name, |command| {
        command.mut_args(|arg| match settings.iter().any(|setting| *arg.get_id() == setting.id) {
            true if holds::<Opponent>(&arg) => {
                with_opponents_from(folder.clone(), overrides_games, arg)
            }
            true => with_paths_from(folder.clone(), arg),
            false => arg,
        })
    });
    let command = cli.find_subcommand(name).cloned().unwrap_or_default();
    // A player that is overridden is not looked for, so it need not be found.
    let overridden = overridden.iter().filter(|setting| setting.id != "player");
    settings.iter().chain(overridden).try_for_each(|setting| setting.check(&command, path))?;

    let preset = format!("--preset={}", preset_names()[0]);
    let arguments = [preset].into_iter().chain(settings.into_iter().flat_map(|one| one.arguments));
    let after = args.iter().skip(1).position(|arg| arg == name).unwrap_or(0) + 2;
    args.splice(after..after, arguments.map(OsString::from));
    parse_arguments(&cli, &args)
}

/// The settings file that the command `name` is `given`, if any.
fn settings_file<'a>(name: &str, given: &'a ArgMatches) -> Option<&'a Path> {
    let base = given.try_get_one::<String>("base").ok()??;
    // `check` takes its player there, unless a second argument follows.
    let is_player =
        name == "check" && !(given.contains_id("program") && file::holds_settings(base.as_ref()));
    (!is_player && file::is_file_name(base)).then_some(Path::new(base))
}

/// The settings at `path` that the command `name` takes.
pub fn read(path: &Path, cli: &Command, name: &str) -> Result<Vec<Setting>, BadSetting> {
    let find = |name: &str| cli.find_subcommand(name).cloned().unwrap_or_default();
    let has = |command: &Command, id: &str| command.get_arguments().any(|arg| arg.get_id() == id);
    let is_assignment = file::is_assignment(path);
    let is_another_commands = name != "grade" && is_assignment;
    // The file may have been written for these other commands.
    let others: &[&str] = match name {
        _ if is_another_commands => &["grade"],
        "ladder" => &["run", "serve", "tournament"],
        _ => &[],
    };
    let (command, others) = (find(name), Vec::from_iter(others.iter().map(|other| find(other))));
    // One assignment serves the ladder and the grading. Only the ladder checks its own keys.
    let ladder_flags = cli.find_subcommand("ladder").into_iter().flat_map(Command::get_arguments);
    let for_its_ladder =
        ladder_flags.filter(|arg| is_assignment && ladder::OWN.contains(&arg.get_id().as_str()));
    let mut reader = command.clone();
    for arg in others.iter().flat_map(Command::get_arguments).chain(for_its_ladder) {
        if !has(&reader, arg.get_id().as_str()) && !arg.is_positional() {
            reader = reader.arg(arg);
        }
    }
    let mut settings = file::read(path, &reader)?;
    for setting in settings.iter().filter(|setting| !has(&command, &setting.id)) {
        let owner = others.iter().find(|other| has(other, &setting.id));
        owner.map(|owner| setting.check(owner, path)).transpose()?;
    }
    settings.retain(|Setting { id, .. }| {
        let is_for_another = is_another_commands && is_not_meant_for(id, name);
        has(&command, id) && !is_for_another && !(name == "ladder" && is_for_one_match(id))
    });
    Ok(settings)
}

/// Whether the key `id` describes the match that its file was written for, and not a ladder of it.
fn is_for_one_match(id: &str) -> bool {
    ladder::UNUSED.contains(&id) || ["player", "sandbox", "seed", "shard"].contains(&id)
}

/// Whether an assignment's key `id` is not meant for the command `name`, which has such a flag too.
fn is_not_meant_for(id: &str, name: &str) -> bool {
    match id {
        "out" | "shard" => true,
        // A match tells its seed to the players, and logs it. Only `check` does neither.
        "seed" => name != "check",
        "concurrency" => name != "tournament" && name != "ladder",
        _ => ladder::OWN.contains(&id) && name != "ladder",
    }
}

/// `arg`, for values that are written in a file in `folder`. Its type says whether they have paths.
fn with_paths_from(folder: FileFolder, arg: Arg) -> Arg {
    let path = PathBufValueParser::new();
    if holds::<PathBuf>(&arg) {
        let is_folder = arg.get_value_names().is_some_and(|names| names == ["DIR"]);
        let find = if is_folder { FileFolder::find } else { FileFolder::find_file };
        arg.value_parser(path.try_map(move |path| find(&folder, &path)))
    } else if holds::<AllowedPath>(&arg) {
        arg.value_parser(path.try_map(move |written| {
            Ok::<_, TwoFiles>(AllowedPath { found: folder.find(&written)?, written })
        }))
    } else if holds::<PlayerSpec>(&arg) {
        arg.value_parser(move |text: &str| {
            anyhow::Ok(folder.locate(PlayerSpec::from_text(text, folder.path())?)?)
        })
    } else {
        arg
    }
}

/// The same for the opponents, whose own `games` are dropped if `overrides_games`.
fn with_opponents_from(folder: FileFolder, overrides_games: bool, arg: Arg) -> Arg {
    arg.value_parser(move |text: &str| {
        let mut opponent: Opponent = text.parse()?;
        opponent.player = folder.locate(opponent.player)?;
        opponent.games = opponent.games.filter(|_| !overrides_games);
        anyhow::Ok(opponent)
    })
}

fn parse_arguments(cli: &Command, args: &[OsString]) -> anyhow::Result<ArgMatches> {
    use ErrorKind::*;
    cli.clone().try_get_matches_from(args).map_err(|error| match error.kind() {
        DisplayHelp | DisplayVersion | DisplayHelpOnMissingArgumentOrSubcommand => error.into(),
        UnknownArgument if is_a_players_file(cli, args, &error) => {
            BadSetting(format!("{}; if it is a player, put --player before it", one_line(&error)))
                .into()
        }
        _ => BadSetting(one_line(&error)).into(),
    })
}

/// Whether the argument that `error` did not expect is a file, in a command that has `--player`.
fn is_a_players_file(cli: &Command, args: &[OsString], error: &clap::Error) -> bool {
    let command = args.iter().skip(1).find_map(|argument| cli.find_subcommand(argument));
    let mut flags = command.into_iter().flat_map(Command::get_arguments);
    let argument = error.get(ContextKind::InvalidArg).map(ToString::to_string);
    flags.any(|flag| flag.get_long() == Some("player") && !flag.is_hide_set())
        && argument.is_some_and(|argument| Path::new(&argument).exists())
}
