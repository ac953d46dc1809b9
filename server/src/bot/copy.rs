//! Building each bot once, in a copy of its files that is named after their digest.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use player_agent::build::{FAILED, Job, Outcome};
use player_agent::sandbox::Sandbox;

use super::BotError;
use super::diagnosis::{fails_by_its_own_means, file_with_plain_error};
use super::files::Files;
use super::own_files::OwnFiles;
use super::recipe::{BUILT, Build};
use crate::common::cache::{self, make_private};
use crate::process::launch::own_program;

/// The hidden command that runs one build.
pub const COMMAND: &str = "build-bot";

/// A build's temporary folder, within its copy.
const TEMPORARY: &str = ".temporary";

/// The extension of the file beside each copy. It holds a line break once the copy is built, or a
/// [`PlainError`]. Its modification time is when the copy was last used.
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

/// A build that would fail in the same way again, for as long as the compiler is the same.
#[derive(serde::Serialize, serde::Deserialize)]
struct PlainError {
    compiler: String,
    output: String,
    file: String,
}

impl PlainError {
    /// What changes when the first program in `builds` is replaced or upgraded.
    fn compiler_of(builds: &[Build]) -> String {
        let name = builds.iter().flatten().flatten().next();
        let path = name.and_then(|name| which::which(name).ok()?.canonicalize().ok());
        let changed = path.as_ref().and_then(|path| path.metadata().ok()?.modified().ok());
        format!("{path:?} {changed:?}")
    }
}

impl Copies {
    /// Tries `builds` on `files`, and keeps nothing.
    pub fn try_build(&self, files: &Files, builds: &[Build]) -> Result<(), BotError> {
        let folder = tempfile::tempdir()
            .map_err(|error| BotError::Machine(format!("cannot make a folder: {error}")))?;
        let (folder, sandbox) = (Some(folder.path().into()), self.sandbox.clone());
        let copies = Copies { folder, sandbox, time: self.time };
        copies.get_or_build(files, &OwnFiles::default(), builds).map(drop)
    }

    /// The folder that holds `files`, the player's `own` files, and what was made of them by the
    /// first of `builds` that works.
    pub fn get_or_build(
        &self,
        files: &Files,
        own: &OwnFiles,
        builds: &[Build],
    ) -> Result<String, BotError> {
        let parent = self.folder.clone().map_or_else(cache, Ok)?;
        // The output of an unconfined build is not reused in the sandbox.
        let build_key = format!("{builds:?} {} {}", self.sandbox.is_some(), own.layout());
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
        let mut options = File::options();
        // Windows does not let a file be emptied that was opened to append.
        options.read(true).write(true).create(true).truncate(false);
        let mut marker = options.open(copy.with_extension(BUILT_MARKER)).map_err(unwritable)?;
        let _ = marker.lock();
        let _ = marker.set_modified(SystemTime::now());
        let mut outcome = Vec::new();
        marker.read_to_end(&mut outcome).map_err(unwritable)?;
        if outcome == b"\n" && copy.is_dir() {
            return utf8_path(&copy);
        }
        if let Ok(PlainError { compiler, output, file }) = serde_json::from_slice(&outcome)
            && compiler == PlainError::compiler_of(builds)
        {
            return Err(BotError::Build {
                failure: FAILED.into(),
                output,
                faulty_file: Some(file),
            });
        }
        if self.folder.is_none() {
            // Every edit makes another snapshot of the same folder, which may be large.
            let is_superseded = |other: &str| is_cached_snapshot && other.starts_with(origin_id);
            prune(&parent, |other, age| other != name && (age > KEPT_FOR || is_superseded(other)));
        }
        marker.set_len(0).and_then(|()| marker.rewind()).map_err(unwritable)?;
        remove(&copy).map_err(unwritable)?;
        fs::create_dir_all(copy.join(BUILT)).map_err(unwritable)?;
        own.copy_to(&copy)?;
        // This also makes read-only files writable, so that `files` can replace them.
        make_executable(&copy).map_err(unwritable)?;
        files.write(&copy)?;
        make_executable(&copy).map_err(unwritable)?;
        if let Err(error) = self.build(&copy, files, builds) {
            if let BotError::Build { output, faulty_file: Some(file), .. } = error.clone() {
                let plain = PlainError { compiler: PlainError::compiler_of(builds), output, file };
                let _ = serde_json::to_writer(&marker, &plain);
            }
            return Err(error);
        }
        make_executable(&copy).map_err(unwritable)?;
        marker.write_all(b"\n").map_err(unwritable)?;
        utf8_path(&copy)
    }

    /// Tries each of `builds` in `copy`, which holds `files`, until one works. The error is the
    /// first that is not a plain one, so a plain error in a draft cannot hide a missing library.
    fn build(&self, copy: &Path, files: &Files, builds: &[Build]) -> Result<(), BotError> {
        let mut errors = Vec::new();
        for commands in builds {
            match commands.iter().try_for_each(|argv| self.run_in(copy, files, argv)) {
                Ok(()) => return Ok(()),
                Err(error) if matches!(&error, BotError::Build { failure, .. } if failure == FAILED) =>
                {
                    errors.push(error);
                }
                // Another way would only meet the same limit.
                Err(error) => return Err(error),
            }
        }
        if let Some(BotError::Build { faulty_file: Some(file), .. }) = errors.first() {
            let code = files.text(file);
            errors.retain(|one| one.earns_zero() || !fails_by_its_own_means(one.output(), &code));
        }
        errors.into_iter().min_by_key(BotError::earns_zero).map_or(Ok(()), Err)
    }

    fn run_in(&self, copy: &Path, files: &Files, argv: &[String]) -> Result<(), BotError> {
        let temporary = copy.join(TEMPORARY);
        fs::create_dir_all(&temporary).map_err(|error| {
            BotError::Machine(format!("cannot write in {}: {error}", copy.display()))
        })?;
        let (argv, folder, sandbox) = (argv.into(), utf8_path(copy)?, self.sandbox.clone());
        let job = Job { argv, folder, temporary, time: self.time, sandbox };
        let Outcome { failure, output } = run(&job)?;
        let _ = remove(&job.temporary);
        let Some(failure) = failure else { return Ok(()) };
        let output = tidy(&output, &job.folder);
        let faulty_file = file_with_plain_error(&output, files).filter(|_| failure == FAILED);
        Err(BotError::Build { failure, output, faulty_file })
    }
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
        // Windows locks no file that was opened only to append.
        let lock = File::options().read(true).append(true).open(&lock_path).ok();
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
    cache::folder("bots").ok_or_else(problem)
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
