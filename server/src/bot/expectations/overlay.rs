//! Copying the teacher's files over a submission, wherever in it the student's code is.

use std::collections::BTreeMap;

use super::Added;
use crate::bot::file_names::{file_name, folder_of, folders_above, stem_and_extension};
use crate::bot::files::Files;
use crate::bot::language::{Language, pattern};
use crate::bot::manifest::Manifest;
use crate::bot::sources::{Source, Sources};
use crate::bot::{BotError, entry};

/// A submission with the teacher's files in it.
pub struct Combined {
    pub files: Files,
    /// The path of the assignment's `entry` among `files`.
    pub entry: Option<String>,
    /// The student's files that could as well have been used.
    pub other_entries: Vec<String>,
    /// The paths of the teacher's files.
    pub added: Vec<String>,
}

impl Added {
    /// Copies the teacher's files over a student's `files`, beside the student's code.
    pub fn lay_over(&self, mut files: Files) -> Result<Combined, BotError> {
        if self.is_empty() {
            return Ok(Combined { files, entry: None, other_entries: vec![], added: vec![] });
        }
        self.overrule_manifests(&mut files)?;
        let sources = Sources::of(&files);
        let (folder, other_entries) = self.place_among(&sources, &files)?;
        let added: Vec<String> = self.files.names().map(|name| format!("{folder}{name}")).collect();
        // Some systems take two names that differ in letter case for one.
        let is_replaced = |name: &&str| added.iter().any(|ours| ours.eq_ignore_ascii_case(name));
        let replaced: Vec<String> = files.names().filter(is_replaced).map(String::from).collect();
        replaced.iter().for_each(|name| drop(files.remove(name)));
        files.insert_all(self.files.clone().under(&folder))?;
        if Manifest::of(&self.files)?.run.is_some() {
            let added = self.files.names().map(String::from).collect();
            return Ok(Combined {
                files: files.within(&folder),
                entry: None,
                other_entries,
                added,
            });
        }
        let entry = self.entry.as_ref().map(|entry| format!("{folder}{entry}"));
        Ok(Combined { files, entry, other_entries, added })
    }

    /// Takes out of a student's `bot.toml` what the assignment decides.
    fn overrule_manifests(&self, files: &mut Files) -> Result<(), BotError> {
        if self.entry.is_none() && self.files.manifest().is_none() {
            return Ok(());
        }
        let is_students_program = self.harness().is_none() && self.files.manifest().is_none();
        let protocol = is_students_program.then(|| Manifest::of(files)).transpose()?;
        while let Some(name) = files.manifest().map(String::from) {
            files.remove(&name);
        }
        protocol.map_or(Ok(()), |Manifest { protocol, .. }| {
            files.insert("bot.toml", format!("protocol = '{protocol}'").into())
        })
    }

    /// The folder of a student's code, and the files in other folders that could as well be it.
    fn place_among(
        &self,
        sources: &Sources,
        files: &Files,
    ) -> Result<(String, Vec<String>), BotError> {
        // For each folder, the files that are what the assignment asks for as seen from there.
        let mut found: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for source in sources.iter() {
            if let Some(folder) = self.folder_that_finds(source) {
                found.entry(folder).or_default().push(&source.path);
            }
        }
        let rank =
            |folder: &str, paths: &[&str]| (usize::MAX - paths.len(), folder.matches('/').count());
        let best = found.iter().map(|(folder, paths)| rank(folder, paths)).min();
        found.retain(|folder, paths| Some(rank(folder, paths)) == best);
        if let Some((folder, _)) = found.pop_first() {
            let others = found.into_values().flatten().map(String::from).collect();
            return Ok((folder.into(), others));
        }
        if let Some(error) = self.unmet_by(sources, files) {
            return Err(error);
        }
        let run = Manifest::of(files)?.run;
        let start = match &run {
            Some(argv) => argv.iter().find_map(|arg| sources.get(arg.trim_start_matches("./"))),
            None => entry::find(sources, files, &[]).ok().map(|entry| entry.source),
        };
        // Its author may have kept copies of the teacher's files in a folder further out.
        let has_copy =
            |at: &&str| self.files.names().any(|name| files.get(&format!("{at}{name}")).is_some());
        let path = start.map_or("", |start| &start.path);
        let folder = folders_above(path).rfind(has_copy).unwrap_or(folder_of(path));
        Ok((folder.into(), Vec::new()))
    }

    /// The folder from which the assignment's `entry`, or the teacher's code, finds `source`.
    fn folder_that_finds<'a>(&self, source: &'a Source) -> Option<&'a str> {
        let path = &*source.path;
        let is_at = |name: &str| folders_above(path).find(|folder| path[folder.len()..] == *name);
        if let (Some(entry), None) = (&self.entry, self.harness()) {
            return is_at(entry);
        }
        if self.harness().is_none() && self.files.manifest().is_none() {
            return None;
        }
        let is_wanted = source.names().iter().any(|name| self.wanted.contains(name));
        if !is_wanted || self.files.names().any(|name| is_at(name).is_some()) {
            return None;
        }
        // The folders that the teacher's code names too are packages.
        let is_package =
            |folder: &&str| self.wanted.contains(file_name(folder.trim_end_matches('/')));
        folders_above(path).rfind(|folder| !is_package(folder))
    }

    /// Why a submission in which nothing is what the assignment asks for cannot play. A compiler
    /// says that better, and code that searches a folder may use a file of any name.
    fn unmet_by(&self, sources: &Sources, files: &Files) -> Option<BotError> {
        let entry = self.entry.clone()?;
        let is_students = |name: &&str| self.files.get(file_name(name)).is_none();
        let has: Vec<String> = files.names().filter(is_students).map(String::from).collect();
        let Some(harness) = self.harness() else {
            return Some(BotError::NoSuchEntry { entry, has });
        };
        let searches = pattern!(
            r"\b(i?glob|rglob|listdir|iterdir|scandir|walk|iter_modules|readdir(Sync)?)\("
        );
        let is_script = Language::of(harness).and_then(Language::interpreter).is_some();
        if !is_script || self.files.names().any(|name| searches.is_match(&self.files.text(name))) {
            return None;
        }
        let near_name = |source: &Source| {
            let stem = source.stem().to_lowercase();
            let is_near = |name: &&String| name.len() > 3 && stem.contains(&name.to_lowercase());
            let name = self.wanted.iter().find(is_near)?;
            Some((source.path.clone(), format!("{name}.{}", stem_and_extension(harness).1)))
        };
        let renaming = sources.iter().filter(|one| has.contains(&one.path)).find_map(near_name);
        Some(BotError::NotLoaded { entry, has, renaming })
    }
}
