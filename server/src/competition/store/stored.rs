//! The small JSON files of a tournament's folder. Each names its format and version, and is
//! written whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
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
        let value: Value = serde_json::from_str(&text).context(format!("{name} is damaged"))?;
        match value["version"].as_u64().filter(|_| value["format"] == Self::FORMAT) {
            Some(newer) if newer > Self::VERSION => bail!(
                "{name} has version {newer}, newer than the {} that this referee reads: upgrade it",
                Self::VERSION
            ),
            Some(1..) => {}
            _ => bail!("{name} is not a {} file", Self::FORMAT),
        }
        serde_json::from_value(value).context(format!("{name} is damaged"))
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
