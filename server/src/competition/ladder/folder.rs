//! A ladder's `--out` folder, which its games and its pages share.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, bail};
use serde::Serialize;

use super::StudentId;
use super::store::{Store, Student};
use crate::common::cache::make_private;
use crate::common::output_files::{LADDER_DATABASE, MARKERS, STUDENTS, UPLOADS};
use crate::competition::stats::sheet;
use crate::competition::store::stored::{self, Readers};
use crate::settings::BadSetting;

const LOCK: &str = ".ladder.lock";

/// Where an upload is while it arrives, within [`UPLOADS`].
const INCOMING: &str = "incoming";

/// A folder that this process alone has open.
pub struct LadderFolder {
    pub path: PathBuf,
    pub store: Store,
    pub status: Mutex<Status>,
    /// Held until the process ends, however it ends.
    _lock: File,
}

/// What the ladder is doing now. It is not stored.
#[derive(Debug, Clone, Default)]
pub struct Status {
    /// The matches and the trials that are being played.
    pub playing: usize,
    /// Whether nothing is left to play until somebody uploads.
    pub is_resting: bool,
    /// What keeps the games from going on, if anything does. It is for the teacher alone.
    pub problem: Option<String>,
    /// It means nothing before the deadline.
    pub final_state: FinalState,
    /// The games of the final round robin that have been played, and that there are in all.
    pub final_games: Option<(u64, u64)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FinalState {
    /// The last uploads are being tried, or the finalists built, or the games played.
    #[default]
    Playing,
    /// Other processes are playing it.
    InShards,
    Over,
}

impl LadderFolder {
    /// Opens the ladder at `path`, or makes one there.
    pub fn open(path: &Path) -> anyhow::Result<LadderFolder> {
        let name = path.display();
        let is_foreign = |file: &&str| *file != LADDER_DATABASE && path.join(file).exists();
        if !is_ladder(path)
            && let Some(file) = MARKERS.into_iter().chain([STUDENTS, UPLOADS]).find(is_foreign)
        {
            bail!(BadSetting(format!(
                "{name} holds {file} but no ladder, and is not overwritten: choose another --out"
            )));
        }
        let unwritable = || format!("cannot write in {name}; choose another --out");
        make_private(path).with_context(unwritable)?;
        let lock = stored::open_lock_file(&path.join(LOCK)).with_context(unwritable)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("{name} is in use by another referee; stop that one first");
        }
        // The folder may have been there before, and the database holds every key.
        let database = path.join(LADDER_DATABASE);
        if !database.exists() {
            stored::create(&database, "")?;
        }
        let store = Store::open(&database)?;
        let folder =
            LadderFolder { path: path.into(), store, status: Mutex::default(), _lock: lock };
        // What was arriving when the ladder stopped was never acknowledged.
        let _ = fs::remove_dir_all(folder.incoming());
        make_private(&path.join(UPLOADS)).with_context(unwritable)?;
        make_private(&folder.incoming()).with_context(unwritable)?;
        Ok(folder)
    }

    pub(super) fn incoming(&self) -> PathBuf {
        self.path.join(UPLOADS).join(INCOMING)
    }

    /// The folder that holds the file of a student's version.
    pub fn upload_of(&self, student: StudentId, number: u64) -> PathBuf {
        self.path.join(UPLOADS).join(student.to_string()).join(number.to_string())
    }

    /// Writes `students.csv`, with the link that `link_of` makes of each key.
    pub fn write_students(&self, link_of: impl Fn(&str) -> String) -> anyhow::Result<PathBuf> {
        let students = self.store.students()?.into_iter().filter(Student::is_active);
        let cells = |Student { name, key, alias, .. }| {
            vec![sheet::as_text(&name), key.clone(), link_of(&key), alias]
        };
        self.write_secret(STUDENTS, &sheet::table("name,key,link,alias", students.map(cells)))
    }

    /// Makes `text` the file of this `name`, which only its owner can read. Returns its path.
    pub fn write_secret(&self, name: &str, text: &str) -> anyhow::Result<PathBuf> {
        let path = self.path.join(name);
        // So a ladder can start again on a full disk.
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            stored::replace(&path, text, Readers::Owner)?;
        }
        Ok(path)
    }
}

pub fn is_ladder(folder: &Path) -> bool {
    folder.join(LADDER_DATABASE).is_file()
}
