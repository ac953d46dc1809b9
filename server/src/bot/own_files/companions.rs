//! The files and the folders beside a source file that it names.

use std::fs;
use std::path::{Path, PathBuf};

use crate::bot::language::{Language, is_header};
use crate::common::text_file;

/// What is beside `file`, and is imported by it or named in it in quotes.
pub(super) fn companions(file: &Path) -> Vec<PathBuf> {
    file.parent().map(|folder| named_in(folder, file)).unwrap_or_default()
}

/// The entries of `folder` that `file` imports or names in quotes. A header also stands for the
/// source file of its name.
pub fn named_in(folder: &Path, file: &Path) -> Vec<PathBuf> {
    let text = text_file::read(file).unwrap_or_default();
    let language = Language::of(&file.to_string_lossy());
    let used = language.map(|language| language.used_names(&text)).unwrap_or_default();
    let is_named = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let stem = path.file_stem().unwrap_or_default();
        let is_code = path.is_dir() || Language::of(&name) == language;
        let is_quoted = text.match_indices(&*name).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            before.trim_end_matches("./").ends_with(['"', '\''])
                && after.starts_with(['"', '\'', '/'])
        });
        let is_declared = is_header(&file.to_string_lossy())
            && Some(stem) == file.file_stem()
            && Language::of(&name).is_some_and(|language| language.interpreter().is_none());
        is_quoted || is_declared || (is_code && used.iter().any(|used| stem == *used))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| path != file).filter(is_named).collect()
}
