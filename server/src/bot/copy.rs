//! Building each bot once, in a copy of its files that is named after their digest.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use player_agent::build::{Job, Outcome};

use super::BotError;
use super::builder::Builder;
use super::files::Files;
use super::own_files::OwnFiles;
use super::recipe::BUILT;
use crate::process::launch::own_program;

/// The hidden command that runs one build.
pub const COMMAND: &str = "build-bot";

/// A build's temporary folder, within its copy.
const TEMPORARY: &str = ".temporary";

/// The ending of the file that is locked while a snapshot in the cache is in use.
const HELD: &str = "held";

/// A copy in the user's cache is removed when it has not been used for this long.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

impl Builder {
    /// The folder in which `files` are made by `build`, among the player's `own` files. It is made
    /// unless it is there.
    pub(super) fn copy(
        &self,
        files: &Files,
        own: &OwnFiles,
        build: Option<&Vec<String>>,
    ) -> Result<String, BotError> {
        let all = self.folder.clone().map_or_else(cache, Ok)?;
        // What a build made while it was free is not trusted in the sandbox.
        let how = format!("{build:?} {} {}", self.sandbox.is_some(), own.layout());
        let name = games::Seed::new(files.digest()).derive(how);
        let unwritable =
            |error| BotError::Machine(format!("cannot write in {}: {error}", all.display()));
        let family = games::Seed::new(own.base.to_string_lossy()).derive("family");
        let (family, name) = (&family.reveal()[..8], &name.reveal()[..16]);
        let is_cached_snapshot = self.folder.is_none() && own.base != Path::new("");
        let name = if is_cached_snapshot { format!("{family}-{name}") } else { name.into() };
        let copy = path::absolute(all.join(name)).map_err(unwritable)?;

        make_private(&all).map_err(unwritable)?;
        if is_cached_snapshot {
            hold_until_exit(&copy).map_err(unwritable)?;
        }
        // The mark is out of the build's reach. It is a lock too, so that a twin waits for us.
        let mut mark = File::options();
        let mark = mark.read(true).append(true).create(true).open(copy.with_extension("built"));
        let mut mark = mark.map_err(unwritable)?;
        let _ = mark.lock();
        let _ = mark.set_modified(std::time::SystemTime::now());
        if mark.read(&mut [0]).map_err(unwritable)? == 1 && copy.is_dir() {
            return text_of(&copy);
        }
        if is_cached_snapshot {
            remove_earlier(&all, family);
        }
        mark.set_len(0).and_then(|()| remove(&copy)).map_err(unwritable)?;
        fs::create_dir_all(copy.join(BUILT)).map_err(unwritable)?;
        own.copy_to(&copy)?;
        // One that was read-only must take its new text.
        make_executable(&copy).map_err(unwritable)?;
        files.write(&copy)?;
        make_executable(&copy).map_err(unwritable)?;
        if let Some(words) = build {
            let temporary = copy.join(TEMPORARY);
            fs::create_dir(&temporary).map_err(unwritable)?;
            let (words, folder, sandbox) = (words.clone(), text_of(&copy)?, self.sandbox.clone());
            let job = Job { words, folder, temporary, time: self.time, sandbox };
            let Outcome { failure, output } = run(&job)?;
            let _ = remove(&job.temporary);
            if let Some(failure) = failure {
                return Err(BotError::Build { failure, output: tidy(&output, &job.folder) });
            }
            make_executable(&copy).map_err(unwritable)?;
        }
        mark.write_all(b"\n").map_err(unwritable)?;
        text_of(&copy)
    }
}

/// A copy must not show other users what its original did not.
fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Shows other runs that the snapshot `copy` is in use, for as long as this process lives.
fn hold_until_exit(copy: &Path) -> io::Result<()> {
    let mut options = File::options();
    let held = options.read(true).append(true).create(true).open(copy.with_extension(HELD))?;
    let _ = (held.lock_shared(), held.set_modified(std::time::SystemTime::now()));
    std::mem::forget(held);
    Ok(())
}

/// Removes the snapshots of one `family` in the `cache` that no run holds. They are of one folder,
/// which may be large, and every edit makes another.
fn remove_earlier(cache: &Path, family: &str) {
    for entry in fs::read_dir(cache).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if name.starts_with(family)
            && name.ends_with(HELD)
            && let Ok(held) = File::options().append(true).open(&path)
            && held.try_lock().is_ok()
        {
            let _ = remove(&path.with_extension(""));
        }
    }
}

/// Removes the copies in `folder` but those that are `used`. Every edit of a bot makes a new one.
pub fn remove_unused(folder: &Path, used: &[&str]) {
    for mark in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let copy = mark.with_extension("");
        let is_used = used.iter().any(|used| Path::new(used).file_name() == copy.file_name());
        if mark.extension().is_some_and(|ending| ending == "built") && !is_used {
            let _ = remove(&copy).and_then(|()| fs::remove_file(&mark));
        }
    }
}

/// The user's own folder for copies, with those that have long been unused cleared out.
fn cache() -> Result<PathBuf, BotError> {
    let problem = || BotError::Machine("there is no folder to build in; set HOME".into());
    let folder = dirs::cache_dir().ok_or_else(problem)?.join("referee").join("bots");
    for mark in fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let age = fs::metadata(&mark).ok().and_then(|facts| facts.modified().ok()?.elapsed().ok());
        if mark.extension().is_some() && age.is_some_and(|age| age > KEPT_FOR) {
            let _ = remove(&mark.with_extension("")).and_then(|()| fs::remove_file(&mark));
        }
    }
    Ok(folder)
}

/// Has a process of our own do `job`. Its stdin is its lifeline, as a player's is.
fn run(job: &Job) -> Result<Outcome, BotError> {
    let ask = || -> anyhow::Result<Outcome> {
        let (theirs, _lifeline) = io::pipe()?;
        let mut command = Command::new(own_program()?);
        command.arg(COMMAND).arg(serde_json::to_string(job)?).stdin(theirs).stdout(Stdio::piped());
        let ended = command.output()?;
        anyhow::ensure!(
            ended.status.success(),
            "{}",
            String::from_utf8_lossy(&ended.stderr).trim()
        );
        Ok(serde_json::from_slice(&ended.stdout)?)
    };
    ask().map_err(|error| BotError::Machine(format!("cannot run its build: {error:#}")))
}

/// What a program printed in `folder`, without what only tells of this machine.
pub fn tidy(output: &str, folder: &str) -> String {
    let lines = output.lines().filter(|line| !line.starts_with("Picked up JAVA_TOOL_OPTIONS"));
    let shown = |line: &str| {
        let line =
            line.replace(&format!("file://{folder}/"), "").replace(&format!("{folder}/"), "");
        protocol::text::printable(&line.replace('\t', "    ")) + "\n"
    };
    lines.map(shown).collect()
}

pub(super) fn text_of(path: &Path) -> Result<String, BotError> {
    let problem = || BotError::Machine(format!("the path {path:?} is not UTF-8; use another"));
    path.to_str().map(String::from).ok_or_else(problem)
}

fn remove(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// A zip often loses the mode of a script, and a build in the sandbox cannot set any.
fn make_executable(_folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    for entry in walkdir::WalkDir::new(_folder).into_iter().flatten() {
        if entry.file_type().is_file() {
            let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
            fs::set_permissions(entry.path(), mode)?;
        }
    }
    Ok(())
}
