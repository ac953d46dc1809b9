//! The small JSON files of a tournament's folder, or of a log folder. Each names its format and
//! version, and is written whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::common::keys;
use crate::common::text_file;

/// Something that is kept in a file of its own.
pub trait Stored: Serialize + DeserializeOwned {
    const FILE: &str;
    const FORMAT: &str;
    /// The newest version that this program reads.
    const VERSION: u64 = 1;
    const READERS: Readers = Readers::Anyone;
    /// What follows the error for a file that cannot be understood.
    const IF_DAMAGED: &str = "";

    /// The version that it is written in.
    fn version(&self) -> u64 {
        Self::VERSION
    }

    /// Reads it from `folder`; `None` if the file is not there.
    fn load(folder: &Path) -> anyhow::Result<Option<Self>> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            return Ok(None);
        }
        let text = text_file::read(&path)?;
        let name = path.display();
        let damaged = |error| anyhow!("{name} is damaged: {error}{}", Self::IF_DAMAGED);
        let value: Value = serde_json::from_str(&text).map_err(damaged)?;
        match value["version"].as_u64().filter(|_| value["format"] == Self::FORMAT) {
            Some(newer) if newer > Self::VERSION => bail!(
                "{name} has version {newer}, newer than the {} that this referee reads: upgrade it",
                Self::VERSION
            ),
            Some(1..) => {}
            _ => bail!("{name} is not a {} file{}", Self::FORMAT, Self::IF_DAMAGED),
        }
        serde_json::from_value(value).map_err(damaged)
    }

    /// Reads it from `folder`, which is made if need be, and writes back what `change` makes of it.
    /// Another referee that does the same meanwhile waits for its turn, so neither change is lost.
    fn update<T>(
        folder: &Path,
        change: impl FnOnce(&mut Self) -> anyhow::Result<T>,
    ) -> anyhow::Result<T>
    where
        Self: Default,
    {
        let path = folder.join(format!(".{}.lock", Self::FILE));
        let turn = fs::create_dir_all(folder).and_then(|()| open_lock_file(&path));
        let turn = turn.with_context(|| format!("cannot write in {}", folder.display()))?;
        // Some network file systems have no locks; a folder there is used without one.
        let _ = turn.lock();
        let mut stored = Self::load(folder)?.unwrap_or_default();
        let before = stored.to_text();
        let outcome = change(&mut stored)?;
        if stored.to_text() != before {
            stored.save(folder)?;
            // A key on a printed slip must outlast a flat battery too. Some file systems cannot
            // promise that, and are used all the same.
            if Self::READERS == Readers::Owner {
                let file = File::options().write(true).open(folder.join(Self::FILE));
                let _ = file.and_then(|file| file.sync_all());
            }
        }
        Ok(outcome)
    }

    /// Writes it in `folder`, in place of what is there.
    fn save(&self, folder: &Path) -> anyhow::Result<()> {
        replace(&folder.join(Self::FILE), &self.to_text(), Self::READERS)
    }

    /// The contents of its file.
    fn to_text(&self) -> String {
        #[derive(Serialize)]
        struct Marked<'a, T> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            body: &'a T,
        }
        let marked = Marked { format: Self::FORMAT, version: self.version(), body: self };
        serde_json::to_string_pretty(&marked).expect("it is plain data") + "\n"
    }
}

/// NFS grants a lock only on a file that is open for that use, so it is opened for both.
pub fn open_lock_file(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

/// Who may read a file, on a system that has permissions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    Anyone,
    Owner,
}

/// Puts `text` at `path`, in place of what is there.
pub fn replace(path: &Path, text: &str, readers: Readers) -> anyhow::Result<()> {
    write_through_temp_file(path, text, readers, |temp| fs::rename(temp, path))
}

/// Puts `text`, which has a seed in it, at `path`, unless a file is there, or another referee gets
/// one there first.
pub fn create(path: &Path, text: &str) -> anyhow::Result<()> {
    write_through_temp_file(path, text, Readers::Owner, |temp| match fs::hard_link(temp, path) {
        // FAT has no links.
        Err(_) if !path.exists() => fs::rename(temp, path),
        _ => Ok(()),
    })
}

fn write_through_temp_file(
    path: &Path,
    text: &str,
    readers: Readers,
    publish: impl FnOnce(&PathBuf) -> io::Result<()>,
) -> anyhow::Result<()> {
    let temp = path.with_extension(format!("{}.tmp", keys::new_key()));
    let mut options = OpenOptions::new();
    if readers == Readers::Owner {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let file = options.write(true).create_new(true).open(&temp);
    let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
    let published = written.and_then(|()| publish(&temp));
    let _ = fs::remove_file(&temp);
    published.with_context(|| format!("cannot write {}", path.display()))
}
