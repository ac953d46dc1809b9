//! Reading a zip that anyone may have made.

use std::io::{Cursor, Read, Seek};

use zip::ZipArchive;

use super::file_names::{is_junk, is_zip};
use super::files::Files;
use super::{BotError, MAX_MB};

/// The most bytes of a link's target that are read.
const MAX_TARGET: u64 = 4096;

pub struct Archive<R>(ZipArchive<R>);

fn bad_zip(error: impl ToString) -> BotError {
    BotError::BadZip(error.to_string())
}

/// The folders and the file that a name in a zip stands for. Some tools on Windows write `\`.
pub fn parts(name: &str) -> Vec<&str> {
    name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect()
}

/// Whether a name in a zip would escape from the folder that it is unpacked in, on any system.
pub fn climbs(name: &str) -> bool {
    let is_drive = |part: &&str| part.as_bytes().get(1) == Some(&b':');
    name.starts_with(['/', '\\']) || parts(name).iter().any(|part| *part == ".." || is_drive(part))
}

impl<R: Read + Seek> Archive<R> {
    pub fn open(reader: R) -> Result<Archive<R>, BotError> {
        ZipArchive::new(reader).map(Archive).map_err(bad_zip)
    }

    /// The index and the name of each file, and of each folder with a `/` after it.
    pub fn entries(&self) -> Vec<(usize, String)> {
        let named = |index| Some((index, self.0.name_for_index(index)?.replace('\\', "/")));
        (0..self.0.len()).filter_map(named).collect()
    }

    /// All of its files.
    fn unpack(mut self) -> Result<Files, BotError> {
        let mut files = Files::default();
        for (index, name) in self.entries() {
            self.add_to(&mut files, index, &name)?;
        }
        Ok(files)
    }

    /// Adds the entry at `index` to `files` as `name`, unless it is a folder, a link or junk.
    pub fn add_to(&mut self, files: &mut Files, index: usize, name: &str) -> Result<(), BotError> {
        if climbs(name) {
            return Err(BotError::Climbs(name.into()));
        }
        let parts = parts(name);
        if parts.is_empty() || name.ends_with('/') || parts.iter().any(|part| is_junk(part)) {
            return Ok(());
        }
        let entry = self.0.by_index(index).map_err(bad_zip)?;
        if entry.is_symlink() {
            let mut target = String::new();
            entry.take(MAX_TARGET).read_to_string(&mut target).map_err(bad_zip)?;
            let leaves = target.starts_with('/') || target.matches("..").count() >= parts.len();
            return if leaves { Err(BotError::Climbs(name.into())) } else { Ok(()) };
        }
        // This is only what the zip claims, so the bytes are counted too.
        if entry.size() > MAX_MB << 20 {
            return Err(BotError::TooLarge);
        }
        files.add(&parts.join("/"), entry).map_err(bad_zip)?
    }
}

/// The bot itself, taken out of the zips and the folders that it was handed in.
pub fn extract_bot(mut files: Files) -> Result<Files, BotError> {
    unpack_zips(&mut files)?;
    if !files.has_code() {
        // Some students zip a zip.
        files = files.at_its_root();
        unpack_zips(&mut files)?;
    }
    Ok(files.at_its_root())
}

/// Unpacks the top-level zips. One that holds only data is also kept, for the program to open.
fn unpack_zips(files: &mut Files) -> Result<(), BotError> {
    let top_level = files.names().filter(|name| is_zip(name) && !name.contains('/'));
    let mut unpacked = 0;
    for name in top_level.map(String::from).collect::<Vec<_>>() {
        let mut inside =
            Archive::open(Cursor::new(files.get(&name).unwrap_or_default()))?.unpack()?;
        unpacked += inside.size();
        if unpacked > MAX_MB << 20 {
            return Err(BotError::TooLarge);
        }
        // Zipping a folder puts its name before every file's.
        if inside.has_code() || !files.has_code() {
            inside = inside.at_its_root();
            files.remove(&name);
        }
        files.insert_all(inside)?;
    }
    Ok(())
}
