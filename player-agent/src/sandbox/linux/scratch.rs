//! The one folder that a sandboxed program may write in.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

const PREFIX: &str = "referee-scratch-";

/// A new folder is locked only a moment after it is made.
const OLD_ENOUGH: Duration = Duration::from_secs(60);

/// A new, empty folder. Dropping this removes it.
pub struct Scratch {
    folder: TempDir,
    /// Shows that the folder is in use.
    _lock: File,
}

impl Scratch {
    pub fn create() -> io::Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).permissions(Permissions::from_mode(0o700));
        // With no link in its path, that is how /proc names the files in it.
        let folder = builder.tempdir_in(std::env::temp_dir().canonicalize()?)?;
        let lock = File::open(&folder)?;
        lock.lock_shared()?;
        Ok(Scratch { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the folders of this user's agents that were killed before they could.
pub fn remove_abandoned() {
    let user = rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        let is_ours_and_old = |facts: fs::Metadata| {
            let age = facts.modified().ok().and_then(|time| time.elapsed().ok());
            facts.is_dir() && facts.uid() == user && age.is_some_and(|age| age > OLD_ENOUGH)
        };
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(is_ours_and_old)
            && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok())
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
