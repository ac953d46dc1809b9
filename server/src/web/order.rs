//! A match as a page asks for it.
//!
//! The request becomes flags, which are read as those of `referee run` are. So there is one set
//! of checks, and the command that the page shows is the real one. Only the flags listed here can
//! be made, and none of them takes a path or a command.

use std::collections::BTreeMap;
use std::net::IpAddr;

use clap::Parser;
use serde::Deserialize;
use serde_json::Value;

use crate::settings::{MatchFlags, Preset, Settings};

/// The flags that take a value, in the order that a command shows them.
const VALUES: [&str; 13] = [
    "size",
    "line",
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
    "move_time",
];

/// The flags that are on or off.
const SWITCHES: [&str; 2] = ["betting", "seat_keys"];

const KINDS: [&str; 6] = ["alphabeta", "random", "s1", "nimsum", "human", "remote"];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Order {
    preset: Option<String>,
    players: Vec<Player>,
    /// Whether pages that name no match turn to this one. They do unless it is false.
    pub featured: Option<bool>,
    #[serde(flatten)]
    settings: BTreeMap<String, Value>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Player {
    kind: String,
    #[serde(default)]
    name: String,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Words {
    #[command(flatten)]
    flags: MatchFlags,
}

impl Order {
    /// An order for a preset as it is.
    pub fn preset(preset: &Preset) -> Order {
        Order { preset: Some(preset.name.into()), ..Order::default() }
    }

    /// The match, and the shortest command that plays it. `bind` is where the site listens.
    pub fn settle(&self, bind: IpAddr) -> Result<(Settings, String), String> {
        let mut words = self.words(bind)?;
        let settings = read(&words)?;
        let essence = |settings: &Settings| {
            let games::Setup { rules, games, first, piles, .. } = settings.setup;
            (rules, games, first, piles, settings.players.clone(), settings.conduct())
        };
        for at in (1..words.len()).rev() {
            let shorter = [&words[..at], &words[at + 1..]].concat();
            if read(&shorter).is_ok_and(|same| essence(&same) == essence(&settings)) {
                words = shorter;
            }
        }
        let typed = words.iter().map(|word| match word.split_once('=') {
            Some((flag, value)) => {
                let apart = if value.starts_with('-') { '=' } else { ' ' };
                format!("{flag}{apart}{}", quote(value))
            }
            None => word.clone(),
        });
        Ok((settings, format!("referee run {}", typed.collect::<Vec<_>>().join(" "))))
    }

    /// A value is always joined to its flag by `=`, so that it cannot be read as another flag.
    fn words(&self, bind: IpAddr) -> Result<Vec<String>, String> {
        let is_known = |key: &str| VALUES.contains(&key) || SWITCHES.contains(&key);
        if let Some(key) = self.settings.keys().find(|key| !is_known(key)) {
            let known = [&["preset", "players"][..], &SWITCHES, &VALUES].concat().join(", ");
            return Err(format!("a page cannot set {key:?}; it can set {known}"));
        }
        let preset = Preset::find(self.preset.as_deref()).map_err(|error| error.to_string())?;
        let mut words = vec![preset.name.to_owned()];
        for key in SWITCHES.into_iter().chain(VALUES) {
            let flag = key.replace('_', "-");
            words.push(match (self.settings.get(key), SWITCHES.contains(&key)) {
                (None | Some(Value::Null), _) => continue,
                (Some(Value::Bool(true)), true) => format!("--{flag}"),
                (Some(Value::Bool(false)), true) => format!("--no-{flag}"),
                (Some(Value::String(text)), false) => format!("--{flag}={text}"),
                (Some(Value::Number(number)), false) => format!("--{flag}={number}"),
                (_, true) => return Err(format!("{key:?} must be true or false")),
                (_, false) => return Err(format!("{key:?} must be a number or a string")),
            });
        }
        let is_for_others = |player: &Player| matches!(&*player.kind, "human" | "remote");
        if !bind.is_loopback() && self.players.iter().any(is_for_others) {
            words.push(format!("--bind={bind}"));
        }
        if !self.players.is_empty() {
            words.push(format!("--seats={}", self.players.len()));
        }
        self.players.iter().map(Player::word).try_fold(words, |mut words, word| {
            words.push(word?);
            Ok(words)
        })
    }
}

impl Player {
    fn word(&self) -> Result<String, String> {
        let (kind, name) = (self.kind.as_str(), self.name.trim());
        if !KINDS.contains(&kind) {
            let kinds = KINDS.join(", ");
            return Err(format!("a page cannot start the player {kind:?}; it can start {kinds}"));
        }
        // A colon is what starts a command.
        if name.contains(':') {
            return Err(format!("the name {name:?} has a colon; leave it out"));
        }
        Ok(if name.is_empty() {
            format!("--player={kind}")
        } else {
            format!("--player={name}={kind}")
        })
    }
}

fn read(words: &[String]) -> Result<Settings, String> {
    let words = Words::try_parse_from(words).map_err(|error| crate::settings::one_line(&error))?;
    words.flags.settings(None).map_err(|error| error.to_string())
}

/// `value` as one word for a shell.
fn quote(value: &str) -> String {
    let value: String = value.chars().filter(|&c| !protocol::text::is_control(c)).collect();
    let is_plain = value.chars().all(|c| c.is_ascii_alphanumeric() || "=,.:-_".contains(c));
    let quoted = shlex::try_quote(&value).ok().filter(|_| !is_plain).map(String::from);
    quoted.unwrap_or(value)
}
