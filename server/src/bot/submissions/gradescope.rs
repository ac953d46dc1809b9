//! Gradescope's export: a folder for each submission, and a file that says whose each is.
//!
//! ```yaml
//! submission_216975964:
//!   :submitters:
//!   - :name: Ada Byron
//!     :sid: '0675'
//!     :email: ada@example.edu
//!   :created_at: 2026-03-01 14:05:59.938335000 Z
//! ```
//!
//! It has no due date, so it does not say who was late.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::download::Entry;
use super::uploads::{Sorted, Student, Upload, Uploads};
use crate::bot::file_names::composed;
use crate::settings::BadSetting;

const METADATA: &str = "submission_metadata.yml";

#[derive(Deserialize)]
struct Record {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Submitter>,
    /// In UTC, so a later time is later in the alphabet too.
    #[serde(rename = ":created_at")]
    time: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    student_id: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

pub fn is_export(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.name == METADATA)
}

/// Each record in the `metadata`, by the name of its entry, with the earliest first.
fn read_records(metadata: Option<Entry>) -> Result<Vec<(String, Record)>, BadSetting> {
    let bad = |why: String| BadSetting(format!("{METADATA} {why}; export the submissions again"));
    let metadata = metadata.ok_or_else(|| bad("is missing".into()))?;
    let text = metadata.text().map_err(|error| bad(format!("cannot be read ({error})")))?;
    // Gradescope joins YAML documents, and may leave their markers in the middle of the file.
    let lines =
        text.lines().map(|line| if matches!(line.trim_end(), "---" | "...") { "" } else { line });
    let records: BTreeMap<String, Record> =
        yaml_serde::from_str(&lines.collect::<Vec<_>>().join("\n"))
            .map_err(|error| bad(format!("is damaged ({error})")))?;
    let mut records: Vec<_> = records.into_iter().collect();
    records.sort_by(|a, b| a.1.time.cmp(&b.1.time));
    Ok(records)
}

pub fn sort(entries: Vec<Entry>) -> Result<Sorted, BadSetting> {
    let mut entries: BTreeMap<_, _> =
        entries.into_iter().map(|one| (one.name.clone(), one)).collect();
    let mut records = read_records(entries.remove(METADATA))?;
    records.retain(|(_, record)| !record.submitters.is_empty());
    let mut students: BTreeMap<String, (Student, Uploads)> = BTreeMap::new();
    for (folder, record) in records.into_iter().rev() {
        let upload = entries.remove(&folder).map(|entry| Upload { name: folder.clone(), entry });
        for Submitter { name, student_id, email } in record.submitters {
            let [name, student_id, email] =
                [name, student_id, email].map(|text| text.filter(|text| !text.trim().is_empty()));
            let id = student_id.or(email.clone());
            let name = composed(name.as_ref().or(id.as_ref()).unwrap_or(&folder));
            // An account has one address, but a roster may give several students one id.
            let account = email.unwrap_or_else(|| format!("{name} {id:?}"));
            if let Some((_, later)) = students.get_mut(&account) {
                later.notes.push(format!("{folder} is not used: there is a later submission"));
                continue;
            }
            let mut uploads = Uploads::of(upload.iter().cloned().collect());
            uploads
                .notes
                .extend(upload.is_none().then(|| format!("{folder} is not in the export")));
            students.insert(account, (Student { name, id, is_late: None }, uploads));
        }
    }
    let students = students.into_values().collect();
    Ok(Sorted { students, strays: entries.into_values().collect() })
}
