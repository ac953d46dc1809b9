//! Keeps a class's `class.json` up to date, so that it reopens as it was however it ends.

use std::path::PathBuf;

use super::live_class::LiveClass;
use super::stored::{ClassSettings, StoredClass};
use crate::competition::store::stored::Stored;

pub struct Recorder {
    folder: PathBuf,
    /// How the class stands. Its names are filled in by [`Recorder::save`].
    pub class: StoredClass,
    saved: Option<StoredClass>,
    /// Why the file is out of date, if it is.
    pub problem: Option<String>,
}

impl Recorder {
    /// For the class `live`, which a page has opened with these `settings`.
    pub fn new(live: &LiveClass, title: String, settings: ClassSettings) -> Option<Recorder> {
        let (kind, names) = (live.kind, Vec::new());
        let class = StoredClass { kind, title, names, settings, has_started: false };
        Some(Recorder { folder: live.folder.clone()?, class, saved: None, problem: None })
    }

    /// Writes the file if anything has changed. A failure stops no game, and is tried again.
    pub fn save(&mut self, live: &LiveClass) {
        self.class.names = live.students().iter().map(|student| student.name.clone()).collect();
        if self.saved.as_ref() == Some(&self.class) {
            return;
        }
        // If the folder cannot be made, writing in it says why.
        let _ = std::fs::create_dir_all(&self.folder);
        let saved = self.class.save(&self.folder);
        self.saved = saved.is_ok().then(|| self.class.clone());
        self.problem = saved.err().map(|error| format!("{error:#}"));
    }
}
