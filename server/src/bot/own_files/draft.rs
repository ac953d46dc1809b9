//! What a student would hand in, picked out of the folder that they work in.
//!
//! That folder also holds the assignment, logs, grades and other attempts, which are no part of it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use protocol::text::printable;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use super::companions::named_in;
use super::named_paths::is_environment;
use super::{Surroundings, slashed};
use crate::bot::BotError;
use crate::bot::file_names::{is_junk, is_source, is_source_or_header};
use crate::bot::files::{Files, unreadable};
use crate::common::words::list;

/// A submission that has not been handed in.
pub struct DraftSubmission {
    /// Where its files are, for as long as this value lives.
    pub path: PathBuf,
    /// For a source file, the names of what was taken from beside it.
    companions: Vec<String>,
    _copy: Option<TempDir>,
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
