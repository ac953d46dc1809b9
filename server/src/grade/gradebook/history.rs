//! The `history` folder: every `grades.csv` that was written, and every file that was replaced.
//!
//! A version is put there before it replaces `grades.csv`. So whatever is killed, and however old a
//! copy the teacher saves, the file began as one of the versions there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::table::{OVERRIDE, Table};
use crate::common::output_files::HISTORY;
use crate::competition::store::stored::{self, Readers, Stored};
use crate::grade::spreadsheet;
use crate::grade::subject::Subject;

/// A gradebook as we wrote it.
#[derive(Debug, Clone, Default)]
pub struct Version {
    pub table: Table,
    /// How many of the first rows are for submissions. The others are the teacher's.
    pub students: usize,
}

impl Version {
    /// The headings of the columns that we work out, from `name` on.
    pub fn computed_headings(&self) -> &[String] {
        let headings = &self.table.headings;
        &headings[..headings.iter().position(|one| one == OVERRIDE).unwrap_or(headings.len())]
    }
}

/// `history.json`.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// The oldest is first. Version N, counted from 1, is in `grades.N.csv`.
    versions: Vec<VersionRecord>,
    /// Whether an `import.csv` in the output folder is ours.
    has_written_import: bool,
    /// What the newest version is for.
    subject: Option<Subject>,
}

#[derive(Serialize, Deserialize)]
struct VersionRecord {
    students: usize,
}

impl Stored for Record {
    const FILE: &str = "history.json";
    const FORMAT: &str = "referee-gradebook-history";
}

pub struct History {
    folder: PathBuf,
    record: Record,
}

impl History {
    /// The history of the output folder `out`, which need not have one yet.
    pub fn open(out: &Path) -> anyhow::Result<History> {
        let folder = out.join(HISTORY);
        Ok(History { record: Record::load(&folder)?.unwrap_or_default(), folder })
    }

    /// The versions, oldest first. If the newest has been deleted there are none, since its marks
    /// would look typed beside an older one's.
    pub fn versions(&self) -> anyhow::Result<Vec<Version>> {
        let mut versions = Vec::new();
        for (number, &VersionRecord { students }) in (1..).zip(&self.record.versions) {
            let path = self.path_of(number);
            if path.exists() {
                let table = Table::parse(&spreadsheet::read(&path)?);
                let table = table.map_err(|problem| problem.in_file(&path))?;
                versions.push(Version { students: students.min(table.rows.len()), table });
            } else if number == self.record.versions.len() {
                versions.clear();
            }
        }
        Ok(versions)
    }

    /// Whether a file with these `bytes` is the newest version.
    pub fn ends_with(&self, bytes: &[u8]) -> bool {
        fs::read(self.path_of(self.record.versions.len())).is_ok_and(|newest| newest == bytes)
    }

    /// Makes `version` the newest.
    pub fn add(&mut self, version: &Version) -> anyhow::Result<()> {
        let text = version.table.to_csv();
        if self.ends_with(text.as_bytes()) {
            return Ok(());
        }
        self.make_folder()?;
        self.record.versions.push(VersionRecord { students: version.students });
        stored::replace(&self.path_of(self.record.versions.len()), &text, Readers::Anyone)?;
        self.record.save(&self.folder)
    }

    pub fn has_written_import(&self) -> bool {
        self.record.has_written_import
    }

    pub fn set_has_written_import(&mut self, has_written: bool) -> anyhow::Result<()> {
        self.make_folder()?;
        self.record.has_written_import = has_written;
        self.record.save(&self.folder)
    }

    pub fn subject(&self) -> Option<&Subject> {
        self.record.subject.as_ref()
    }

    pub fn set_subject(&mut self, subject: Subject) -> anyhow::Result<()> {
        self.make_folder()?;
        self.record.subject = Some(subject);
        self.record.save(&self.folder)
    }

    /// Copies the file at `path` here, under a name that no other has, and returns that copy.
    pub fn keep_copy(&self, path: &Path) -> anyhow::Result<PathBuf> {
        self.make_folder()?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut copies = (1..).map(|number| self.folder.join(format!("replaced.{number}.{name}")));
        let copy = copies.find(|copy| !copy.exists()).unwrap_or_default();
        fs::copy(path, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
        Ok(copy)
    }

    fn make_folder(&self) -> anyhow::Result<()> {
        let folder = &self.folder;
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
    }

    fn path_of(&self, number: usize) -> PathBuf {
        self.folder.join(format!("grades.{number}.csv"))
    }
}
