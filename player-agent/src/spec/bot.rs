//! `bot:PATH`: a source file, a folder or a zip. The referee builds it, and it is then a program
//! like any other.

use std::path;

use super::{Kind, SpecError, outside};

/// What a program was built from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    /// What followed `bot:`.
    pub path: String,
    /// A hash of its files.
    pub digest: String,
    /// Whether it is a student's, and not the user's own.
    pub is_handed_in: bool,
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

    /// The program that `origin` was built into. It runs in `folder`, and is of the kind `protocol`.
    #[doc(hidden)]
    pub fn built(
        protocol: &str,
        words: Vec<String>,
        folder: &str,
        origin: Origin,
    ) -> Result<Kind, SpecError> {
        let mut kind = outside(protocol, words)?;
        if let Kind::Cmd(command)
        | Kind::Stdio(command)
        | Kind::Gomocup(command)
        | Kind::Prolog { command, .. } = &mut kind
        {
            // The sandbox opens that folder to the program, so its author has no say in it.
            if command.dir.replace(folder.into()).is_some() {
                return Err(SpecError("a bot runs in its own folder: take out dir=".into()));
            }
            command.origin = Some(origin);
        }
        Ok(kind)
    }

    /// What this program was built from, if it was given as a bot.
    #[doc(hidden)]
    pub fn origin(&self) -> Option<&Origin> {
        self.command().and_then(|command| command.origin.as_ref())
    }

    /// Whether this program is a student's, and not the user's own.
    #[doc(hidden)]
    pub fn is_handed_in(&self) -> bool {
        self.origin().is_some_and(|origin| origin.is_handed_in)
    }

    /// The folder that this program runs in, if it has one of its own.
    #[doc(hidden)]
    pub fn folder(&self) -> Option<&str> {
        self.command()?.dir.as_deref()
    }

    /// As `--player` takes it. For a bot that is its path, and not the command that came of it.
    #[doc(hidden)]
    pub fn as_given(&self) -> String {
        self.origin().map_or_else(|| self.to_string(), |origin| format!("bot:{}", origin.path))
    }
}

/// What to call the bot at `path`.
pub(super) fn label(path: &str) -> String {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
