//! What a student would hand in, picked out of the folder that they work in.
//!
//! That folder also holds the assignment, logs, grades and other attempts, which are no part of it.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use player_agent::real_path;
use protocol::text::printable;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::companions::named_in;
use super::named_paths::is_environment;
use super::{Surroundings, slashed};
use crate::bot::file_names::{is_junk, is_source, is_source_or_header, stem_and_extension};
use crate::bot::files::{Files, unreadable};
use crate::bot::{BotError, short_list};
use crate::common::words::list;

const MAX_NAMES_SHOWN: usize = 8;

/// A submission that has not been handed in.
pub struct DraftSubmission {
    /// Where its files are, for as long as this value lives.
    pub path: PathBuf,
    /// For a source file, the names of what was taken from beside it.
    companions: Vec<String>,
    _copy: Option<TempDir>,
}

/// A submission as one file: itself, or a zip of it.
pub struct Packed {
    pub file: String,
    pub bytes: Vec<u8>,
    /// The names of the files that it holds.
    pub names: Vec<String>,
}

impl Packed {
    /// The first few names, and how many more there are.
    pub fn summary(&self) -> String {
        short_list(&self.names, MAX_NAMES_SHOWN)
    }
}

impl DraftSubmission {
    /// The folder, the archive or the source file at `given`. A source file comes with its
    /// `bot.toml`, and with all beside it that it names, directly or not.
    pub fn of(given: &Path, surroundings: &Surroundings) -> Result<DraftSubmission, BotError> {
        let place = fs::canonicalize(given).map_err(|error| unreadable(given, error))?;
        let (mut files, mut companions) = (Files::default(), Vec::new());
        if place.is_dir() {
            let is_not_its =
                |path: &Path| surroundings.is_ours(path) || surroundings.taken.contains(path);
            for file in files_below(&place, |path| path != place && is_not_its(path)) {
                add(&mut files, &place, &file)?;
            }
        } else if is_source(&place.to_string_lossy()) {
            companions = add_with_companions(&mut files, &place, surroundings)?;
        } else {
            return Ok(DraftSubmission { path: given.into(), companions, _copy: None });
        }
        let failed = |error| BotError::Machine(format!("cannot make a temporary folder: {error}"));
        let copy = tempfile::tempdir().map_err(failed)?;
        files.write(copy.path())?;
        Ok(DraftSubmission { path: copy.path().into(), companions, _copy: Some(copy) })
    }

    /// It as one file, to upload. An archive is named after what was `given`.
    pub fn packed(&self, given: &Path) -> Result<Packed, BotError> {
        let name_of = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let read = |path: &Path| fs::read(path).map_err(|error| unreadable(path, error));
        let mut files: Vec<PathBuf> = files_below(&self.path, |_| false).collect();
        files.sort();
        let inner = |file: &PathBuf| slashed(file.strip_prefix(&self.path).unwrap_or(file));
        let names: Vec<String> = files.iter().map(inner).collect();
        if self.path.is_file() || matches!(&names[..], [name] if !name.contains('/')) {
            let file = if self.path.is_file() { &self.path } else { &files[0] };
            return Ok(Packed { file: name_of(file), bytes: read(file)?, names });
        }
        let failed = |error| BotError::Machine(format!("cannot make a zip of it: {error}"));
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, file) in names.iter().zip(&files) {
            zip.start_file(name, SimpleFileOptions::default()).map_err(failed)?;
            zip.write_all(&read(file)?).map_err(|error| failed(error.into()))?;
        }
        let name = name_of(&real_path(given));
        let file = format!("{}.zip", stem_and_extension(name.trim_start_matches('.')).0);
        Ok(Packed { file, bytes: zip.finish().map_err(failed)?.into_inner(), names })
    }

    /// A reminder to hand in its companions too, if it has any.
    pub fn note(&self) -> Option<String> {
        let note = format!("it uses {}, which must be handed in too", list(&self.companions));
        (!self.companions.is_empty()).then(|| printable(&note))
    }
}

/// Adds the `source` file and its companions, and returns their names.
fn add_with_companions(
    files: &mut Files,
    source: &Path,
    surroundings: &Surroundings,
) -> Result<Vec<String>, BotError> {
    let folder = source.parent().unwrap_or(source);
    let mut unread = vec![source.to_owned(), folder.join("bot.toml")];
    let (mut seen, mut companions) = (BTreeSet::from_iter(unread.clone()), BTreeSet::new());
    while let Some(entry) = unread.pop() {
        for file in files_below(&entry, |path| surroundings.is_ours(path)) {
            add(files, folder, &file)?;
            companions.extend(
                entry
                    .file_name()
                    .filter(|_| entry != source)
                    .map(|name| name.display().to_string()),
            );
            let name = file.to_string_lossy();
            if is_source_or_header(&name) {
                let named = named_in(folder, &file).into_iter();
                unread.extend(named.filter(|path| seen.insert(path.clone())));
            }
        }
    }
    Ok(companions.into_iter().collect())
}

/// The file `top`, or the files in the folder `top`. As in grading, no link is followed.
fn files_below(top: &Path, is_left_out: impl Fn(&Path) -> bool) -> impl Iterator<Item = PathBuf> {
    let is_kept = move |entry: &DirEntry| {
        let is_junk = entry.depth() > 0 && is_junk(&entry.file_name().to_string_lossy());
        !is_junk && !is_environment(entry.path()) && !is_left_out(entry.path())
    };
    let entries = WalkDir::new(top).follow_root_links(false).into_iter().filter_entry(is_kept);
    let is_file = |entry: &DirEntry| entry.file_type().is_file() && !entry.path_is_symlink();
    entries.flatten().filter(is_file).map(DirEntry::into_path)
}

fn add(files: &mut Files, folder: &Path, file: &Path) -> Result<(), BotError> {
    files.add_file(&slashed(file.strip_prefix(folder).unwrap_or(file)), file)
}
