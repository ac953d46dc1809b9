//! Building what a student handed in.

use std::path::Path;

use player_agent::{Kind, Origin};

use super::builder::{Builder, Location};
use super::expectations::Combined;
use super::file_names::{file_name, is_source};
use super::language::Language;
use super::manifest::Manifest;
use super::own_files::OwnFiles;
use super::recipe::{Listing, Named, Recipe};
use super::sources::Sources;
use super::submissions::{Submission, Unpacked};
use super::{BotError, function, native};

/// What came of a submission.
#[derive(Debug)]
pub struct HandedIn {
    /// Its program, or why it has none.
    pub program: Result<Kind, BotError>,
    /// The file that is run, or the command in its `bot.toml`. `None` if none was found.
    pub entry: Option<String>,
    /// The other files that could as well be its entry point, if `entry` is a guess.
    pub other_entries: Vec<String>,
    /// Where its code uses a ready-made player, as in `bot.py uses MCTSBot`, if it does.
    pub borrowed_player: Option<String>,
    /// The names of its source files, without their folders: the teacher's, and the student's.
    added_sources: Vec<String>,
    own_sources: Vec<String>,
    /// See [`Unpacked::notes`].
    pub notes: Vec<String>,
}

impl HandedIn {
    /// The teacher's file that a `traceback` names, unless it names one of the student's too.
    pub fn added_file_to_blame(&self, traceback: &str) -> Option<&str> {
        let is_named = |name: &&String| {
            let is_in_a_name = |c: char| c.is_alphanumeric() || c == '_';
            traceback.match_indices(*name).any(|(at, _)| !traceback[..at].ends_with(is_in_a_name))
        };
        let names_own =
            self.own_sources.iter().filter(is_named).any(|name| !self.added_sources.contains(name));
        self.added_sources.iter().find(is_named).filter(|_| !names_own).map(String::as_str)
    }
}

/// The name that is used as the path of a submission. A tournament identifies a player by it, so a
/// changed submission is a new player, and one that is only zipped again is not.
pub fn path_of(unpacked: &Result<Unpacked, BotError>) -> String {
    format!("submission-{}", unpacked.as_ref().map_or("unread".into(), |one| one.files.digest()))
}

/// See [`HandedIn::borrowed_player`]. A script that only tests the bot against one does not count.
fn find_borrowed_player(
    recipe: &Recipe,
    Combined { files, added, .. }: &Combined,
) -> Option<String> {
    let (sources, outer) = (Sources::of(files), &recipe.outer_folders);
    let used = match sources.get(&format!("{outer}{}", recipe.entry)) {
        Some(entry) => sources.reached_from(entry),
        None => sources.iter().collect(),
    };
    used.into_iter().filter(|source| source.language == Language::Python).find_map(|source| {
        let path =
            source.path.strip_prefix(outer).filter(|path| !added.iter().any(|it| it == path))?;
        Some(format!("{path} uses {}", function::borrowed_player(source)?))
    })
}

impl Builder {
    pub fn build_handed_in(&self, submission: &Submission) -> HandedIn {
        let unpacked = submission.unpack();
        let path = path_of(&unpacked);
        let notes = unpacked.as_ref().map(|one| one.notes.clone()).unwrap_or_default();
        let (mut entry, mut other_entries, mut borrowed_player) = (None, Vec::new(), None);
        let (mut added_sources, mut own_sources) = (Vec::new(), Vec::new());
        let program = unpacked.and_then(|Unpacked { mut files, .. }| {
            let mut binaries =
                if self.allows_binaries { vec![] } else { native::take_out(&mut files) };
            let mut combined = self.added()?.lay_over(files)?;
            binaries.retain(|name| !combined.added.contains(name));
            for path in combined.files.names().filter(|path| is_source(path)) {
                let is_added = combined.added.iter().any(|added| added == path);
                let sources = if is_added { &mut added_sources } else { &mut own_sources };
                sources.push(file_name(path).to_owned());
            }
            let named = combined
                .entry
                .as_deref()
                .map_or(Named::Nothing { added: &combined.added }, Named::Entry);
            let listing = Listing::of_copy(&combined.files, []);
            let recipe = match Recipe::of(&mut combined.files, named, listing) {
                Err(BotError::NoEntry(_)) if !binaries.is_empty() => {
                    return Err(BotError::Native(binaries));
                }
                recipe => recipe?,
            };
            entry = Some(recipe.entry.clone());
            borrowed_player = find_borrowed_player(&recipe, &combined);
            other_entries = [&combined.other_entries[..], &recipe.other_entries].concat();
            self.build_without_binaries(&recipe, &combined, binaries, &path)
        });
        HandedIn {
            program,
            entry,
            other_entries,
            borrowed_player,
            added_sources,
            own_sources,
            notes,
        }
    }

    /// The program in a submission that has lost its `binaries`. Logs will call it `bot:{path}`.
    fn build_without_binaries(
        &self,
        recipe: &Recipe,
        Combined { files, added, .. }: &Combined,
        binaries: Vec<String>,
        path: &str,
    ) -> Result<Kind, BotError> {
        let origin = Origin {
            is_handed_in: true,
            binaries: binaries.clone(),
            variant: self.added()?.variant(),
            ..Origin::of(&Kind::Bot(path.into()))
        };
        let run = Manifest::of(files)?.run.unwrap_or_default();
        let mut used = binaries.clone();
        used.retain(|name| native::is_used(name, files, &run));
        match self.follow(recipe, files, Location::Copy(&OwnFiles::default()), origin) {
            Ok(kind) => {
                // Its build may have made them again.
                used.retain(|name| !Path::new(kind.folder().unwrap_or(".")).join(name).exists());
                if used.is_empty() { Ok(kind) } else { Err(BotError::Native(used)) }
            }
            Err(BotError::Build { output, .. }) if native::is_named_in(&binaries, &output) => {
                Err(BotError::Native(binaries))
            }
            // The teacher's code may only expect other names than the student chose.
            Err(BotError::Build { failure, output, faulty_file: Some(file) })
                if added.iter().any(|name| file == format!("{}{name}", recipe.outer_folders)) =>
            {
                Err(BotError::Build { failure, output, faulty_file: None })
            }
            Err(BotError::MissingTool(_) | BotError::UnknownProgram { .. }) if !used.is_empty() => {
                Err(BotError::Native(used))
            }
            Err(error) => Err(error),
        }
    }
}
