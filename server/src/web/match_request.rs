//! A match as a page asks for it.
//!
//! The request becomes flags, which are read as those of `referee run` are. So there is one set
//! of checks, and the command that the page shows is the real one. Only the flags listed here can
//! be made, and none of them takes a path or a command. A hosted game is never read from a
//! request: it is looked up among the [`NamedGames`], and put into the flags afterwards.

use std::collections::BTreeMap;
use std::net::IpAddr;

use clap::Parser;
use games::core::Setup;
use player_agent::Kind;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::named_games::{NamedGame, NamedGames};
use super::presets::LEVELS;
use crate::common::words::shell_word;
use crate::rules;
use crate::settings::{BadSetting, MatchFlags, ParameterFlags, Settings, find_preset, one_line};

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
    [Kind::built_in_names(), LEVELS.into(), vec!["human", "remote"]].concat()
}

/// The body of `POST /api/matches`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchRequest {
    preset: Option<String>,
    players: Vec<RequestedPlayer>,
    /// Whether pages that name no match turn to this one. They do unless it is false.
    pub featured: Option<bool>,
    #[serde(flatten)]
    settings: BTreeMap<String, Value>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RequestedPlayer {
    kind: String,
    #[serde(default)]
    name: String,
}

/// What a request's `preset` stands for.
#[derive(Clone, Copy)]
enum ChosenGame<'a> {
    Preset(&'static str),
    Named(&'a NamedGame),
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct RunArguments {
    #[command(flatten)]
    flags: MatchFlags,
}

impl MatchRequest {
    /// The match, and the shortest command that plays it. `bind` is where the site listens.
    pub fn resolve(
        &self,
        bind: IpAddr,
        named: &NamedGames,
    ) -> Result<(Settings, String), BadSetting> {
        let game = self.game(named)?;
        let parse = |arguments: &[String]| game.flags(arguments)?.settings(None);
        let mut arguments = self.arguments(bind)?;
        let settings = parse(&arguments)?;
        let what_is_played = |settings: &Settings| {
            let Setup { rules, games, first, layout, time, .. } = settings.setup.clone();
            (rules, games, first, layout, time, settings.players.clone(), settings.table_settings())
        };
        for at in (0..arguments.len()).rev() {
            let shorter = [&arguments[..at], &arguments[at + 1..]].concat();
            if parse(&shorter).is_ok_and(|same| what_is_played(&same) == what_is_played(&settings))
            {
                arguments = shorter;
            }
        }
        let (name, arguments) = match game {
            ChosenGame::Preset(name) => (name, arguments),
            ChosenGame::Named(game) => (&*game.name, [game.arguments(), arguments].concat()),
        };
        let typed = arguments.iter().map(|argument| match argument.split_once('=') {
            Some((flag, value)) => {
                let apart = if value.starts_with('-') { '=' } else { ' ' };
                format!("{flag}{apart}{}", shell_word(value))
            }
            None => argument.clone(),
        });
        let words: Vec<_> = std::iter::once(shell_word(name)).chain(typed).collect();
        Ok((settings, format!("referee run {}", words.join(" "))))
    }

    /// The flags of a class, whose students connect to `bind`. `players` are the built-in ones
    /// that take part, however many seats a table has.
    pub fn flags_for_class(
        &self,
        bind: IpAddr,
        named: &NamedGames,
    ) -> Result<MatchFlags, BadSetting> {
        let game = self.game(named)?;
        let mut arguments = self.setting_arguments()?;
        arguments.extend((!bind.is_loopback()).then(|| format!("--bind={bind}")));
        for player in &self.players {
            arguments.push(player.argument()?);
        }
        game.flags(&arguments)
    }

    fn game<'a>(&self, named: &'a NamedGames) -> Result<ChosenGame<'a>, BadSetting> {
        let Some(name) = self.preset.as_deref().filter(|name| rules::is_named_by(name)) else {
            return Ok(ChosenGame::Preset(find_preset(self.preset.as_deref())?.1.name));
        };
        let game = named.find(name).ok_or_else(|| {
            let fix = "a page can choose only the games that are named after `referee gui`";
            BadSetting(format!("{name:?} was not named at start-up; {fix}"))
        })?;
        let is_set = |key: &&str| self.settings.get(*key).is_some_and(|value| !value.is_null());
        if let Some(key) = ParameterFlags::all().into_iter().find(is_set) {
            let fix = "its parameters are given to `referee gui`";
            return Err(BadSetting(format!("a page cannot set {key:?} for {name}; {fix}")));
        }
        Ok(ChosenGame::Named(game))
    }

    fn arguments(&self, bind: IpAddr) -> Result<Vec<String>, BadSetting> {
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
    fn setting_arguments(&self) -> Result<Vec<String>, BadSetting> {
        let fields = [SWITCHES.as_slice(), &value_fields()].concat();
        if let Some(key) = self.settings.keys().find(|key| !fields.contains(&key.as_str())) {
            let known = format!("preset, players, {}", fields.join(", "));
            return Err(BadSetting(format!("a page cannot set {key:?}; it can set {known}")));
        }
        let mut arguments = Vec::new();
        for key in fields {
            let flag = key.replace('_', "-");
            arguments.push(match (self.settings.get(key), SWITCHES.contains(&key)) {
                (None | Some(Value::Null), _) => continue,
                (Some(Value::Bool(true)), true) => format!("--{flag}"),
                (Some(Value::Bool(false)), true) => format!("--no-{flag}"),
                (Some(Value::String(text)), false) => format!("--{flag}={text}"),
                (Some(Value::Number(number)), false) => format!("--{flag}={number}"),
                (_, true) => return Err(BadSetting(format!("{key:?} must be true or false"))),
                (_, false) => {
                    return Err(BadSetting(format!("{key:?} must be a number or a string")));
                }
            });
        }
        Ok(arguments)
    }
}

impl RequestedPlayer {
    fn argument(&self) -> Result<String, BadSetting> {
        let (kind, name) = (self.kind.as_str(), self.name.trim());
        if !kinds().contains(&kind) {
            let problem = format!("a page cannot start the player {kind:?}");
            return Err(BadSetting(format!("{problem}; it can start {}", kinds().join(", "))));
        }
        // A colon is what starts a command.
        if name.contains(':') {
            return Err(BadSetting(format!("the name {name:?} has a colon; leave it out")));
        }
        Ok(if name.is_empty() {
            format!("--player={kind}")
        } else {
            format!("--player={name}={kind}")
        })
    }
}

impl ChosenGame<'_> {
    /// The flags of this game with these `arguments`, which name none.
    fn flags(self, arguments: &[String]) -> Result<MatchFlags, BadSetting> {
        let parsed = RunArguments::try_parse_from(arguments);
        let mut flags = parsed.map_err(|error| BadSetting(one_line(&error)))?.flags;
        match self {
            ChosenGame::Preset(name) => flags.game.base = Some(name.into()),
            ChosenGame::Named(game) => game.put_in(&mut flags.game),
        }
        Ok(flags)
    }
}
