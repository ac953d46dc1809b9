//! `bot.toml`: how to build and run a bot, where that cannot be guessed.

use player_agent::split_command;
use toml::Value;

use super::BotError;
use super::files::Files;
use crate::common::words::{list, suggestion};
use crate::settings::file::parse_table;

const KEYS: [&str; 3] = ["build", "run", "protocol"];

/// The kinds of player that run a command. The first is the default.
const PROTOCOLS: [&str; 5] = ["cmd", "stdio", "gomocup", "gtp", "prolog"];

/// What runs a `build` that is given as one string.
const SHELL: [&str; 2] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };

#[derive(Debug)]
pub struct Manifest {
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub protocol: &'static str,
}

impl Manifest {
    /// The `bot.toml` among `files`, or the defaults if there is none.
    pub fn of(files: &Files) -> Result<Manifest, BotError> {
        let text = files.manifest().map(|name| files.text(name)).unwrap_or_default();
        let mut manifest = Manifest { build: None, run: None, protocol: PROTOCOLS[0] };
        for (key, value) in parse_table(&text).map_err(invalid)? {
            match (&*key.trim().to_lowercase(), value) {
                ("build", Value::String(line)) => {
                    manifest.build =
                        Some(SHELL.into_iter().map(String::from).chain([line]).collect());
                }
                ("run", Value::String(line)) => {
                    manifest.run = Some(split_command(&line).map_err(invalid)?);
                }
                ("build", argv) => manifest.build = Some(command(&key, argv)?),
                ("run", argv) => manifest.run = Some(command(&key, argv)?),
                ("protocol", name) => {
                    let name = name.as_str().unwrap_or_default().trim().to_lowercase();
                    let known = PROTOCOLS.into_iter().find(|known| *known == name);
                    let problem = format!("protocol is one of {}", list(&PROTOCOLS));
                    manifest.protocol = known.ok_or_else(|| invalid(problem))?;
                }
                _ => {
                    let (keys, close) = (list(&KEYS), suggestion(&key, KEYS));
                    return Err(invalid(format!("it has {key:?}, but its keys are {keys}{close}")));
                }
            }
        }
        if manifest.build.is_some() && manifest.run.is_none() {
            return Err(invalid(
                "it has build but no run; add the command that starts what is built",
            ));
        }
        Ok(manifest)
    }

    /// Whether the bot may be a function bot. One in another dialect is a program.
    pub fn allows_function(&self) -> bool {
        matches!(self.protocol, "cmd" | "stdio")
    }
}

fn command(key: &str, argv: Value) -> Result<Vec<String>, BotError> {
    let is_command = |argv: &Vec<String>| !argv.is_empty() && !argv.concat().contains('\0');
    let argv = argv.try_into().ok().filter(is_command);
    argv.ok_or_else(|| {
        invalid(format!("{key} is a command in quotes, or a list of the program and its arguments"))
    })
}

fn invalid(problem: impl ToString) -> BotError {
    BotError::Manifest(problem.to_string())
}
