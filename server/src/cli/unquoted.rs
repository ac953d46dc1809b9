//! Noticing `--player cmd:python3 player.py`: a player's command that lacks its quotes.
//!
//! The shell has split it, and its arguments are then mistaken for a preset, a file or flags. This
//! is looked for only once something has failed, so no command that works is refused.

use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

use clap::Command;
use player_agent::{Kind, PlayerSpec};

use crate::common::words::suggestion;
use crate::settings::file::{self, OtherFile};
use crate::settings::{BadSetting, find_preset, preset_names};

/// The error for `args`, with the command as it should be typed, if a player in it lacks quotes.
pub fn find(args: &[OsString], cli: &Command) -> Option<BadSetting> {
    let typed: Vec<String> = args.iter().skip(1).map(|arg| arg.to_string_lossy().into()).collect();
    let command = typed.iter().find_map(|argument| cli.find_subcommand(argument))?;
    // In `--player cmd:python3 bot.py match.toml`, the last argument may be ours or the player's.
    let sparing = with_players_joined(&typed, command, is_for_the_referee);
    let greedy = with_players_joined(&typed, command, |_| false);
    let is_valid = |arguments: &[String]| {
        let program = "referee".to_owned();
        cli.clone().try_get_matches_from([&program].into_iter().chain(arguments)).is_ok()
    };
    let arguments = if !is_valid(&sparing) && is_valid(&greedy) { greedy } else { sparing };
    let first_joined = arguments.iter().zip(&typed).position(|(now, before)| now != before)?;
    let cause = match &typed[first_joined + 1] {
        flag if flag.starts_with("--") => {
            format!("{flag} is no flag of the referee; if it is the player's, that command")
        }
        _ => "a player's command has arguments, so it".into(),
    };
    let line: Vec<String> = arguments.iter().map(|argument| quoted(argument)).collect();
    Some(BadSetting(format!("{cause} needs quotes: referee {}", line.join(" "))))
}

/// `typed`, with each player's command joined into one argument. A last argument that `is_ours` is
/// left out.
fn with_players_joined(
    typed: &[String],
    command: &Command,
    is_ours: impl Fn(&str) -> bool,
) -> Vec<String> {
    let mut arguments = typed.to_vec();
    for at in (1..typed.len()).rev() {
        let (flag, first) = match typed[at].strip_prefix("--player=") {
            Some(first) => ("--player=", first),
            None if typed[at - 1] == "--player" || command.get_name() == "check" => {
                ("", &*typed[at])
            }
            None => continue,
        };
        let mut rest = arguments_up_to_a_flag(&arguments, at + 1, command);
        while !rest.is_empty() && is_ours(&arguments[rest.end - 1]) {
            rest.end -= 1;
        }
        // A second player lacks its --player, and a command with a space has had its quotes.
        let is_split = !rest.is_empty()
            && !is_a_kind_of_player(&arguments[rest.start])
            && first.split_once(':').is_some_and(|(_, program)| !program.contains(' '));
        if is_split
            && let Ok(player) = PlayerSpec::from_arguments(
                &[&[first.to_owned()], &arguments[rest.clone()]].concat(),
                None,
            )
        {
            arguments.splice(at..rest.end, [format!("{flag}{player}")]);
        }
    }
    arguments
}

/// A bare path is a player too, but after a program it is far likelier to be its script.
fn is_a_kind_of_player(argument: &str) -> bool {
    argument.parse::<PlayerSpec>().is_ok_and(|player| !matches!(player.kind, Kind::Bot(_)))
}

/// The arguments from `start` up to the next of the command's own long flags.
fn arguments_up_to_a_flag(arguments: &[String], start: usize, command: &Command) -> Range<usize> {
    let flags = || command.get_arguments().filter_map(clap::Arg::get_long).chain(["verbose"]);
    let is_our_flag = |at: &usize| {
        let Some(flag) = arguments[*at].strip_prefix("--") else { return false };
        let name = flag.split('=').next().unwrap_or_default();
        // Where one of our flags is expected, an argument that is nearly one is probably a typo.
        let could_be_ours = *at == start || is_for_the_referee(&arguments[at - 1]);
        let is_typo = could_be_ours && !suggestion(name, flags()).is_empty();
        name.is_empty() || is_typo || flags().any(|known| known == name)
    };
    start..(start..arguments.len()).find(is_our_flag).unwrap_or(arguments.len())
}

/// Whether an argument is meant for the referee: `-v`, a preset, a settings file, a log or a
/// roster.
fn is_for_the_referee(argument: &str) -> bool {
    let path = Path::new(argument);
    let is_verbose =
        argument.starts_with("-v") && argument[1..].chars().all(|letter| letter == 'v');
    let is_nearly_a_preset = path.extension().is_none()
        && !path.exists()
        && !suggestion(argument, preset_names()).is_empty();
    // Only a plain file is opened: a pipe would keep us waiting.
    let other = path.is_file().then(|| OtherFile::recognise(path)).flatten();
    is_verbose
        || find_preset(Some(argument)).is_ok()
        || is_nearly_a_preset
        || file::holds_settings(path)
        || argument.ends_with(".jsonl")
        || matches!(other, Some(OtherFile::Log(_) | OtherFile::Roster(_)))
}

/// An argument as it must be typed. Double quotes come first, since Windows takes them too.
fn quoted(argument: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,+@".contains(c);
    if !argument.is_empty() && argument.chars().all(is_plain) {
        argument.to_owned()
    } else if argument.contains(['"', '$', '`', '\\', '!']) {
        shlex::try_quote(argument).map_or_else(|_| argument.to_owned(), String::from)
    } else {
        format!("\"{argument}\"")
    }
}
