//! `bot:PATH`: a source file, a folder or a zip. The referee builds it, and it is then a program
//! like any other.

use std::path::{self, PathBuf};

use super::start::Start;
use super::{CommandLine, Kind, Origin, SpecError, outside};

impl Origin {
    /// The origin of the user's own program, which was given as `kind`.
    pub fn of(kind: &Kind) -> Origin {
        Origin { given: kind.to_string(), label: kind.label(), ..Origin::default() }
    }
}

impl Kind {
    /// The bot at `path`, which need not exist: a log that names it may be read on another machine.
    pub(super) fn bot(path: &str) -> Result<Kind, SpecError> {
        if path.trim().is_empty() || path.contains('\0') {
            let fix = "put a file, a folder or a zip after the colon, as in \"bot:player.py\"";
            return Err(SpecError(format!("bot: has no path: {fix}")));
        }
        Ok(Kind::Bot(path.trim().into()))
    }

    /// The program that `origin` was built into. It runs in `folder`, and is of the kind
    /// `protocol`.
    pub fn built(
        protocol: &str,
        argv: Vec<String>,
        folder: &str,
        origin: Origin,
    ) -> Result<Kind, SpecError> {
        let mut kind = outside(protocol, argv)?;
        if let Some(command) = kind.command_mut() {
            // The sandbox opens that folder to the program, so its author has no say in it.
            if command.dir.replace(folder.into()).is_some() {
                return Err(SpecError("a bot runs in its own folder: take out dir=".into()));
            }
            command.origin = Some(origin);
        }
        Ok(kind)
    }

    /// The same program, run with these `argv` in `folder`, which holds a snapshot of its files.
    pub fn in_snapshot(&self, argv: Vec<String>, folder: &str, origin: Origin) -> Kind {
        let mut kind = self.clone();
        if let Some(command) = kind.command_mut() {
            (command.argv, command.dir) = (argv, Some(folder.into()));
            command.origin = Some(origin);
        }
        kind
    }

    /// The same program, which logs and messages know as the player `given`.
    pub fn known_as(mut self, given: &Kind) -> Kind {
        if let Some(command) = self.command_mut() {
            let origin = command.origin.get_or_insert_default();
            (origin.given, origin.label) = (given.to_string(), given.label());
        }
        self
    }

    /// Records what the referee has told its agent: the `folder` that this program's own is a
    /// snapshot of, and how it is to `start`.
    pub(crate) fn note_origin(&mut self, folder: Option<PathBuf>, start: Start) {
        let origin = Origin { folder, start, ..Origin::of(self) };
        if let Some(command) = self.command_mut() {
            command.origin = Some(origin);
        }
    }

    pub(super) fn command_mut(&mut self) -> Option<&mut CommandLine> {
        match self {
            Kind::Cmd(command)
            | Kind::Stdio(command)
            | Kind::Gomocup(command)
            | Kind::Gtp(command)
            | Kind::Prolog { command, .. } => Some(command),
            _ => None,
        }
    }

    /// What this program was built or copied from, if it was.
    pub fn origin(&self) -> Option<&Origin> {
        self.command().and_then(|command| command.origin.as_ref())
    }

    /// Whether this program is a student's, and not the user's own.
    pub fn is_handed_in(&self) -> bool {
        self.origin().is_some_and(|origin| origin.is_handed_in)
    }

    /// The folder that this program runs in, if it has one of its own.
    pub fn folder(&self) -> Option<&str> {
        self.command()?.dir.as_deref()
    }

    /// As `--player` takes it. For a bot or a snapshot, that is not the command that is run.
    pub fn as_given(&self) -> String {
        self.origin().map_or_else(|| self.to_string(), |origin| origin.given.clone())
    }
}

/// What to call the bot at `path`.
pub(super) fn label(path: &str) -> String {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".tar").unwrap_or(&stem).into()
}
