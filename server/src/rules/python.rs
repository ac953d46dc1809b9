//! The files of `python/`, which are built into the program, and putting them where Python can run
//! them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

pub use player_agent::python_program;
use sha2::{Digest, Sha256};

use crate::common::cache;

/// What a student's bot is not given.
const FOR_THE_REFEREE_ALONE: [&str; 2] = ["pyreferee/opponents/", "pyreferee/hosting/"];

/// Each file's path in `python/`, and its text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/python_files.rs"));

/// The cache cannot be written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot write in the user's cache folder: {0}; make room there, or set XDG_CACHE_HOME")]
pub struct UnpackError(String);

/// The text of the file at `path` in `python/`, such as `games/nim.py`.
pub fn text_of(path: &str) -> Option<&'static str> {
    FILES.iter().find(|(own, _)| *own == path).map(|&(_, text)| text)
}

/// The folder that has all of it. Python runs it as `python3 FOLDER COMMAND`.
pub fn folder() -> Result<&'static Path, UnpackError> {
    static FOLDER: OnceLock<Result<PathBuf, UnpackError>> = OnceLock::new();
    FOLDER.get_or_init(|| unpack_own(&[])).as_deref().map_err(Clone::clone)
}

/// The same with only what a function bot needs, and so without our opponents.
pub fn folder_for_bots() -> Result<&'static Path, UnpackError> {
    static FOLDER: OnceLock<Result<PathBuf, UnpackError>> = OnceLock::new();
    FOLDER.get_or_init(|| unpack_own(&FOR_THE_REFEREE_ALONE)).as_deref().map_err(Clone::clone)
}

/// Runs one of the commands in `python/__main__.py`.
pub fn command(name: &str) -> Result<Command, UnpackError> {
    let mut command = Command::new(python_program());
    // The order of a set then stays the same from run to run, and with it the order of moves.
    command.arg(folder()?).arg(name).env("PYTHONHASHSEED", "0");
    Ok(command)
}

/// What to say when Python cannot be started.
pub fn describe_not_started(error: &io::Error) -> String {
    let python = python_program();
    match error.kind() {
        io::ErrorKind::NotFound => format!("{python} is not on PATH; install Python 3.9 or newer"),
        _ => format!("cannot start {python}: {error}"),
    }
}

fn unpack_own(left_out: &[&str]) -> Result<PathBuf, UnpackError> {
    let files = FILES.iter().filter(|(path, _)| !left_out.iter().any(|one| path.starts_with(one)));
    unpack("python", &files.map(|&(path, text)| (path.into(), text.into())).collect())
}

/// The folder in the user's cache, under `kind`, that holds `files`. It is named after them, so
/// referees that run side by side can share it.
pub(super) fn unpack(
    kind: &str,
    files: &BTreeMap<String, Vec<u8>>,
) -> Result<PathBuf, UnpackError> {
    let mut hasher = Sha256::new();
    for (name, bytes) in files {
        hasher.update(format!("{name} {}\n", bytes.len()));
        hasher.update(bytes);
    }
    let write_all = || {
        let parent = cache::folder(kind).ok_or_else(|| io::Error::other("there is none"))?;
        cache::make_private(&parent)?;
        let folder = parent.join(&format!("{:x}", hasher.finalize())[..16]);
        files.iter().try_for_each(|(name, bytes)| write(&folder.join(name), bytes))?;
        Ok(folder)
    };
    write_all().map_err(|error: io::Error| UnpackError(error.to_string()))
}

/// Another referee may be reading the file, so it is replaced whole or left alone.
fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|found| found == bytes) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
