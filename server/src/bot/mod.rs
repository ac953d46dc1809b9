//! A file is a player: from a source file, a folder or a zip to a program that can be launched.
//!
//! A bot's [`files`] are read into memory, from disk or from an [`archive`]. Its [`recipe`] follows
//! from its [`manifest`], or from the [`entry`] point among its [`sources`]. The [`builder`] then
//! builds it in a [`copy`], once. The user's own players are copied with all their [`own_files`].
//! [`submissions`] sorts a whole class's download into bots, which play without their [`native`]
//! code, and with the assignment's [`expectations`]. When one fails, [`diagnosis`] says whose fault
//! that is. A bot may be only a [`function`], and a [`rehearsal`] shows that one can run the rules.

mod archive;
pub mod builder;
pub mod copy;
mod diagnosis;
mod entry;
mod expectations;
pub mod file_names;
pub mod files;
mod function;
pub mod handed_in;
mod language;
mod manifest;
mod native;
pub mod own_files;
mod recipe;
mod rehearsal;
mod sources;
pub mod submissions;
mod tools;

use std::path::PathBuf;

pub use self::diagnosis::{
    error_line, missing_package, needs_another_machine, overlooked_file, rules_at_fault,
};
pub use self::rehearsal::{function_bot_in, rehearse};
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
    #[error(transparent)]
    Unpack(#[from] archive::UnpackError),
    #[error("the file name {0:?} cannot be used; rename it")]
    BadName(String),
    /// Holds the names of the files that it does have.
    #[error(
        "it has no program to start in {}, and no bot.toml; {}; hand in the source, or give run in \
         a bot.toml",
        language::NAMES,
        contents(.0)
    )]
    NoEntry(Vec<String>),
    /// The assignment's `entry` is a file that students hand in.
    #[error(
        "it has no {entry}, which the assignment runs; {}; give the right file that name",
        contents(.has)
    )]
    NoSuchEntry { entry: String, has: Vec<String> },
    /// The assignment's `entry` is the teacher's file, and uses none of the student's.
    #[error(
        "it has no file that {entry} loads; {}; {}",
        contents(.has),
        match .renaming {
            Some((from, to)) => format!("rename {from} to {to}"),
            None => format!("give the right file the name that {entry} imports"),
        }
    )]
    NotLoaded { entry: String, has: Vec<String>, renaming: Option<(String, String)> },
    /// A fault in the assignment's `add` or `entry`.
    #[error("{0}")]
    Assignment(String),
    #[error(
        "its entry point is unclear: it could be {}; keep one, or give run in a bot.toml",
        short_list(.0, MAX_LISTED).replace(" and ", " or ")
    )]
    Unclear(Vec<String>),
    #[error("bot.toml is wrong: {0}")]
    Manifest(String),
    #[error("its protocol does not fit the game: {0}; correct protocol in its bot.toml")]
    Unfit(String),
    #[error("{}", build_problem(.failure, .output, .faulty_file.is_some()))]
    Build {
        failure: String,
        output: String,
        /// The author's own source file, if a plain error in that is the cause.
        faulty_file: Option<String>,
    },
    /// Its `bot.toml` names a program that few have heard of. `near` is a well-known one.
    #[error("{}", match .near {
        Some(near) => format!(
            "its bot.toml names the program {name}, which is not there, perhaps by a typo; did you \
             mean {near}? Correct bot.toml"
        ),
        None => format!(
            "it needs {name}, which its bot.toml names and this machine's PATH lacks; correct \
             bot.toml if that is a typo, or else install it"
        ),
    })]
    UnknownProgram { name: String, near: Option<&'static str> },
    #[error("it needs {0}, which is not on this machine's PATH; install it")]
    MissingTool(String),
    #[error(
        "it needs native code that it brought with it ({}); to accept that, set allow-binaries",
        short_list(.0, MAX_LISTED)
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
        use BotError::{Assignment, Machine, MissingTool, Native, UnknownProgram};
        !matches!(
            self,
            MissingTool(_)
                | UnknownProgram { near: None, .. }
                | Native(_)
                | Assignment(_)
                | Machine(_)
        )
    }

    /// Whether a submission with this error has earned a mark of 0. If not, it gets no mark.
    pub fn earns_zero(&self) -> bool {
        matches!(self, BotError::Build { faulty_file: Some(_), .. })
    }

    /// What its build printed.
    pub fn output(&self) -> &str {
        if let BotError::Build { output, .. } = self { output } else { "" }
    }
}

/// At `most` so many of `names`, and how many more there are.
fn short_list(names: &[String], most: usize) -> String {
    let mut shown: Vec<String> = names.iter().take(most).cloned().collect();
    shown.extend((names.len() > most).then(|| format!("{} more", names.len() - most)));
    list(&shown)
}

/// `it has a.py and b.py`, for a bot with the files `names`.
fn contents(names: &[String]) -> String {
    if names.is_empty() {
        "it is empty".into()
    } else {
        format!("it has {}", short_list(names, MAX_LISTED))
    }
}

/// What went wrong in a build, and what can be done if it is no plain error in the bot's source.
fn build_problem(failure: &str, output: &str, is_plain: bool) -> String {
    let last_line = || Some(protocol::text::excerpt(output.lines().last()?.trim().as_bytes()));
    let line = error_line(output).or_else(last_line).map(|line| format!(": {line}"));
    let advice = if is_plain {
        ""
    } else if failure.contains("limit") {
        "; if it builds by hand, run this again with a higher limit or on an idle machine"
    } else {
        "; install or add what it lacks, or correct its files or its bot.toml, and run this again"
    };
    format!("the build {failure}{}{advice}", line.unwrap_or_default())
}
