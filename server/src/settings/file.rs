//! A TOML file of settings, read as the flags that it stands for.
//!
//! Turning keys into flags leaves one parser and one set of checks, and gives every command
//! that takes a preset a settings file for all of its flags.

mod other;

use std::path::Path;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command};
use player_agent::{PlayerSpec, SpecError};
use toml::Value;

pub use other::OtherFile;

use super::{BadSetting, FileFolder, TwoFiles, one_line};
use crate::common::text_file;
use crate::common::words;
use crate::rules;

/// One key of a file.
#[derive(Debug, PartialEq)]
pub struct Setting {
    /// The id of its flag in clap.
    pub id: String,
    /// The same setting as command-line arguments.
    pub arguments: Vec<String>,
}

impl Setting {
    /// Parses it by itself, so that an error can name the file at `path`.
    pub fn check(&self, command: &Command, path: &Path) -> Result<(), BadSetting> {
        let arguments = self.arguments.iter().map(String::as_str);
        match command
            .clone()
            .try_get_matches_from([command.get_name()].into_iter().chain(arguments))
        {
            Err(error) if error.kind() != ErrorKind::MissingRequiredArgument => {
                Err(BadSetting(one_line(&error)).in_file(path))
            }
            _ => Ok(()),
        }
    }

    /// The value of each of its arguments.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(|argument| Some(argument.split_once('=')?.1))
    }
}

/// What is wrong with one key. The text follows the key in a sentence.
#[derive(Debug, thiserror::Error)]
pub enum BadKey {
    /// Holds a way to find the right one.
    #[error("is not a setting{0}")]
    Unknown(String),
    #[error("must be true or false")]
    NotTrueOrFalse,
    #[error("cannot hold this {0}; give a number, or text in quotes")]
    WrongType(&'static str),
    #[error("is wrong: {0}")]
    Player(#[from] SpecError),
    #[error("is unclear: {0}")]
    Path(#[from] TwoFiles),
}

/// Whether the argument in a preset's place names a file.
pub fn is_file_name(argument: &str) -> bool {
    let is_preset = super::find_preset(Some(argument)).is_ok() || rules::is_named_by(argument);
    !is_preset && (argument.to_lowercase().ends_with(".toml") || Path::new(argument).is_file())
}

/// Reads the settings in `path` as flags of `command`.
pub fn read(path: &Path, command: &Command) -> Result<Vec<Setting>, BadSetting> {
    let text = text_file::read(path);
    let is_toml = text.as_ref().is_ok_and(|text| text.parse::<toml::Table>().is_ok());
    if !is_toml && let Some(other) = OtherFile::recognise(path) {
        return Err(BadSetting::new(other));
    }
    let text = text.map_err(BadSetting::new)?;
    parse(&text, command, &FileFolder::of(path)).map_err(|problem| problem.in_file(path))
}

/// Whether the file at `path` is an assignment: settings that have an `[[opponent]]`.
pub fn is_assignment(path: &Path) -> bool {
    let text = path.is_file().then(|| text_file::read(path).ok()).flatten();
    let table = text.and_then(|text| text.parse::<toml::Table>().ok());
    table.is_some_and(|table| table.keys().any(|key| flag_name(key) == "opponent"))
}

/// The flag that `key` stands for, however it is spelt.
pub fn flag_name(key: &str) -> String {
    key.trim().to_lowercase().replace('_', "-")
}

/// Whether the file at `path` is meant as settings, even if they are wrong.
pub fn holds_settings(path: &Path) -> bool {
    let is_toml = |text: String| text.parse::<toml::Table>().is_ok_and(|table| !table.is_empty());
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
        || (path.is_file() && text_file::read(path).is_ok_and(is_toml))
}

/// Reads any TOML file of ours.
pub fn parse_table(text: &str) -> Result<toml::Table, BadSetting> {
    text.parse().map_err(|error: toml::de::Error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
        let problem = error.message().trim().replace('\n', "; ");
        let is_a_heading = text.lines().nth(line - 1).is_some_and(|it| it.contains("[opponent"));
        let fix = match is_a_heading {
            true => "head each opponent with [[opponent]], in double brackets",
            false => "write key = value, with text in quotes",
        };
        BadSetting(format!("line {line} is not valid TOML: {problem} ({fix})"))
    })
}

fn parse(text: &str, command: &Command, folder: &FileFolder) -> Result<Vec<Setting>, BadSetting> {
    let mut settings: Vec<Setting> = Vec::new();
    for (key, value) in &parse_table(text)? {
        let setting = flag(&flag_name(key), value, command, folder)
            .map_err(|problem| BadSetting(format!("{key:?} {problem}")))?;
        if settings.iter().any(|earlier| earlier.id == setting.id) {
            return Err(BadSetting(format!(
                "{key:?} is set twice, in different spellings; keep one"
            )));
        }
        settings.push(setting);
    }
    // The later of two opposite flags wins, and a file's keys have no order: let "off" win.
    settings.sort_by_key(|setting| {
        setting.arguments.iter().any(|argument| argument.starts_with("--no-"))
    });
    Ok(settings)
}

fn flag(
    name: &str,
    value: &Value,
    command: &Command,
    folder: &FileFolder,
) -> Result<Setting, BadKey> {
    let known = || command.get_arguments().filter(|arg| arg.get_id() != "help");
    let find = |name: &str| known().find(|arg| arg.get_long() == Some(name));
    let arg = find(name).ok_or_else(|| {
        let names = known().filter_map(Arg::get_long);
        match words::suggestion(name, names) {
            // It is a field of `rules`, so it is an easy mistake, and "games" is not what was
            // meant.
            _ if name == "game" => BadKey::Unknown("; a game is chosen with preset".into()),
            none if none.is_empty() => BadKey::Unknown("; --help lists them".into()),
            suggestion => BadKey::Unknown(suggestion),
        }
    })?;
    let with_value = |text: String| format!("--{name}={text}");
    let opposite = format!("no-{name}");
    let arguments = match (arg.get_action(), value) {
        (_, Value::Boolean(false)) if find(&opposite).is_some() => vec![format!("--{opposite}")],
        (ArgAction::SetTrue | ArgAction::Count, Value::Boolean(on)) => {
            on.then(|| format!("--{name}")).into_iter().collect()
        }
        (ArgAction::SetTrue | ArgAction::Count, _) => return Err(BadKey::NotTrueOrFalse),
        (ArgAction::Append, Value::Array(items)) if name == "player" => {
            let players = items.iter().map(|item| player_in(item, folder).map(with_value));
            players.collect::<Result<_, _>>()?
        }
        // Its flag takes the table, written on one line.
        (ArgAction::Append, Value::Array(tables)) if name == "opponent" => {
            tables.iter().map(|table| with_value(opponent(table, folder))).collect()
        }
        (_, Value::Table(_)) if name == "opponent" => vec![with_value(opponent(value, folder))],
        (_, Value::Table(params)) if name == "param" => {
            let json = |value| serde_json::to_string(value).unwrap_or_default();
            params.iter().map(|(key, value)| with_value(format!("{key}={}", json(value)))).collect()
        }
        (_, Value::String(game))
            if name == "preset" && rules::is_named_by(game) && !rules::is_openspiel(game) =>
        {
            vec![with_value(folder.find(game.trim().as_ref())?.display().to_string())]
        }
        (ArgAction::Append, Value::Array(items)) => {
            items.iter().map(|item| scalar(item).map(with_value)).collect::<Result<_, _>>()?
        }
        (_, Value::Array(items)) if items.iter().all(|item| !item.is_str()) => {
            vec![with_value(items.iter().map(scalar).collect::<Result<Vec<_>, _>>()?.join(","))]
        }
        (_, value) => vec![with_value(scalar(value)?)],
    };
    Ok(Setting { id: arg.get_id().to_string(), arguments })
}

/// An opponent's table on one line. A player that is a bare path gets its `bot:`, since whoever
/// reads the line does not know `folder`. Any mistake is left for that reader to report.
fn opponent(table: &Value, folder: &FileFolder) -> String {
    let mut table = table.clone();
    let entries = table.as_table_mut().into_iter().flatten();
    for (_, value) in entries.filter(|(key, _)| flag_name(key) == "player") {
        if let Ok(text) = player_in(value, folder)
            && let Ok(spec) = PlayerSpec::from_text(&text, folder.path())
        {
            *value = spec.to_string().into();
        }
    }
    table.to_string()
}

/// A player is text, or a command as an array of arguments.
pub fn player(item: &Value) -> Result<String, BadKey> {
    player_in(item, &FileFolder::default())
}

fn player_in(item: &Value, folder: &FileFolder) -> Result<String, BadKey> {
    let Value::Array(arguments) = item else { return scalar(item) };
    let arguments: Vec<String> = arguments.iter().map(scalar).collect::<Result<_, _>>()?;
    let spec = PlayerSpec::from_arguments(&arguments, folder.path())?;
    Ok(spec.to_string())
}

fn scalar(value: &Value) -> Result<String, BadKey> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Array(_) | Value::Table(_) | Value::Boolean(_) => {
            Err(BadKey::WrongType(value.type_str()))
        }
        Value::Float(number) => Ok(number.to_string()),
        other => Ok(other.to_string()),
    }
}
