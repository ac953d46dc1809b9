//! The one folder that a sandboxed program may write in. It is new for each launch, and holds its
//! home, its temporary folders and a working copy of its own files.

use std::collections::VecDeque;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use crate::contract::{SCRATCH_PREFIX as PREFIX, SCRATCH_ROOT as ROOT};

/// A new folder is locked only a moment after it is made.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// A working copy has this much of a program's files, the smallest first, and links to the rest.
/// So a launch stays quick, however large an engine's weights are.
const COPIED_FILES: usize = 1000;
const COPIED_MB: u64 = 32;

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
        // The path is made canonical, because that is how /proc names the files in it.
        let folder = builder.tempdir_in(std::env::temp_dir().canonicalize()?)?;
        let lock = File::open(&folder)?;
        lock.lock_shared()?;
        Ok(Scratch { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Makes the folder `name` in it.
    pub fn make(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.path().join(name);
        fs::create_dir(&folder).map(|()| folder)
    }

    /// Makes a copy of the program's `folder`, in which it may write, as a debug log does.
    ///
    /// The copy has the path of the `original`, below a root of its own. So a path from there to
    /// what is `allowed` leads where it did, and a traceback can name the real files.
    pub fn working_copy(
        &self,
        folder: &Path,
        original: &Path,
        allowed: &[PathBuf],
    ) -> io::Result<PathBuf> {
        let root = self.make(ROOT)?;
        let below_root = |path: &Path| {
            io::Result::Ok(
                root.join(path.canonicalize()?.components().skip(1).collect::<PathBuf>()),
            )
        };
        let copy = below_root(original).or_else(|_| below_root(folder))?;
        fs::create_dir_all(&copy)?;
        copy_or_link(folder.canonicalize()?, &copy)?;
        for path in allowed {
            link_what_is_missing(&path.canonicalize()?, &below_root(path)?, &root);
        }
        Ok(copy)
    }
}

/// Makes `to` a link to `from`. If `to` is a folder that we made, links the entries that it lacks.
fn link_what_is_missing(from: &Path, to: &Path, root: &Path) {
    // Nothing is ever made through a link, which may be the program's own.
    if to.ancestors().take_while(|above| *above != root).any(Path::is_symlink) {
        return;
    }
    if to.is_dir() {
        for entry in fs::read_dir(from).into_iter().flatten().flatten() {
            link_what_is_missing(&entry.path(), &to.join(entry.file_name()), root);
        }
    } else {
        let _ = fs::create_dir_all(to.parent().unwrap_or(root)).and_then(|()| symlink(from, to));
    }
}

fn copy_or_link(folder: PathBuf, copy: &Path) -> io::Result<()> {
    let (mut files_left, mut bytes_left) = (COPIED_FILES, COPIED_MB << 20);
    let mut unvisited = VecDeque::from([(folder, copy.to_path_buf())]);
    while let Some((from, to)) = unvisited.pop_front() {
        let describe = |entry: fs::DirEntry| Some((entry.metadata().ok()?, entry.file_name()));
        let mut entries: Vec<_> = fs::read_dir(&from)?.flatten().filter_map(describe).collect();
        entries.sort_by_key(|(metadata, _)| metadata.len());
        for (metadata, name) in entries {
            let (original, copy) = (from.join(&name), to.join(&name));
            // A folder's entries are counted as it is made, so none is left half full.
            let inside = || fs::read_dir(&original).map_or(usize::MAX, Iterator::count);
            if metadata.is_dir()
                && let Some(left) = files_left.checked_sub(inside())
            {
                files_left = left;
                fs::create_dir(&copy)?;
                unvisited.push_back((original, copy));
            } else if metadata.is_file() && metadata.len() <= bytes_left {
                bytes_left -= fs::copy(&original, &copy)?.min(bytes_left);
            } else if metadata.is_symlink() {
                symlink(fs::read_link(&original)?, &copy)?;
            } else {
                symlink(&original, &copy)?;
            }
        }
    }
    Ok(())
}

/// Removes the scratch folders that this user's agents left behind when they were killed.
pub fn remove_abandoned() {
    let user = nix::unistd::geteuid().as_raw();
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        let is_ours_and_old = |metadata: fs::Metadata| {
            let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
            metadata.is_dir()
                && metadata.uid() == user
                && age.is_some_and(|age| age > ABANDONED_AFTER)
        };
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(is_ours_and_old)
            && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok())
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
