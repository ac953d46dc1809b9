//! What one student handed in, and putting it together as the files of one bot.

use std::collections::BTreeMap;

use super::download::Entry;
use super::upload_numbers::UploadNumbers;
use crate::bot::BotError;
use crate::bot::archive::{UnpackError, extract_bot_with_notes};
use crate::bot::files::Files;

/// Who handed something in.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Student {
    pub name: String,
    pub id: Option<String>,
    /// Of the downloads, only Canvas's reports this.
    pub is_late: Option<bool>,
}

/// A download's entries, sorted by whose they are.
#[derive(Debug, Default)]
pub struct Sorted {
    pub students: Vec<(Student, Uploads)>,
    /// The entries that are no student's.
    pub strays: Vec<Entry>,
}

/// A file or a folder that a student handed in.
#[derive(Debug, Clone)]
pub struct Upload {
    /// What the student called it, if it is a file.
    pub name: String,
    pub entry: Entry,
}

/// All of one student's uploads.
#[derive(Debug, Default)]
pub struct Uploads {
    /// The oldest first, where that is known.
    pub used: Vec<Upload>,
    /// Why each of the others is not used.
    pub notes: Vec<String>,
    /// Set if the system numbers a file that was uploaded before.
    pub numbers: Option<UploadNumbers>,
}

/// A submission's files, read and unpacked.
#[derive(Debug)]
pub struct Unpacked {
    pub files: Files,
    /// Each upload that is not used, and why, as in `player.py is not used: player-1.py is later`.
    pub notes: Vec<String>,
}

impl Uploads {
    pub fn of(used: Vec<Upload>) -> Uploads {
        Uploads { used, ..Uploads::default() }
    }

    pub fn unpack(&self) -> Result<Unpacked, BotError> {
        let mut notes = self.notes.clone();
        let mut whole = Whole::default();
        let is_numbered = |upload: &&Upload| self.numbers.is_some() && !upload.entry.is_folder;
        let (numbered, others): (Vec<_>, Vec<_>) = self.used.iter().partition(is_numbered);
        if let Some(numbers) = &self.numbers {
            whole.add("the uploaded files", numbers.read(&numbered, &mut notes)?)?;
        }
        for Upload { name, entry } in others {
            whole.add(&entry.name, entry.read(name)?)?;
        }
        Ok(Unpacked { files: extract_bot_with_notes(whole.files, &mut notes)?, notes })
    }
}

/// The files of several uploads.
#[derive(Default)]
struct Whole<'a> {
    files: Files,
    /// The upload that each file came from.
    origins: BTreeMap<String, &'a str>,
}

impl<'a> Whole<'a> {
    /// Adds the files of the upload `origin`. Nothing says which upload is newer, so none may
    /// replace a file of another.
    fn add(&mut self, origin: &'a str, mut more: Files) -> Result<(), BotError> {
        for name in more.names().map(String::from).collect::<Vec<_>>() {
            let Some(first) = self.origins.get(&name) else {
                self.origins.insert(name, origin);
                continue;
            };
            if more.remove(&name).as_deref() != self.files.get(&name) {
                let (first, second) = (first.to_string(), origin.into());
                return Err(UnpackError::TwoVersions { file: name, first, second }.into());
            }
        }
        self.files.insert_all(more)
    }
}
