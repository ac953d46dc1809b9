//! `[name=]kind`: how a player is named in a flag, a settings file or a log.

mod alphabeta;
mod bot;
mod command;
mod files;
mod mcts;
mod options;
mod python;
pub(crate) mod start;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::Context;
use games::core::{GameType, Rules, Scheme};

pub use alphabeta::AlphaBeta;
pub(crate) use alphabeta::Yield;
pub use command::Origin;
pub use command::{CommandLine, split_command};
pub use files::{is_path, path_parts, real_path};
pub use mcts::Mcts;
use options::Options;
pub use python::{EntryKind, PythonPaths, PythonRole, python_program};

/// The port that a client of the classic Java/Prolog tic-tac-toe connects to.
const PROLOG_PORT: u16 = 54321;

/// Every kind of player, for a message.
fn kinds() -> String {
    let programs =
        "bot:PATH, cmd:COMMAND, stdio:COMMAND, gomocup:COMMAND, gtp:COMMAND or prolog:COMMAND";
    format!("{}, human, remote, {programs}", Kind::built_in_names().join(", "))
}

/// A player, and what to call it.
#[derive(Debug, Clone, PartialEq)]
pub struct PlayerSpec {
    /// The name before the `=`, if one was given.
    pub name: Option<String>,
    /// Who plays.
    pub kind: Kind,
    /// The folder that its paths start from, if that is not the working folder. It is no part of
    /// the player's text, so a player from a file is the same one wherever the referee is run.
    pub base: Option<PathBuf>,
}

/// Who plays a seat.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// The strongest built-in player for the rules in force.
    AlphaBeta(AlphaBeta),
    /// Monte Carlo tree search, in Python.
    Mcts(Mcts),
    /// A uniformly random legal move.
    Random,
    /// A built-in player of one game alone, by its name.
    Scheme(&'static str),
    /// A person.
    Human,
    /// Whoever connects to the seat's port.
    Remote,
    /// A program that connects by itself.
    Cmd(CommandLine),
    /// A program that speaks the protocol on standard input and output.
    Stdio(CommandLine),
    /// A Gomocup engine.
    Gomocup(CommandLine),
    /// An engine that speaks the Go Text Protocol.
    Gtp(CommandLine),
    /// A client of the classic Java/Prolog tic-tac-toe.
    Prolog {
        /// The port that the client connects to.
        port: u16,
        /// What starts the client.
        command: CommandLine,
    },
    /// A source file, a folder or a zip, which is yet to be built.
    Bot(String),
}

/// A player that cannot be understood, or cannot play a match. The text names cause and fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(pub(crate) String);

impl PlayerSpec {
    /// A player whose paths start from the working folder.
    pub fn new(name: Option<String>, kind: Kind) -> PlayerSpec {
        PlayerSpec { name, kind, base: None }
    }

    /// Reads a player that is written in a file in `folder`, where a bare path may be too.
    pub fn from_text(text: &str, folder: Option<&Path>) -> Result<PlayerSpec, SpecError> {
        PlayerSpec::parse(text, folder, split_command)
    }

    /// Reads a player whose command is already split, as in `["bot=cmd:python3", "my bot.py"]`.
    /// `folder` is as for [`PlayerSpec::from_text`].
    pub fn from_arguments(
        words: &[String],
        folder: Option<&Path>,
    ) -> Result<PlayerSpec, SpecError> {
        let (first, rest) = words
            .split_first()
            .ok_or_else(|| SpecError(format!("a player is an empty list: use {}", kinds())))?;
        let spec = PlayerSpec::parse(first, folder, |program| {
            let program = Some(program.to_owned()).filter(|word| !word.is_empty());
            Ok(program.into_iter().chain(rest.iter().cloned()).collect())
        })?;
        match rest.first() {
            Some(extra) if spec.kind.command().is_none() => Err(SpecError(format!(
                "{first:?} runs no command, so {extra:?} cannot follow it: \
                 give each player as a string of its own"
            ))),
            _ => Ok(spec),
        }
    }

    /// Reads `[name=]kind[:rest]`. For a kind that runs a command, `split` divides that into
    /// arguments.
    fn parse(
        text: &str,
        folder: Option<&Path>,
        split: impl FnOnce(&str) -> Result<Vec<String>, SpecError>,
    ) -> Result<PlayerSpec, SpecError> {
        let (head, rest) = text.split_once(':').unwrap_or((text, ""));
        let (name, word) = head.rsplit_once('=').map_or((None, head), |(a, b)| (Some(a), b));
        let name = name.map(|name| {
            given_name(name)?.ok_or_else(|| {
                SpecError(format!("{text:?} has no name before its =: add one, or drop the ="))
            })
        });
        let word = word.trim().to_ascii_lowercase();
        let bare = |kind| match rest.trim() {
            "" => Ok(kind),
            _ => Err(SpecError(format!("{word} takes no options: drop {:?}", format!(":{rest}")))),
        };
        let kind = match word.as_str() {
            "alphabeta" => Kind::AlphaBeta(rest.parse()?),
            "mcts" => Kind::Mcts(rest.parse()?),
            "random" => bare(Kind::Random)?,
            "human" => bare(Kind::Human)?,
            "remote" => bare(Kind::Remote)?,
            "bot" if text.contains(':') => Kind::bot(rest)?,
            "cmd" | "stdio" | "gomocup" | "gtp" | "prolog" => outside(&word, split(rest)?)?,
            _ => match Scheme::all().find(|(_, scheme)| scheme.name == word) {
                Some((_, scheme)) => bare(Kind::Scheme(scheme.name))?,
                None => return PlayerSpec::of_path(text, folder),
            },
        };
        Ok(PlayerSpec::new(name.transpose()?, kind))
    }

    /// Reads `[name=]PATH`. The path must exist, so a typo stays an error.
    fn of_path(text: &str, folder: Option<&Path>) -> Result<PlayerSpec, SpecError> {
        let exists = |path: &str| {
            Path::new(path).exists() || folder.is_some_and(|folder| folder.join(path).exists())
        };
        let named = text.split_once('=').map(|(name, path)| (Some(name), path));
        let mut readings = [(None, text)].into_iter().chain(named);
        let Some((name, path)) = readings.find(|(_, path)| exists(path.trim())) else {
            // With a colon or a space, it is likelier to be a command that names a file.
            let is_a_path = text.contains(['.', '/']) && !text.contains([':', ' ']);
            return Err(SpecError(match is_a_path {
                true => format!(
                    "there is no file {text:?}: check its name, and which folder you are in"
                ),
                false => format!("{text:?} is not a player: use {}", kinds()),
            }));
        };
        Ok(PlayerSpec::new(given_name(name.unwrap_or_default())?, Kind::bot(path)?))
    }

    /// Its kind, with paths that lead to its files from the working folder.
    pub fn located(&self) -> Kind {
        let (mut kind, Some(base)) = (self.kind.clone(), &self.base) else {
            return self.kind.clone();
        };
        let from_base = |path: &str| base.join(path).to_string_lossy().into_owned();
        if let Kind::Bot(path) = &mut kind {
            *path = from_base(path);
        } else if let Some(command) = kind.command_mut() {
            command.dir = Some(from_base(command.dir.as_deref().unwrap_or(".")));
        }
        kind
    }
}

/// The name before a spec's `=`; `None` if it is blank.
fn given_name(name: &str) -> Result<Option<String>, SpecError> {
    protocol::text::checked_name(name).map_err(|too_long| SpecError(too_long.to_string()))
}

/// `kind:[OPTIONS] COMMAND`, for the kinds that run a command.
fn outside(kind: &str, mut words: Vec<String>) -> Result<Kind, SpecError> {
    let options = Options::take(kind, &mut words)?;
    let port = options.port.unwrap_or(PROLOG_PORT);
    let command = CommandLine::new(kind, words, options)?;
    Ok(match kind {
        "cmd" => Kind::Cmd(command),
        "stdio" => Kind::Stdio(command),
        "gomocup" => Kind::Gomocup(command),
        "gtp" => Kind::Gtp(command),
        _ => Kind::Prolog { port, command },
    })
}

impl Kind {
    /// What to call the player when nobody names it.
    pub fn label(&self) -> String {
        let label = match self {
            Kind::Bot(path) => bot::label(path),
            _ => self.command().map_or_else(|| self.to_string(), CommandLine::label),
        };
        protocol::text::clean_name(&label).unwrap_or_else(|| "player".into())
    }

    /// Whether this is one of our own strategies.
    pub fn is_built_in(&self) -> bool {
        matches!(self, Kind::AlphaBeta(_) | Kind::Mcts(_) | Kind::Random | Kind::Scheme(_))
    }

    /// Which version of a built-in player this release has for `rules`, so that results against two
    /// are never counted together. `None` is its first, which is all that most have had.
    pub fn version(&self, rules: &Rules) -> Option<u32> {
        let uses_search = rules.game_type().is_ok_and(|game| game.uses_search);
        (matches!(self, Kind::AlphaBeta(_)) && uses_search).then_some(games::search::VERSION)
    }

    /// The name of each of our own strategies.
    pub fn built_in_names() -> Vec<&'static str> {
        let schemes = Scheme::all().map(|(_, scheme)| scheme.name);
        ["alphabeta", "mcts", "random"].into_iter().chain(schemes).collect()
    }

    /// The scheme that this player follows, and the one game that it plays.
    pub fn scheme(&self) -> Option<(&'static GameType, &'static Scheme)> {
        Scheme::all().find(|(_, scheme)| *self == Kind::Scheme(scheme.name))
    }

    /// Whether this is an outside program: a command, or a bot that is yet to be built.
    pub fn is_outside(&self) -> bool {
        self.command().is_some() || matches!(self, Kind::Bot(_))
    }

    /// Whether the program opens the connection itself, with no bridge in between.
    pub fn connects_itself(&self) -> bool {
        matches!(self, Kind::Cmd(_))
    }

    /// The regular files that the arguments of its command name, as seen from our own folder. A
    /// program that is found on `PATH` is not among them.
    pub fn files(&self) -> Vec<PathBuf> {
        self.command().map(CommandLine::files).unwrap_or_default()
    }

    /// The same player, run in the folder that its code lies in. `None` if it already is.
    pub(crate) fn in_its_own_folder(&self) -> Option<Kind> {
        let mut kind = self.clone();
        *kind.command_mut()? = self.command()?.in_its_own_folder()?;
        Some(kind)
    }

    /// The command that this player runs, if it runs one.
    pub fn command(&self) -> Option<&CommandLine> {
        match self {
            Kind::Cmd(command)
            | Kind::Stdio(command)
            | Kind::Gomocup(command)
            | Kind::Gtp(command)
            | Kind::Prolog { command, .. } => Some(command),
            _ => None,
        }
    }
}

impl FromStr for PlayerSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<PlayerSpec, SpecError> {
        PlayerSpec::from_text(text, None)
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name}={}", self.kind),
            None => self.kind.fmt(f),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Kind::AlphaBeta(options) => options.fmt(f),
            Kind::Mcts(effort) => effort.fmt(f),
            Kind::Random => f.write_str("random"),
            Kind::Human => f.write_str("human"),
            Kind::Remote => f.write_str("remote"),
            Kind::Cmd(command) => write!(f, "cmd:{command}"),
            Kind::Stdio(command) => write!(f, "stdio:{command}"),
            Kind::Gomocup(command) => write!(f, "gomocup:{command}"),
            Kind::Gtp(command) => write!(f, "gtp:{command}"),
            Kind::Prolog { port: PROLOG_PORT, command } => write!(f, "prolog:{command}"),
            Kind::Prolog { port, command } => write!(f, "prolog:port={port} {command}"),
            Kind::Bot(path) => write!(f, "bot:{path}"),
            Kind::Scheme(name) => f.write_str(name),
        }
    }
}

/// Reads a time in seconds. The limit keeps it from overflowing when it is added to an `Instant`.
pub(crate) fn seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).context("give seconds from 0 to a million, such as 0.5")
}
