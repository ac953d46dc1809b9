//! Taking a bot out of the archives and the folders that it was handed in.
//!
//! A loose file, which is one outside any archive, is never replaced by a file from an archive.

use std::collections::BTreeMap;

use super::{UnpackError, unpack};
use crate::bot::file_names::{file_name, is_archive, is_source, stem_and_extension};
use crate::bot::files::Files;
use crate::bot::language::Language;
use crate::bot::{BotError, MAX_LISTED, MAX_MB, short_list};

/// The bot itself, named from its root.
pub fn extract_bot(files: Files) -> Result<Files, BotError> {
    extract_bot_with_notes(files, &mut Vec::new())
}

/// As [`extract_bot`], and adds a line to `notes` for whatever is not used.
pub fn extract_bot_with_notes(
    mut files: Files,
    notes: &mut Vec<String>,
) -> Result<Files, BotError> {
    unpack_archives(&mut files, notes)?;
    if !files.has_code() {
        // Some students zip a zip.
        files = files.at_its_root();
        unpack_archives(&mut files, notes)?;
    }
    Ok(files.at_its_root())
}

/// Unpacks the top-level archives. One that holds only data is also kept, for the program to open.
fn unpack_archives(files: &mut Files, notes: &mut Vec<String>) -> Result<(), BotError> {
    let top_level = files.names().filter(|name| is_archive(name) && !name.contains('/'));
    let archives: Vec<String> = top_level.map(String::from).collect();
    if archives.is_empty() {
        return Ok(());
    }
    let loose_sources: Vec<String> = sources(files).map(String::from).collect();
    let loose_code: String = loose_sources.iter().map(|source| files.text(source)).collect();
    // The archive that each unpacked file came from.
    let mut origins: BTreeMap<String, String> = BTreeMap::new();
    let mut unpacked = 0;
    for archive in archives {
        let is_zip = stem_and_extension(&archive).1 == "zip";
        if !is_zip && loose_code.contains(&archive) {
            // The program opens it by itself.
            continue;
        }
        let mut inside = match unpack(&archive, files.get(&archive).unwrap_or_default()) {
            Err(BotError::Unpack(why @ UnpackError::Unsupported(_))) if has_main(files) => {
                notes.push(format!("{archive} is not used: {why}"));
                continue;
            }
            inside => inside?,
        };
        unpacked += inside.size();
        if unpacked > MAX_MB << 20 {
            return Err(BotError::TooLarge);
        }
        // Zipping a folder puts its name before every file's.
        if inside.has_code() || !files.has_code() {
            inside = inside.at_its_root();
            files.remove(&archive);
        }
        if is_backup(&archive, &inside, files, &loose_sources)? {
            notes.push(format!("{archive} is not used: its code is also handed in outside it"));
        } else {
            notes.extend(merge(&archive, inside, files, &mut origins)?);
        }
    }
    Ok(())
}

fn sources(files: &Files) -> impl Iterator<Item = &str> {
    files.names().filter(|name| is_source(name))
}

/// Whether one of `files` is plainly a whole program.
fn has_main(files: &Files) -> bool {
    let is_main = |name| Language::of(name).is_some_and(|one| one.has_main(&files.text(name)));
    files.manifest().is_some() || files.names().any(is_main)
}

/// Whether the files `inside` this `archive` are another version of the loose code, which is in a
/// different folder. Unpacked, they would be run in its place. It is an error if only some are.
fn is_backup(
    archive: &str,
    inside: &Files,
    files: &Files,
    loose_sources: &[String],
) -> Result<bool, UnpackError> {
    let loose: BTreeMap<&str, &str> =
        loose_sources.iter().map(|name| (file_name(name), &**name)).collect();
    let brings_manifest = inside.manifest().is_some() && files.manifest().is_none();
    let depth = |name: &str| name.matches('/').count();
    let rival = sources(inside).filter(|name| files.get(name).is_none()).find_map(|name| {
        let other = *loose.get(file_name(name)).filter(|_| file_name(name) != "__init__.py")?;
        let would_run = brings_manifest || depth(name) <= depth(other);
        (would_run && inside.get(name) != files.get(other)).then_some(other)
    });
    let Some(rival) = rival else { return Ok(false) };
    if sources(inside).all(|name| loose.contains_key(file_name(name))) {
        return Ok(true);
    }
    let file = file_name(rival).into();
    Err(UnpackError::TwoVersions { file, first: rival.into(), second: archive.into() })
}

/// Moves the files `inside` this `archive` to `files`. Returns a note if any of them is not used.
fn merge(
    archive: &str,
    mut inside: Files,
    files: &mut Files,
    origins: &mut BTreeMap<String, String>,
) -> Result<Option<String>, BotError> {
    let mut unused = Vec::new();
    for name in inside.names().map(String::from).collect::<Vec<_>>() {
        let bytes = inside.remove(&name).unwrap_or_default();
        let is_readme = stem_and_extension(&name).0.eq_ignore_ascii_case("readme");
        match (files.get(&name), origins.get(&name)) {
            (None, _) => {
                files.insert(&name, bytes)?;
                origins.insert(name, archive.into());
            }
            (Some(other), _) if other == bytes => {}
            (Some(_), Some(first)) if !is_readme => {
                let (first, second) = (first.clone(), archive.into());
                return Err(UnpackError::TwoVersions { file: name, first, second }.into());
            }
            (Some(_), _) => unused.push(name),
        }
    }
    let why = "is not used: the one outside it is";
    Ok((!unused.is_empty())
        .then(|| format!("{archive}'s copy of {} {why}", short_list(&unused, MAX_LISTED))))
}
