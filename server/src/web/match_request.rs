//! A match as a page asks for it.
//!
//! The request becomes flags, which are read as those of `referee run` are. So there is one set
//! of checks, and the command that the page shows is the real one. Only the flags listed here can
//! be made, and none of them takes a path or a command.

use std::collections::BTreeMap;
use std::net::IpAddr;

use clap::Parser;
use games::core::{Preset, Setup};
use player_agent::Kind;
use serde::Deserialize;
use serde_json::Value;

use crate::settings::{BadSetting, MatchFlags, ParameterFlags, Settings, find_preset};

/// The flags that take a value, in the order that a command shows them.
fn value_fields() -> Vec<&'static str> {
    let of_any_game = [
        "piles",
        "games",
        "first",
        "block",
        "tokens",
        "ante",
        "move_cost",
        "on_draw",
        "when_broke",
        "pause",
        "time",
        "move_time",
    ];
    [ParameterFlags::all().as_slice(), &of_any_game].concat()
}

/// The flags that are on or off.
const SWITCHES: [&str; 2] = ["betting", "seat_keys"];

/// The players that run no command.
fn kinds() -> Vec<&'static str> {
    [Kind::built_in_names(), vec!["human", "remote"]].concat()
}

/// Why a [`MatchRequest`] cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum MatchRequestError {
    #[error("a page cannot set {0:?}; it can set preset, players, {fields}", fields = fields())]
    UnknownField(String),
    #[error("{0:?} must be true or false")]
    NotASwitch(&'static str),
    #[error("{0:?} must be a number or a string")]
    NotAValue(&'static str),
    #[error("a page cannot start the player {0:?}; it can start {kinds}", kinds = kinds().join(", "))]
    UnknownKind(String),
    #[error("the name {0:?} has a colon; leave it out")]
    ColonInName(String),
    #[error(transparent)]
    BadSetting(#[from] BadSetting),
}

fn fields() -> String {
    [SWITCHES.as_slice(), &value_fields()].concat().join(", ")
}

/// The body of `POST /api/matches`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct MatchRequest {
    preset: Option<String>,
    players: Vec<RequestedPlayer>,
    /// Whether pages that name no match turn to this one. They do unless it is false.
    pub featured: Option<bool>,
    #[serde(flatten)]
    settings: BTreeMap<String, Value>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RequestedPlayer {
    kind: String,
    #[serde(default)]
    name: String,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct RunArguments {
    #[command(flatten)]
    flags: MatchFlags,
}

impl MatchRequest {
    /// A request for a preset as it is.
    pub fn preset(preset: &Preset) -> MatchRequest {
        MatchRequest { preset: Some(preset.name.into()), ..MatchRequest::default() }
    }

    /// The match, and the shortest command that plays it. `bind` is where the site listens.
    pub fn resolve(&self, bind: IpAddr) -> Result<(Settings, String), MatchRequestError> {
        let mut arguments = self.arguments(bind)?;
        let settings = parse(&arguments)?;
        let what_is_played = |settings: &Settings| {
            let Setup { rules, games, first, layout, time, .. } = settings.setup.clone();
            (rules, games, first, layout, time, settings.players.clone(), settings.table_settings())
        };
        for at in (1..arguments.len()).rev() {
            let shorter = [&arguments[..at], &arguments[at + 1..]].concat();
            if parse(&shorter).is_ok_and(|same| what_is_played(&same) == what_is_played(&settings))
            {
                arguments = shorter;
            }
        }
        let typed = arguments.iter().map(|argument| match argument.split_once('=') {
            Some((flag, value)) => {
                let apart = if value.starts_with('-') { '=' } else { ' ' };
                format!("{flag}{apart}{}", quote(value))
            }
            None => argument.clone(),
        });
        Ok((settings, format!("referee run {}", typed.collect::<Vec<_>>().join(" "))))
    }

    /// The flags of a class, whose students connect to `bind`. `players` are the built-in ones
    /// that take part, however many seats a table has.
    pub fn flags_for_class(&self, bind: IpAddr) -> Result<MatchFlags, MatchRequestError> {
        let mut arguments = self.setting_arguments()?;
        arguments.extend((!bind.is_loopback()).then(|| format!("--bind={bind}")));
        for player in &self.players {
            arguments.push(player.argument()?);
        }
        Ok(parse_flags(&arguments)?)
    }

    fn arguments(&self, bind: IpAddr) -> Result<Vec<String>, MatchRequestError> {
        let mut arguments = self.setting_arguments()?;
        let is_for_others = |player: &RequestedPlayer| matches!(&*player.kind, "human" | "remote");
        if !bind.is_loopback() && self.players.iter().any(is_for_others) {
            arguments.push(format!("--bind={bind}"));
        }
        if !self.players.is_empty() {
            arguments.push(format!("--seats={}", self.players.len()));
        }
        for player in &self.players {
            arguments.push(player.argument()?);
        }
        Ok(arguments)
    }

    /// A value is always joined to its flag by `=`, so that it cannot be read as another flag.
    fn setting_arguments(&self) -> Result<Vec<String>, MatchRequestError> {
        let is_known = |key: &str| value_fields().contains(&key) || SWITCHES.contains(&key);
        if let Some(key) = self.settings.keys().find(|key| !is_known(key)) {
            return Err(MatchRequestError::UnknownField(key.clone()));
        }
        let (_, preset) = find_preset(self.preset.as_deref())?;
        let mut arguments = vec![preset.name.to_owned()];
        for key in SWITCHES.into_iter().chain(value_fields()) {
            let flag = key.replace('_', "-");
            arguments.push(match (self.settings.get(key), SWITCHES.contains(&key)) {
                (None | Some(Value::Null), _) => continue,
                (Some(Value::Bool(true)), true) => format!("--{flag}"),
                (Some(Value::Bool(false)), true) => format!("--no-{flag}"),
                (Some(Value::String(text)), false) => format!("--{flag}={text}"),
                (Some(Value::Number(number)), false) => format!("--{flag}={number}"),
                (_, true) => return Err(MatchRequestError::NotASwitch(key)),
                (_, false) => return Err(MatchRequestError::NotAValue(key)),
            });
        }
        Ok(arguments)
    }
}

impl RequestedPlayer {
    fn argument(&self) -> Result<String, MatchRequestError> {
        let (kind, name) = (self.kind.as_str(), self.name.trim());
        if !kinds().contains(&kind) {
            return Err(MatchRequestError::UnknownKind(kind.into()));
        }
        // A colon is what starts a command.
        if name.contains(':') {
            return Err(MatchRequestError::ColonInName(name.into()));
        }
        Ok(if name.is_empty() {
            format!("--player={kind}")
        } else {
            format!("--player={name}={kind}")
        })
    }
}

fn parse(arguments: &[String]) -> Result<Settings, BadSetting> {
    parse_flags(arguments)?.settings(None)
}

fn parse_flags(arguments: &[String]) -> Result<MatchFlags, BadSetting> {
    let parsed = RunArguments::try_parse_from(arguments);
    parsed.map(|parsed| parsed.flags).map_err(|error| BadSetting(crate::settings::one_line(&error)))
}

/// `value` as one argument for a shell.
fn quote(value: &str) -> String {
    let value: String = value.chars().filter(|&c| !protocol::text::is_control(c)).collect();
    let is_plain = value.chars().all(|c| c.is_ascii_alphanumeric() || "=,.:-_+".contains(c));
    let quoted = shlex::try_quote(&value).ok().filter(|_| !is_plain).map(String::from);
    quoted.unwrap_or(value)
}
