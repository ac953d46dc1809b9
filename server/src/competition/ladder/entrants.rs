//! Who is to play and who is to be tried, kept up to date with the store.

use std::collections::{BTreeMap, VecDeque};
use std::fs;

use anyhow::Context;

use super::builds::Builds;
use super::field::Field;
use super::folder::LadderFolder;
use super::matchmaker::Candidates;
use super::shares::Payer;
use super::store::{Entry, IndexedMatch, LadderSettings, Store, Version};
use super::{PlayerId, matches};
use crate::common::output_files::RETIRED;
use crate::record::{LogError, audit_file};

pub struct Entrants {
    pub settings: LadderSettings,
    /// Each student's earliest version that has yet to be tried.
    pub to_try: Vec<Version>,
    /// The versions that play.
    pub entries: BTreeMap<PlayerId, Entry>,
    /// Those of them that have yet to be given a first match.
    pub newcomers: VecDeque<PlayerId>,
    /// Their ratings, and those of the house players.
    pub field: Field,
    house: Vec<PlayerId>,
    /// The store's revision that all this is of.
    revision: Option<u64>,
}

impl Entrants {
    /// The `house`, before anybody has been read from `store`.
    pub fn new(store: &Store, house: Vec<PlayerId>) -> anyhow::Result<Entrants> {
        let (to_try, entries, newcomers, field, revision) = Default::default();
        Ok(Entrants {
            settings: store.settings()?,
            to_try,
            entries,
            newcomers,
            field,
            house,
            revision,
        })
    }

    /// Reads what has changed in `store`, and returns whether anything has.
    pub fn refresh(&mut self, store: &Store) -> anyhow::Result<bool> {
        let revision = Some(store.revision());
        if revision == self.revision {
            return Ok(false);
        }
        let entries = store.entries()?;
        let ids: Vec<PlayerId> = self.house.iter().chain(entries.keys()).copied().collect();
        store.update_field(&mut self.field, &ids)?;
        let is_new =
            |id: &&PlayerId| !self.entries.contains_key(id) && self.field.players[id].rounds == 0;
        self.newcomers.extend(entries.keys().filter(is_new));
        self.newcomers.retain(|id| entries.contains_key(id));
        (self.settings, self.to_try) = (store.settings()?, store.versions_to_try()?);
        (self.entries, self.revision) = (entries, revision);
        Ok(true)
    }

    /// Reads the field again. After a write has failed, it may have a result that the store lacks.
    fn reread_field(&mut self, store: &Store) -> anyhow::Result<()> {
        let (ids, mut field) =
            (Vec::from_iter(self.field.players.keys().copied()), Field::default());
        store.update_field(&mut field, &ids)?;
        self.field = field;
        Ok(())
    }

    /// Counts the log of a match that is over.
    pub fn count(&mut self, folder: &LadderFolder, indexed: &IndexedMatch) -> anyhow::Result<()> {
        let (id, log) = (indexed.id, folder.path.join(matches::log_name(indexed.id)));
        match matches::read(&folder.path, indexed, &mut audit_file) {
            Ok(Some(result)) => {
                matches::sync(&folder.path, id)?;
                let counted = folder.store.count_match(id, &result, &mut self.field);
                return counted.or_else(|error| self.reread_field(&folder.store).and(Err(error)));
            }
            Ok(None) => _ = fs::remove_file(&log),
            Err(error) if matches!(error.downcast_ref(), Some(LogError::Io(_))) => {
                return Err(error);
            }
            // A power cut can leave anything in a log that was being written.
            Err(_) => {
                let retired = folder.path.join(RETIRED);
                fs::create_dir_all(&retired)
                    .and_then(|()| fs::rename(&log, retired.join(format!("damaged-{id}.jsonl"))))
                    .with_context(|| format!("cannot move {}, which is damaged", log.display()))?;
            }
        }
        folder.store.forget_match(id)
    }

    /// Brings every rating up to date with the results that have been counted.
    pub fn complete_ratings(&mut self, store: &Store) -> anyhow::Result<bool> {
        if !self.field.needs_a_fit() {
            return Ok(false);
        }
        let fitted = self.field.fit_all();
        store.save_ratings(&self.field, &fitted).map(|()| true)
    }
}

/// The entrants, of whom a version can play only once it is built.
pub struct Present<'a>(pub &'a Entrants, pub &'a Builds);

impl Candidates for Present<'_> {
    fn field(&self) -> &Field {
        &self.0.field
    }

    fn payer(&self, player: PlayerId) -> Payer {
        let entry = self.0.entries.get(&player);
        entry.map_or(Payer::House, |entry| Payer::Student(entry.version.student))
    }

    fn is_ready(&self, player: PlayerId) -> bool {
        let Present(entrants, builds) = self;
        entrants.entries.get(&player).is_none_or(|entry| builds.program(entry.version.id).is_some())
    }
}
