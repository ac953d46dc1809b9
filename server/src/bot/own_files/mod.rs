//! A launched player's own files. A tournament identifies it by their contents, and it plays from a
//! snapshot of them.
//!
//! They are its folder and the [`named_paths`] in its command, without its [`surroundings`].
//! [`gathering`] finds them. A student who tries an assignment plays a [`draft`] of a submission
//! instead.

mod companions;
mod draft;
mod gathering;
mod named_paths;
mod surroundings;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub(super) use self::companions::named_in;
pub use self::draft::DraftSubmission;
pub(super) use self::named_paths::is_environment;
pub use self::surroundings::Surroundings;
use super::BotError;
use super::file_names::is_junk;
use super::files::{Files, unreadable};

/// Everything is listed by its name in the snapshot.
#[derive(Debug, Clone, Default)]
pub struct OwnFiles {
    /// Where each file is, and its hash.
    files: BTreeMap<PathBuf, (PathBuf, String)>,
    /// Even an empty one may be where the player writes.
    folders: BTreeSet<PathBuf>,
    /// What is linked to, and not copied.
    links: BTreeMap<PathBuf, PathBuf>,
    /// What is among its files, and is ours or another player's.
    left_out: BTreeMap<PathBuf, PathBuf>,
    /// The hash of each file that it uses where it is: a program that is installed, or with no
    /// sandbox, a file that its command gives the absolute path of.
    in_place: BTreeMap<String, String>,
    /// The folder that it would run in.
    pub(super) base: PathBuf,
    /// Its command, as it reads in the snapshot.
    pub(super) argv: Vec<String>,
}

impl OwnFiles {
    /// The hash of each file.
    pub fn hashes(&self) -> BTreeMap<String, String> {
        let files = self.files.iter().map(|(name, (_, hash))| (slashed(name), hash.clone()));
        files.chain(self.in_place.clone()).collect()
    }

    /// A hash of the files' names and contents, as 32 hex digits.
    pub fn digest(&self) -> String {
        format!("{:.32x}", Sha256::digest(serde_json::json!(self.hashes()).to_string()))
    }

    /// Whether the file `name` is there, and is left out as ours or another player's.
    pub fn leaves_out(&self, name: &str) -> bool {
        Path::new(name).ancestors().any(|above| self.left_out.contains_key(above))
    }

    /// Whether it uses the file `name` where that is, and so may be what writes it.
    pub fn uses_in_place(&self, name: &str) -> bool {
        self.in_place.contains_key(name)
    }

    /// All that decides what a snapshot holds.
    pub(super) fn layout(&self) -> String {
        format!("{} {:?} {:?}", self.digest(), self.folders, self.links)
    }

    /// Reads into `files` those that are `wanted`, except for hidden ones.
    pub(super) fn load(
        &self,
        files: &mut Files,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<(), BotError> {
        for (name, (path, _)) in &self.files {
            let name = slashed(name);
            if wanted(&name) && !name.split('/').any(is_junk) {
                files.add_file(&name, path)?;
            }
        }
        Ok(())
    }

    /// Only those in the folder `root`, named from there.
    pub(super) fn within(&self, root: &str) -> OwnFiles {
        fn inside<T: Clone>(all: &BTreeMap<PathBuf, T>, root: &str) -> BTreeMap<PathBuf, T> {
            let renamed = |(name, rest): (&PathBuf, &T)| {
                Some((name.strip_prefix(root).ok()?.into(), rest.clone()))
            };
            all.iter().filter_map(renamed).collect()
        }
        let folders = self.folders.iter().flat_map(|name| name.strip_prefix(root)).map(Into::into);
        let (files, links) = (inside(&self.files, root), inside(&self.links, root));
        OwnFiles {
            files,
            links,
            folders: folders.collect(),
            base: self.base.join(root),
            ..OwnFiles::default()
        }
    }

    /// The same files, with `folders` before each name.
    pub(super) fn under(&self, folders: &str) -> OwnFiles {
        let moved = |name: &PathBuf| Path::new(folders).join(name);
        OwnFiles {
            files: self.files.iter().map(|(name, file)| (moved(name), file.clone())).collect(),
            links: self.links.iter().map(|(name, to)| (moved(name), to.clone())).collect(),
            folders: self.folders.iter().map(moved).collect(),
            base: self.base.clone(),
            ..OwnFiles::default()
        }
    }

    /// The name of each file.
    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        self.files.keys().map(|name| slashed(name))
    }

    /// Copies them into the folder `snapshot`.
    pub(super) fn copy_to(&self, snapshot: &Path) -> Result<(), BotError> {
        let failed = |error| BotError::Machine(format!("cannot copy to {snapshot:?}: {error}"));
        let parents = self.files.keys().filter_map(|name| name.parent());
        for folder in self.folders.iter().map(PathBuf::as_path).chain(parents) {
            fs::create_dir_all(snapshot.join(folder)).map_err(failed)?;
        }
        for (name, (path, hash)) in &self.files {
            let copy = snapshot.join(name);
            if fs::copy(path, &copy).and_then(|_| hash_of(&copy)).map_err(failed)? != *hash {
                return Err(unreadable(path, "it changed while it was copied; run this again"));
            }
        }
        #[cfg(unix)]
        for (name, target) in &self.links {
            // A file that the command names may have made a folder of it.
            if !snapshot.join(name).exists() {
                std::os::unix::fs::symlink(target, snapshot.join(name)).map_err(failed)?;
            }
        }
        Ok(())
    }
}

fn slashed(name: &Path) -> String {
    name.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The SHA-256 of the file at `path`.
pub fn hash_of(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}
