//! The classes in the log folder, each of which can be opened again as it was.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::live_class::ClassKind;
use crate::common::output_files::{HANDOUT, STANDINGS_JSON};
use crate::common::text_file;
use crate::competition::plan::Plan;
use crate::competition::store::logs;
use crate::competition::store::stored::Stored;

/// A match request, as it came from a page.
pub type ClassSettings = Map<String, Value>;

/// `class.json`: how a class stood when it was last open. It is in a tournament's folder, or beside
/// the scores of practice tables.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredClass {
    pub kind: ClassKind,
    pub title: String,
    /// The students, with the latecomers and without those who were removed.
    pub names: Vec<String>,
    /// Of a tournament's, only those that its plan lacks.
    pub settings: ClassSettings,
    /// Whether a tournament has left the lobby.
    pub has_started: bool,
}

impl Stored for StoredClass {
    const FILE: &str = "class.json";
    const FORMAT: &str = "referee-class";
    const IF_DAMAGED: &str = "; put back a copy of it, or delete it";
}

/// The names of the folders directly in `logs` that have this `file`, the latest to change it
/// first. Symbolic links are left out, since they could lead anywhere.
pub fn folders_with(file: &str, logs: &Path) -> Vec<String> {
    let entries = fs::read_dir(logs).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let dated = folders.filter_map(|entry| {
        let changed = fs::metadata(entry.path().join(file)).ok()?.modified().ok()?;
        Some((Reverse(changed), entry.file_name().into_string().ok()?))
    });
    let mut dated: Vec<_> = dated.collect();
    dated.sort();
    dated.into_iter().map(|(_, name)| name).collect()
}

/// Whether the tournament in `folder` has played all its games.
///
/// Counting them would mean reading every log. The standings are written as soon as the last game
/// ends, and are out of date only if the players have changed since.
pub fn is_finished(folder: &Path, plan: &Plan) -> bool {
    #[derive(Deserialize)]
    struct Published {
        complete: bool,
        standings: Vec<serde::de::IgnoredAny>,
    }
    let text = fs::read(folder.join(STANDINGS_JSON)).unwrap_or_default();
    serde_json::from_slice(&text).is_ok_and(|published: Published| {
        published.complete && published.standings.len() == plan.players.len()
    })
}

/// The pace and the keys of a tournament that has no [`StoredClass`], as far as its folder tells.
pub fn settings_from_files(folder: &Path) -> ClassSettings {
    let pause = logs::latest_header(folder).and_then(|header| header.settings.pause);
    let handout = text_file::read(&folder.join(HANDOUT)).unwrap_or_default();
    let seat = csv::Reader::from_reader(handout.as_bytes()).into_records().flatten().next();
    let seat_keys = seat.and_then(|seat| match (seat.get(1)?, seat.get(3)?) {
        // On loopback nobody chose to do without keys, so the default applies again.
        ("127.0.0.1" | "::1", "") => None,
        (_, key) => Some(!key.is_empty()),
    });
    Map::from_iter([("pause".into(), json!(pause)), ("seat_keys".into(), json!(seat_keys))])
}
