//! The scores at practice tables, which are written down as they change if they have a folder.

use std::path::{Path, PathBuf};

use games::{Seat, Seed};
use serde_json::json;

use crate::competition::store::scores::{Score, Scores};
use crate::competition::store::stored::Stored;
use crate::settings::Settings;

#[derive(Default)]
pub struct Scoreboard {
    pub folder: Option<PathBuf>,
    totals: Scores,
    /// What the folder lacks. It is added to what is there, since another referee may add too.
    unsaved: Scores,
    /// Why the folder lacks it, if writing has failed.
    pub failure: Option<anyhow::Error>,
}

impl Scoreboard {
    /// The scores in `logs` of those who have played the match of `settings` from `seat`. Another
    /// game, or another opponent, has another folder.
    pub fn open(logs: &Path, settings: &Settings, seat: Seat) -> anyhow::Result<Scoreboard> {
        let mut opponents: Vec<_> = settings.players.iter().map(|p| p.kind.to_string()).collect();
        opponents.remove(seat.index());
        let mut played = json!([settings.setup.rules, settings.setup.layout, opponents]);
        played.sort_all_objects();
        let hash = Seed::new(played.to_string()).derive("practice");
        let folder = logs.join(format!("practice-{}", &hash.reveal()[..8]));
        let totals = Scores::load(&folder)?.unwrap_or_default();
        Ok(Scoreboard { folder: Some(folder), totals, ..Scoreboard::default() })
    }

    pub fn of(&self, name: &str) -> Score {
        self.totals.of(name)
    }

    pub fn add(&mut self, name: &str, score: Score) {
        if score != Score::default() {
            self.totals.add(name, score);
            self.unsaved.add(name, score);
        }
    }

    /// Writes what has been added. A failure stops no game, and the next call tries again.
    pub fn save(&mut self) {
        let Some(folder) = self.folder.as_ref().filter(|_| !self.unsaved.is_empty()) else {
            return;
        };
        let saved = Scores::update(folder, |scores| {
            scores.add_all(&self.unsaved);
            Ok(())
        });
        self.failure = saved.err();
        if self.failure.is_none() {
            self.unsaved = Scores::default();
        }
    }

    /// Starts these students from nothing. Those of another class keep their scores.
    pub fn reset(&mut self, names: &[&str]) -> anyhow::Result<()> {
        let reset = |scores: &mut Scores| {
            names.iter().for_each(|name| scores.reset(name));
            Ok(())
        };
        if let Some(folder) = &self.folder {
            Scores::update(folder, reset)?;
        }
        reset(&mut self.totals).and(reset(&mut self.unsaved))
    }
}
