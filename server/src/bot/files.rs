//! A bot's files, in memory. So no path, link or size in them is ever trusted on disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::file_names::{is_junk, is_source, stem_and_extension};
use super::{BotError, MAX_FILES, MAX_MB};

/// Files that are for a reader, and say nothing of where the program is.
const DOCUMENTS: [&str; 9] = ["pdf", "doc", "docx", "odt", "rtf", "md", "html", "png", "jpg"];

/// Each file by its path, with `/` between the parts.
#[derive(Debug, Clone, Default)]
pub struct Files {
    contents: BTreeMap<String, Vec<u8>>,
    bytes: u64,
}

/// Whether the file at `path` is for a reader.
pub fn is_document(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    DOCUMENTS.contains(&&*extension) || stem.eq_ignore_ascii_case("readme")
}

pub fn unreadable(path: &Path, error: impl std::fmt::Display) -> BotError {
    BotError::Machine(format!("cannot read {}: {error}", path.display()))
}

/// The file `top`, or each file in the folder `top`, as `cp -rL` would copy it to `name`: its new
/// name, and where it is. Junk is left out.
pub fn copied_as(
    top: &Path,
    name: &Path,
) -> impl Iterator<Item = walkdir::Result<(String, PathBuf)>> {
    let is_kept =
        |entry: &DirEntry| entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy());
    let named = move |entry: DirEntry| {
        let inner = entry.path().strip_prefix(top).unwrap_or(entry.path());
        let parts: Vec<_> = name.iter().chain(inner).map(|part| part.to_string_lossy()).collect();
        entry.file_type().is_file().then(|| (parts.join("/"), entry.path().into()))
    };
    let entries = WalkDir::new(top).follow_links(true).into_iter().filter_entry(is_kept);
    entries.filter_map(move |entry| entry.map(named).transpose())
}

impl Files {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.contents.keys().map(String::as_str)
    }

    /// Their total size in bytes.
    pub fn size(&self) -> u64 {
        self.bytes
    }

    /// The text of the file `name`, which is empty if there is none.
    pub fn text(&self, name: &str) -> String {
        self.contents
            .get(name)
            .map(|bytes| crate::common::text_file::decode(bytes))
            .unwrap_or_default()
    }

    /// Adds the contents of `reader` as the file `name`, or stops as soon as a limit is exceeded.
    pub fn add(&mut self, name: &str, reader: impl Read) -> io::Result<Result<(), BotError>> {
        let (mut bytes, room) = (Vec::new(), (MAX_MB << 20) - self.bytes);
        reader.take(room + 1).read_to_end(&mut bytes)?;
        Ok(self.insert(name, bytes))
    }

    /// A file that this replaces still counts, or a zip could repeat one name for hours.
    pub fn insert(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), BotError> {
        if self.bytes + bytes.len() as u64 > MAX_MB << 20 {
            return Err(BotError::TooLarge);
        }
        if self.contents.len() >= MAX_FILES {
            return Err(BotError::TooManyFiles);
        }
        self.bytes += bytes.len() as u64;
        self.contents.insert(name.into(), bytes);
        Ok(())
    }

    /// Adds all of `other`, which replace any files of the same names.
    pub fn insert_all(&mut self, other: Files) -> Result<(), BotError> {
        other.contents.into_iter().try_for_each(|(name, bytes)| self.insert(&name, bytes))
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.contents.get(name).map(Vec::as_slice)
    }

    pub fn remove(&mut self, name: &str) -> Option<Vec<u8>> {
        self.contents.remove(name).inspect(|bytes| self.bytes -= bytes.len() as u64)
    }

    /// Adds the file at `path` as `name`.
    pub fn add_file(&mut self, name: &str, path: &Path) -> Result<(), BotError> {
        let added = File::open(path).and_then(|file| self.add(name, file));
        added.map_err(|error| unreadable(path, error))?
    }

    /// Adds the files in `folder` that are `wanted`. A link is left out: it could lead to a secret.
    pub fn add_folder(&mut self, folder: &Path, wanted: fn(&str) -> bool) -> Result<(), BotError> {
        let is_kept = |entry: &walkdir::DirEntry| !is_junk(&entry.file_name().to_string_lossy());
        for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_kept) {
            let entry = entry.map_err(|error| unreadable(folder, error))?;
            let parts = entry.path().strip_prefix(folder).unwrap_or(entry.path()).iter();
            let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            if entry.file_type().is_file() && wanted(&name) {
                self.add_file(&name, entry.path())?;
            }
        }
        Ok(())
    }

    pub fn has_code(&self) -> bool {
        self.names().any(is_source) || self.manifest().is_some()
    }

    /// The name of the outermost `bot.toml`.
    pub fn manifest(&self) -> Option<&str> {
        let is_manifest = |name: &&str| {
            name.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case("bot.toml"))
        };
        self.names().filter(is_manifest).min_by_key(|name| name.matches('/').count())
    }

    /// The folder that the bot runs in, with a `/` after it, or nothing for the top. That is the
    /// folder of its `bot.toml`, or else the innermost that holds everything except its documents.
    pub fn root(&self) -> String {
        let names: Vec<&str> = match self.manifest() {
            Some(manifest) => vec![manifest],
            None => self.names().filter(|name| !is_document(name)).collect(),
        };
        let first = names.first().copied().unwrap_or_default();
        let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
        // A package with code of its own is imported by its name, which must not be lost.
        let is_package = |folder: &str| {
            let init = self.get(&format!("{folder}__init__.py"));
            self.manifest().is_none() && init.is_some_and(|code| !code.trim_ascii().is_empty())
        };
        let holds_all = |folder: &str| names.iter().all(|name| name.starts_with(folder));
        let root = folders.find(|folder| holds_all(folder) && !is_package(folder));
        root.unwrap_or_default().into()
    }

    /// Only the files in [`Files::root`], named from there.
    pub fn at_its_root(self) -> Files {
        let root = self.root();
        self.within(&root)
    }

    /// Only the files whose names begin with `root`, named from there.
    pub fn within(self, root: &str) -> Files {
        let inside = |(name, bytes): (String, _)| Some((name.strip_prefix(root)?.into(), bytes));
        let contents: BTreeMap<String, Vec<u8>> =
            self.contents.into_iter().filter_map(inside).collect();
        Files { bytes: contents.values().map(|bytes| bytes.len() as u64).sum(), contents }
    }

    /// The same files, with `folders` before each name.
    pub fn under(self, folders: &str) -> Files {
        let moved = |(name, bytes)| (format!("{folders}{name}"), bytes);
        Files { contents: self.contents.into_iter().map(moved).collect(), ..self }
    }

    /// A hash of the files' names and contents, as 32 hex digits.
    pub fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        for (name, bytes) in &self.contents {
            hasher.update(format!("{name}\0{}\0", bytes.len()));
            hasher.update(bytes);
        }
        format!("{:.32x}", hasher.finalize())
    }

    /// Writes every file in the empty `folder`.
    pub fn write(&self, folder: &Path) -> Result<(), BotError> {
        for (name, bytes) in &self.contents {
            let path = folder.join(name);
            let made = fs::create_dir_all(path.parent().unwrap_or(folder));
            made.and_then(|()| fs::write(&path, bytes)).map_err(|error| match error.kind() {
                ErrorKind::AlreadyExists
                | ErrorKind::NotADirectory
                | ErrorKind::IsADirectory
                | ErrorKind::InvalidFilename
                | ErrorKind::InvalidInput => BotError::BadName(name.clone()),
                _ => BotError::Machine(format!("cannot write {}: {error}", path.display())),
            })?;
        }
        Ok(())
    }
}

#[cfg(test)]
impl Files {
    pub fn of_texts(texts: &[(&str, &str)]) -> Files {
        let mut files = Files::default();
        texts.iter().for_each(|(name, text)| files.insert(name, text.as_bytes().into()).unwrap());
        files
    }
}
