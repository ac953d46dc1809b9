//! Finding the student in the file names that Canvas and Moodle give to a class's download.
//!
//! Canvas makes them in `lib/content_zipper.rb`, and Moodle in `mod/assign/classes/downloader.php`.

use crate::bot::file_names::stem_and_extension;
use crate::bot::language::pattern;

/// Who handed something in.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Student {
    pub name: String,
    pub id: Option<String>,
    /// Only Canvas reports this.
    pub is_late: Option<bool>,
}

/// An entry at the top of a download.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub student: Student,
    /// What the student called it, if it is a file.
    pub file: String,
}

impl Entry {
    pub fn named(name: &str, is_folder: bool) -> Entry {
        moodle(name).or_else(|| canvas(name)).unwrap_or_else(|| {
            let stem = if is_folder { name } else { stem_and_extension(name).0 };
            let student = Student { name: stem.into(), id: None, is_late: None };
            Entry { student, file: name.into() }
        })
    }
}

/// `Ada Byron_12_assignsubmission_file`, and then `_player.py` unless it is a folder.
///
/// A name has no `_`. A team that is in no group has no number.
fn moodle(name: &str) -> Option<Entry> {
    let parts = pattern!(r"^(.+?)(?:_(\d+))?_assignsubmission_[a-z0-9]+_?(.*)$").captures(name)?;
    let id = parts.get(2).map(|id| id.as_str().into());
    let student = Student { name: parts[1].into(), id, is_late: None };
    Some(Entry { student, file: parts[3].into() })
}

/// `byronada_LATE_12_345_player.py`: the name, the student's number and the file's.
///
/// Anonymous grading has `anon_` and a code in place of the first two. Typed text or a link has no
/// number for its file. Older versions wrote `late`.
fn canvas(name: &str) -> Option<Entry> {
    let anonymous =
        pattern!(r"^()(LATE_|late_)?anon_([[:alnum:]]+)_(?:\d+_(.+)|(?:text|link)\.html)$");
    let usual = pattern!(r"^(.*?)_(LATE_|late_)?(\d+)_(?:\d+_(.+)|(?:text|link)\.html)$");
    let parts = anonymous.captures(name).or_else(|| usual.captures(name))?;
    let name = Some(&parts[1]).filter(|name| !name.is_empty()).unwrap_or("anonymous").into();
    let student =
        Student { name, id: Some(parts[3].into()), is_late: Some(parts.get(2).is_some()) };
    Some(Entry { student, file: parts.get(4).map_or("text.html", |file| file.as_str()).into() })
}

/// `player.py`, if `file` is `player-2.py`. Canvas numbers a file that was uploaded before.
pub fn without_upload_number(file: &str) -> Option<String> {
    let parts = pattern!(r"^([^/]+)-\d{1,2}(\.\w+)?$").captures(file)?;
    Some(format!("{}{}", &parts[1], parts.get(2).map_or("", |extension| extension.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_name_is_read() {
        let (on_time, late) = (Some(false), Some(true));
        for (given, name, id, is_late, file) in [
            ("onea_12_345_player.py", "onea", "12", on_time, "player.py"),
            ("onea_LATE_12_345_my_1_2_bot.zip", "onea", "12", late, "my_1_2_bot.zip"),
            ("one_a_late_12_345_a.c", "one_a", "12", late, "a.c"),
            ("zoë_12_text.html", "zoë", "12", on_time, "text.html"),
            ("LATE_anon_aB3x9_345_a.py", "anonymous", "aB3x9", late, "a.py"),
            ("A One_12_assignsubmission_file", "A One", "12", None, ""),
            ("A One_12_assignsubmission_file_", "A One", "12", None, ""),
            ("A One_12_assignsubmission_file_1_2_a.py", "A One", "12", None, "1_2_a.py"),
            ("Default group_assignsubmission_file", "Default group", "", None, ""),
            ("team_7.zip", "team_7", "", None, "team_7.zip"),
        ] {
            let id = Some(id.to_owned()).filter(|id| !id.is_empty());
            let student = Student { name: name.into(), id, is_late };
            assert_eq!(Entry::named(given, false), Entry { student, file: file.into() });
        }
    }
}
