//! A download that no system named: `ann.py`, `ann.zip` and `ann/` are all Ann's.

use std::collections::BTreeMap;

use super::download::Entry;
use super::uploads::{Sorted, Student, Upload, Uploads};
use crate::bot::file_names::{archive_stem, stem_and_extension};

/// The extensions of a teacher's tables, settings and logs.
const RECORDS: [&str; 9] = ["csv", "tsv", "xls", "xlsx", "ods", "toml", "json", "yml", "log"];

/// What a teacher's own documents are called.
const TITLES: [&str; 8] =
    ["readme", "license", "notes", "assignment", "instructions", "rubric", "grades", "roster"];

/// Whether `entry` is what a teacher keeps beside the submissions. Any other file may be all that a
/// student handed in, as `ann.pdf` may, and that student needs a row.
pub fn is_paperwork(entry: &Entry) -> bool {
    let (stem, extension) = stem_and_extension(&entry.name);
    !entry.may_be_a_bot()
        && (RECORDS.contains(&&*extension) || TITLES.contains(&&*stem.to_lowercase()))
}

pub fn sort(entries: Vec<Entry>) -> Sorted {
    let mut by_name: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
    for entry in entries {
        let stem = archive_stem(&entry.name).unwrap_or(stem_and_extension(&entry.name).0);
        let name = if entry.is_folder { &entry.name } else { stem };
        by_name.entry(name.into()).or_default().push(entry);
    }
    let mut sorted = Sorted::default();
    for (name, entries) in by_name {
        if entries.iter().all(is_paperwork) {
            sorted.strays.extend(entries);
        } else {
            let uploads =
                entries.into_iter().map(|entry| Upload { name: entry.name.clone(), entry });
            let student = Student { name, id: None, is_late: None };
            sorted.students.push((student, Uploads::of(uploads.collect())));
        }
    }
    sorted
}
