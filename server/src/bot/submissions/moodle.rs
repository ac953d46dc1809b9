//! Moodle's download, whose names are made in `mod/assign/classes/downloader.php`.
//!
//! `Ada Byron_12_assignsubmission_file` is a folder, or is followed by `_player.py`. A team that is
//! in no group has no number.

use std::collections::BTreeMap;

use super::download::Entry;
use super::uploads::{Sorted, Student, Upload, Uploads};
use crate::bot::file_names::is_junk;
use crate::bot::language::pattern;

/// Whose `entry` is, and what they called it.
fn read(entry: &Entry) -> Option<(Student, String)> {
    let form = pattern!(r"^(.+?)(?:_(\d+))?_assignsubmission_[a-z0-9]+_?(.*)$");
    let parts = form.captures(&entry.name)?;
    let id = parts.get(2).map(|id| id.as_str().into());
    // The teacher may have zipped a student's folder, which leaves only `.zip` after the prefix.
    let is_zipped = parts[3].starts_with('.') && !entry.name.ends_with(&format!("_{}", &parts[3]));
    let file = if is_zipped { &entry.name } else { &parts[3] };
    Some((Student { name: parts[1].into(), id, is_late: None }, file.into()))
}

pub fn fits(entries: &[Entry]) -> Vec<bool> {
    entries.iter().map(|entry| read(entry).is_some()).collect()
}

pub fn sort(entries: Vec<Entry>) -> Sorted {
    let (mut students, mut strays) = (BTreeMap::new(), Vec::new());
    for entry in entries {
        let Some((student, name)) = read(&entry) else {
            strays.push(entry);
            continue;
        };
        // The number stays when a student's name changes between two downloads.
        let key = student.id.clone().unwrap_or_else(|| student.name.clone());
        let (_, uploads) = students.entry(key).or_insert((student, Uploads::default()));
        if entry.is_folder || !(name.is_empty() || is_junk(&name)) {
            uploads.used.push(Upload { name, entry });
        }
    }
    Sorted { students: students.into_values().collect(), strays }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_name_is_read() {
        for (given, name, id, file) in [
            ("A One_12_assignsubmission_file/", "A One", Some("12"), ""),
            ("A One_12_assignsubmission_file_/", "A One", Some("12"), ""),
            ("A One_12_assignsubmission_file_1_2_a.py", "A One", Some("12"), "1_2_a.py"),
            ("A_1_assignsubmission_file.zip", "A", Some("1"), "A_1_assignsubmission_file.zip"),
            ("Default group_assignsubmission_file/", "Default group", None, ""),
        ] {
            let student = Student { name: name.into(), id: id.map(String::from), is_late: None };
            assert_eq!(read(&Entry::named(&[given])[0]), Some((student, file.into())));
        }
    }
}
