//! Building each bot once, in a copy of its files that is named after their digest.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use player_agent::build::{Job, Outcome};
use player_agent::sandbox::Sandbox;

use super::BotError;
use super::files::Files;
use super::own_files::OwnFiles;
use super::recipe::BUILT;
use crate::process::launch::own_program;

/// The hidden command that runs one build.
pub const COMMAND: &str = "build-bot";

/// A build's temporary folder, within its copy.
const TEMPORARY: &str = ".temporary";

/// The extension of the file beside each copy. It holds one byte once the copy is built, and its
/// modification time is when the copy was last used.
const BUILT_MARKER: &str = "built";

/// The extension of the file that is locked while a snapshot in the cache is in use.
const IN_USE_LOCK: &str = "held";

/// A copy in the user's cache is removed when it has not been used for this long.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// Where copies are kept, and the limits on building them.
pub(super) struct Copies {
    /// `None` is the user's cache.
    pub folder: Option<PathBuf>,
    pub sandbox: Option<Sandbox>,
    pub time: Duration,
}

impl Copies {
    /// The folder that holds `files`, the player's `own` files, and what `build` made of them.
    pub fn get_or_build(
        &self,
        files: &Files,
        own: &OwnFiles,
        build: Option<&Vec<String>>,
    ) -> Result<String, BotError> {
        let parent = self.folder.clone().map_or_else(cache, Ok)?;
        // The output of an unconfined build is not reused in the sandbox.
        let build_key = format!("{build:?} {} {}", self.sandbox.is_some(), own.layout());
        let name = games::Seed::new(files.digest()).derive(build_key);
        let unwritable =
            |error| BotError::Machine(format!("cannot write in {}: {error}", parent.display()));
        let origin_id = games::Seed::new(own.base.to_string_lossy()).derive("family");
        let (origin_id, name) = (&origin_id.reveal()[..8], &name.reveal()[..16]);
        let is_cached_snapshot = self.folder.is_none() && own.base != Path::new("");
        let name = if is_cached_snapshot { format!("{origin_id}-{name}") } else { name.into() };
        let copy = path::absolute(parent.join(&name)).map_err(unwritable)?;

        make_private(&parent).map_err(unwritable)?;
        if is_cached_snapshot {
            lock_until_exit(&copy).map_err(unwritable)?;
        }
        // The marker is outside the folder that the build may write in. It is also a lock, so that
        // another build of the same files waits for this one.
        let mut marker = File::options();
        let marker =
            marker.read(true).append(true).create(true).open(copy.with_extension(BUILT_MARKER));
        let mut marker = marker.map_err(unwritable)?;
        let _ = marker.lock();
        let _ = marker.set_modified(SystemTime::now());
        if marker.read(&mut [0]).map_err(unwritable)? == 1 && copy.is_dir() {
            return utf8_path(&copy);
        }
        if self.folder.is_none() {
            // Every edit makes another snapshot of the same folder, which may be large.
            let is_superseded = |other: &str| is_cached_snapshot && other.starts_with(origin_id);
            prune(&parent, |other, age| other != name && (age > KEPT_FOR || is_superseded(other)));
        }
        marker.set_len(0).and_then(|()| remove(&copy)).map_err(unwritable)?;
        fs::create_dir_all(copy.join(BUILT)).map_err(unwritable)?;
        own.copy_to(&copy)?;
        // This also makes read-only files writable, so that `files` can replace them.
        make_executable(&copy).map_err(unwritable)?;
        files.write(&copy)?;
        make_executable(&copy).map_err(unwritable)?;
        if let Some(argv) = build {
            let temporary = copy.join(TEMPORARY);
            fs::create_dir(&temporary).map_err(unwritable)?;
            let (argv, folder, sandbox) = (argv.clone(), utf8_path(&copy)?, self.sandbox.clone());
            let job = Job { argv, folder, temporary, time: self.time, sandbox };
            let Outcome { failure, output } = run(&job)?;
            let _ = remove(&job.temporary);
            if let Some(failure) = failure {
                return Err(BotError::Build { failure, output: tidy(&output, &job.folder) });
            }
            make_executable(&copy).map_err(unwritable)?;
        }
        marker.write_all(b"\n").map_err(unwritable)?;
        utf8_path(&copy)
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

/// Keeps other runs from pruning `copy` for as long as this process lives.
fn lock_until_exit(copy: &Path) -> io::Result<()> {
    let path = copy.with_extension(IN_USE_LOCK);
    loop {
        let lock = File::options().read(true).append(true).create(true).open(&path)?;
        let _ = lock.lock_shared();
        // Another run may have pruned it while we waited for the lock.
        if path.exists() {
            std::mem::forget(lock);
            return Ok(());
        }
    }
}

/// Removes each copy in `folder` that `is_stale`, given its name and the time since its last use.
/// One that a run has locked is kept.
fn prune(folder: &Path, is_stale: impl Fn(&str, Duration) -> bool) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for marker in paths.filter(|path| path.extension() == Some(BUILT_MARKER.as_ref())) {
        let (copy, lock_path) = (marker.with_extension(""), marker.with_extension(IN_USE_LOCK));
        let last_used = fs::metadata(&marker).and_then(|metadata| metadata.modified());
        let age = last_used.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
        if !is_stale(&copy.file_name().unwrap_or_default().to_string_lossy(), age) {
            continue;
        }
        let lock = File::options().append(true).open(&lock_path).ok();
        if lock.as_ref().is_none_or(|lock| lock.try_lock().is_ok()) && remove(&copy).is_ok() {
            let _ = fs::remove_file(marker);
            let _ = fs::remove_file(lock_path);
        }
    }
}

/// Removes the copies in `folder` except the `used` ones. Every edit of a bot makes a new one.
pub fn remove_unused(folder: &Path, used: &[&str]) {
    prune(folder, |name, _| !used.iter().any(|used| Path::new(used).ends_with(name)));
}

/// The folder for copies in the user's cache.
fn cache() -> Result<PathBuf, BotError> {
    let problem = || BotError::Machine("there is no folder to build in; set HOME".into());
    Ok(dirs::cache_dir().ok_or_else(problem)?.join("referee").join("bots"))
}

/// Runs `job` in a child process of this program, which exits when its standard input closes.
fn run(job: &Job) -> Result<Outcome, BotError> {
    let run_child = || -> anyhow::Result<Outcome> {
        let (stdin, _lifeline) = io::pipe()?;
        let mut command = Command::new(own_program()?);
        command.arg(COMMAND).arg(serde_json::to_string(job)?).stdin(stdin).stdout(Stdio::piped());
        let ended = command.output()?;
        anyhow::ensure!(
            ended.status.success(),
            "{}",
            String::from_utf8_lossy(&ended.stderr).trim()
        );
        Ok(serde_json::from_slice(&ended.stdout)?)
    };
    run_child().map_err(|error| BotError::Machine(format!("cannot run its build: {error:#}")))
}

/// What a program printed in `folder`, without that folder's path or the JVM's notices.
pub fn tidy(output: &str, folder: &str) -> String {
    let lines = output.lines().filter(|line| !line.starts_with("Picked up JAVA_TOOL_OPTIONS"));
    let shown = |line: &str| {
        let line =
            line.replace(&format!("file://{folder}/"), "").replace(&format!("{folder}/"), "");
        protocol::text::printable(&line.replace('\t', "    ")) + "\n"
    };
    lines.map(shown).collect()
}

pub(super) fn utf8_path(path: &Path) -> Result<String, BotError> {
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
