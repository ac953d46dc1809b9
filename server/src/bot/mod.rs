//! A file is a player: from a source file, a folder or a zip to a program that can be launched.
//!
//! A bot's [`files`] are read into memory, from disk or from an [`archive`]. Its [`recipe`] follows
//! from its [`manifest`] or its [`entry`] point. The [`builder`] then builds it in a [`copy`],
//! once. The user's own players are copied with all their [`own_files`]. [`submissions`] sorts a
//! whole class's download into bots, which play without their [`native`] code.

mod archive;
pub mod builder;
pub mod copy;
mod entry;
mod file_names;
pub mod files;
mod language;
mod manifest;
mod native;
pub mod own_files;
mod recipe;
pub mod submissions;

use std::path::PathBuf;

use crate::common::words::list;

/// The most that one bot may hold, once it is unpacked. A build needs room beside that.
const MAX_MB: u64 = 128;
const MAX_FILES: usize = 2000;

/// The most names that a message lists.
const MAX_LISTED: usize = 12;

/// Why a bot cannot play. Each message is written to follow the bot's name and a colon.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum BotError {
    #[error("it unpacks to more than the limit of {MAX_MB} MB; leave out what it does not need")]
    TooLarge,
    #[error("it has more than the limit of {MAX_FILES} files; leave out what it does not need")]
    TooManyFiles,
    #[error("the archive climbs out of its folder with {0:?}; zip the folder itself")]
    Climbs(String),
    #[error("the zip cannot be read ({0}); zip it again, with no password")]
    BadZip(String),
    #[error("the file name {0:?} cannot be used; rename it")]
    BadName(String),
    /// Holds the names of the files that it does have.
    #[error(
        "it has no program to start in {}, and no bot.toml; {}",
        language::NAMES,
        if .0.is_empty() { "it is empty".into() } else { format!("it has {}", short_list(.0)) }
    )]
    NoEntry(Vec<String>),
    #[error(
        "its entry point is unclear: it could be {}; keep one, or give run in a bot.toml",
        short_list(.0).replace(" and ", " or ")
    )]
    Unclear(Vec<String>),
    #[error("bot.toml is wrong: {0}")]
    Manifest(String),
    #[error("its protocol does not fit the game: {0}")]
    Unfit(String),
    #[error("the build {failure}{}", error_line(.output).map(|line| format!(": {line}")).unwrap_or_default())]
    Build { failure: String, output: String },
    #[error("it needs {0}, which is not on this machine's PATH; install it")]
    MissingTool(String),
    #[error(
        "it needs native code that it brought with it ({}); to accept that, set allow-binaries",
        short_list(.0)
    )]
    Native(Vec<String>),
    #[error(
        "its files would be all of {folder:?}, which {what}; move it into a folder that holds \
         only its own files, and give its path there, or that folder as dir="
    )]
    NotOneBots { folder: PathBuf, what: String },
    #[error("{0}")]
    Unquoted(String),
    #[error("there is no folder {0:?}: correct dir=")]
    NoFolder(PathBuf),
    #[error(
        "it runs {0}, which no program in the sandbox can; use a built-in player, or --no-sandbox"
    )]
    RunsOurProgram(String),
    /// A fault of the machine, such as a full disk.
    #[error("{0}")]
    Machine(String),
}

impl BotError {
    /// Whether its author is to blame. If not, nobody may be scored for it.
    pub fn is_the_authors(&self) -> bool {
        !matches!(self, BotError::MissingTool(_) | BotError::Native(_) | BotError::Machine(_))
    }

    /// What its build printed.
    pub fn output(&self) -> &str {
        if let BotError::Build { output, .. } = self { output } else { "" }
    }
}

fn short_list(names: &[String]) -> String {
    let mut shown: Vec<String> = names.iter().take(MAX_LISTED).cloned().collect();
    shown.extend((names.len() > MAX_LISTED).then(|| format!("{} more", names.len() - MAX_LISTED)));
    list(&shown)
}

/// The first line of a compiler's or a runtime's `output` that names an error.
pub fn error_line(output: &str) -> Option<String> {
    let pattern =
        language::pattern!(r"\berror:|\w(Error|Exception)(:|$)|undefined reference|^ERROR");
    let line = output.lines().find(|line| pattern.is_match(line))?;
    Some(protocol::text::excerpt(line.trim().as_bytes()))
}

/// The line of a program's `output` that says it lacks a package or a library, if one does.
pub fn missing_package(output: &str) -> Option<String> {
    let pattern = language::pattern!(
        r"ModuleNotFoundError|cannot open shared object|No module named|Cannot find (module|package)|NoClassDefFoundError|loading shared libraries|source_sink `library|cannot load such file|Can't locate \S+ in @INC|command not found|: not found$|interpreter was not found|not found; check the spelling"
    );
    let line = output.lines().find(|line| pattern.is_match(line))?;
    Some(protocol::text::excerpt(line.trim().as_bytes()))
}
