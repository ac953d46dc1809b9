//! The entries of a download, which is a folder, a zip or a tar.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::bot::BotError;
use crate::bot::archive::{self, Archive, Tar, UnpackError, Zip};
use crate::bot::file_names::{composed, is_archive, is_junk, is_source};
use crate::bot::files::{Files, unreadable};
use crate::common::lock;
use crate::settings::BadSetting;

/// The most that a whole download may hold, if it is a tar.
const MAX_TAR_GB: u64 = 16;

/// A file or a folder at the top of a download.
#[derive(Debug, Clone)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    place: Place,
}

#[derive(Debug, Clone)]
enum Place {
    Disk(PathBuf),
    /// In an archive, which is opened once for the whole class.
    Packed(Arc<Mutex<Pack>>, Vec<Member>),
}

/// A file or a folder in an archive.
#[derive(Debug, Clone)]
struct Member {
    /// From the entry that it is in. It is empty if the member is that entry.
    path: String,
    index: usize,
}

/// A download's archive, ready for its members to be read in any order.
#[derive(Debug)]
enum Pack {
    Zip(Zip<BufReader<File>>),
    /// The contents of a tar's members, one after another, and the start and the size of each.
    Tar(File, Vec<(u64, u64)>),
}

/// The entries of the download at `path`, in the order of their names.
pub fn list(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Entry>, BadSetting> {
    let entries = if path.is_dir() { list_folder(path) } else { list_archive(path, warnings) };
    entries.map_err(|error| match error {
        BotError::Unpack(UnpackError::BadZip(why)) => BadSetting(format!(
            "{} is neither a folder nor a zip ({why}); name the folder of all the submissions",
            path.display()
        )),
        BotError::Unpack(error) => BadSetting::new(error).in_file(path),
        other => BadSetting::new(other),
    })
}

fn list_folder(folder: &Path) -> Result<Vec<Entry>, BotError> {
    let found = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let paths = found.map_err(|error| unreadable(folder, error))?.into_iter().map(|one| one.path());
    let mut entries: Vec<_> =
        paths.filter(|path| path.is_dir() || path.is_file()).map(Entry::on_disk).collect();
    entries.retain(|entry| !is_junk(&entry.name));
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

fn list_archive(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Entry>, BotError> {
    let file = File::open(path).map_err(|error| unreadable(path, error))?;
    let (names, pack) = match Archive::open(BufReader::new(file), &path.to_string_lossy())? {
        Archive::Zip(mut zip) => (zip.names(), Pack::Zip(zip)),
        Archive::Tar(tar) => spool(tar)?,
    };
    let members = names.into_iter().enumerate().map(|(index, path)| Member { path, index });
    Ok(top_entries(&Arc::new(Mutex::new(pack)), members, warnings))
}

/// Copies the members of `tar` to a temporary file, which has no name and so is never left behind.
fn spool(tar: Tar<impl Read>) -> Result<(Vec<String>, Pack), BotError> {
    let failed = |error: io::Error| match error.kind() {
        ErrorKind::UnexpectedEof | ErrorKind::InvalidData | ErrorKind::InvalidInput => {
            UnpackError::BadTar(error.to_string()).into()
        }
        _ => BotError::Machine(format!("cannot unpack the tar to a temporary file: {error}")),
    };
    let mut file = tempfile::tempfile().map_err(failed)?;
    let (mut names, mut spans, mut end) = (Vec::new(), Vec::new(), 0);
    tar.for_each(MAX_TAR_GB, |name, _, contents| {
        let size = io::copy(contents, &mut file).map_err(failed)?;
        names.push(name.to_owned());
        spans.push((end, size));
        end += size;
        Ok(())
    })?;
    Ok((names, Pack::Tar(file, spans)))
}

/// Groups the `members` of an archive by the first part of their paths.
fn top_entries(
    pack: &Arc<Mutex<Pack>>,
    members: impl Iterator<Item = Member>,
    warnings: &mut Vec<String>,
) -> Vec<Entry> {
    let mut groups: BTreeMap<(String, bool), Vec<Member>> = BTreeMap::new();
    for Member { path, index } in members {
        let parts = archive::parts(&path);
        let Some((top, rest)) = parts.split_first() else { continue };
        if path.starts_with('/') || archive::climbs(top) {
            warnings.push(format!("warning: {path} has a path outside the zip, and is skipped"));
        } else if !is_junk(top) {
            let is_folder = !rest.is_empty() || path.ends_with('/');
            let slash = if !rest.is_empty() && path.ends_with('/') { "/" } else { "" };
            let member = Member { path: rest.join("/") + slash, index };
            groups.entry((top.to_string(), is_folder)).or_default().push(member);
        }
    }
    let entry = |((name, is_folder), members)| Entry {
        name,
        is_folder,
        place: Place::Packed(pack.clone(), members),
    };
    groups.into_iter().map(entry).collect()
}

impl Entry {
    pub fn on_disk(path: PathBuf) -> Entry {
        let name = composed(&path.file_name().unwrap_or_default().to_string_lossy());
        Entry { name, is_folder: path.is_dir(), place: Place::Disk(path) }
    }

    /// Whether it is a folder, an archive or a source file.
    pub fn may_be_a_bot(&self) -> bool {
        self.is_folder || is_archive(&self.name) || is_source(&self.name)
    }

    /// The entries in this folder.
    pub fn children(&self, warnings: &mut Vec<String>) -> Result<Vec<Entry>, BotError> {
        match &self.place {
            Place::Disk(path) => list_folder(path),
            Place::Packed(pack, members) => {
                Ok(top_entries(pack, members.iter().cloned(), warnings))
            }
        }
    }

    /// This file under the given `name`, or the files in this folder.
    pub fn read(&self, name: &str) -> Result<Files, BotError> {
        let mut files = Files::default();
        match &self.place {
            Place::Disk(path) if self.is_folder => {
                files.add_folder(path, |_| true)?;
                compose_names(&mut files)?;
            }
            Place::Disk(path) => files.add_file(name, path)?,
            Place::Packed(pack, members) => {
                let mut pack = lock(pack);
                for Member { path, index } in members {
                    pack.add_to(&mut files, *index, if self.is_folder { path } else { name })?;
                }
            }
        }
        Ok(files)
    }

    /// The text of this file.
    pub fn text(&self) -> Result<String, BotError> {
        Ok(self.read("text")?.text("text"))
    }
}

/// Gives `files` the names that they would have had in an archive.
fn compose_names(files: &mut Files) -> Result<(), BotError> {
    for name in files.names().map(String::from).collect::<Vec<_>>() {
        let typed = composed(&name);
        if files.get(&typed).is_none() {
            let bytes = files.remove(&name).unwrap_or_default();
            files.insert(&typed, bytes)?;
        }
    }
    Ok(())
}

impl Pack {
    fn add_to(&mut self, files: &mut Files, index: usize, name: &str) -> Result<(), BotError> {
        match self {
            Pack::Zip(zip) => zip.add_to(files, index, name),
            Pack::Tar(file, spans) => {
                let (start, size) = spans[index];
                let added = file
                    .seek(SeekFrom::Start(start))
                    .and_then(|_| archive::add_member(files, name, size, file.take(size)));
                added.map_err(|error| unreadable(name.as_ref(), error))?
            }
        }
    }
}

#[cfg(test)]
impl Entry {
    /// Entries that have only their names. A folder's ends with `/`.
    pub fn named(names: &[&str]) -> Vec<Entry> {
        let entry =
            |name: &&str| Entry { is_folder: name.ends_with('/'), ..Entry::on_disk(name.into()) };
        names.iter().map(entry).collect()
    }
}
