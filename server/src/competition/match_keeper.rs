//! Keeping a single match's keys, ports and pace beside its log, until its last game is played.
//!
//! They cannot go in the log, which is shared.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::store::seats::{StoredMatch, StoredSeats};
use super::store::stored::Stored;
use crate::common::{keys, lock};
use crate::record::event::{Event, View};
use crate::referee::control::Control;
use crate::referee::session::Session;
use crate::settings::Settings;

/// One match's entry in the [`StoredSeats`] of a log folder.
#[derive(Clone)]
pub struct MatchKeeper {
    /// The same each time that the match is resumed.
    pub id: String,
    /// Whether the match had an entry before.
    pub is_resumed: bool,
    folder: PathBuf,
    /// `None` once the match is over.
    entry: Arc<Mutex<Option<StoredMatch>>>,
}

/// The matches that are kept in `folder`, the newest first.
pub fn kept_in(folder: &Path) -> anyhow::Result<Vec<StoredMatch>> {
    Ok(StoredSeats::load(folder)?.unwrap_or_default().into_matches().collect())
}

/// Moves a match whose ports nobody chose past those that `folder` keeps for students. A student's
/// program may still be calling at its port, and gives up if its key is refused there.
pub fn avoid_students(settings: &mut Settings, folder: &Path) {
    // A file that cannot be read is reported when the match's own seats are kept.
    if let Ok(Some(kept)) = StoredSeats::load(folder) {
        let count = settings.concurrency * settings.players.len();
        settings.port = kept.first_port_for_match(settings.port, count);
    }
}

impl MatchKeeper {
    /// Keeps `entry` in `folder`, with the seats of `session`. An entry with no id is a new one.
    pub fn new(
        folder: &Path,
        session: &Session,
        mut entry: StoredMatch,
    ) -> anyhow::Result<MatchKeeper> {
        let is_resumed = !entry.id.is_empty();
        if !is_resumed {
            entry.id = keys::new_key();
        }
        let settings = session.settings();
        entry.seats = session.seats_to_keep().into();
        entry.commitment = settings.setup.seed.commitment();
        entry.pause = settings.pause.as_secs_f64();
        if entry.log.is_some() || entry.request.is_some() {
            save(folder, &entry.id, Some(&entry))?;
        } else {
            // There is nothing to resume yet, but a damaged file should be told of now.
            StoredSeats::load(folder)?;
        }
        let (id, entry) = (entry.id.clone(), Arc::new(Mutex::new(Some(entry))));
        Ok(MatchKeeper { id, is_resumed, folder: folder.into(), entry })
    }

    /// Keeps the pace that the match has now. This waits for the disk.
    pub fn keep_pace_of(&self, control: &Control) {
        self.change(|entry| {
            if let Some(entry) = entry {
                entry.pause = control.state().pause.as_secs_f64();
            }
        });
    }

    /// The match goes on even if its entry cannot be written.
    fn change(&self, change: impl FnOnce(&mut Option<StoredMatch>)) {
        let mut entry = lock(&self.entry);
        change(&mut entry);
        if let Err(error) = save(&self.folder, &self.id, entry.as_ref()) {
            tracing::warn!("the match's seats are not kept: {error:#}");
        }
    }
}

fn save(folder: &Path, id: &str, entry: Option<&StoredMatch>) -> anyhow::Result<()> {
    StoredSeats::update(folder, |stored| {
        match entry {
            Some(entry) => stored.keep_match(entry.clone()),
            None => stored.forget_match(id),
        }
        Ok(())
    })
}

/// Unlike other views it waits for the disk, but only when no game is being played.
impl View for MatchKeeper {
    fn event(&mut self, event: &Event<'_>) {
        match *event {
            Event::LogBegun(path) => self.change(|entry| {
                if let Some(entry) = entry {
                    entry.log = path.file_name().map(|name| name.to_string_lossy().into());
                    entry.request = None;
                }
            }),
            // The seed is revealed only when nothing is left to play.
            Event::MatchOver(summary) if summary.seed.is_some() => {
                self.change(|entry| *entry = None)
            }
            _ => {}
        }
    }
}
