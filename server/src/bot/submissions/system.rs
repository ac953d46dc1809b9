//! Deciding which system made a download, once, from all of its entries.

use std::path::Path;

use super::download::Entry;
use super::uploads::Sorted;
use super::{blackboard, canvas, gradescope, moodle, plain};
use crate::bot::file_names::{archive_stem, is_archive};
use crate::settings::BadSetting;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
    Gradescope,
    Plain,
}

impl System {
    /// The system whose names most of `entries` have. A few strays do not change that.
    pub fn of(entries: &[Entry]) -> System {
        if gradescope::is_export(entries) {
            return System::Gradescope;
        }
        let has_most = |fits: Vec<bool>| {
            let fitting = fits.iter().filter(|fits| **fits).count();
            let others = entries.iter().zip(fits).filter(|(one, fits)| !fits && one.may_be_a_bot());
            fitting > 0 && fitting >= others.count()
        };
        // Canvas is last, since its form is the loosest: a file's name in another may have it too.
        if has_most(moodle::fits(entries)) {
            System::Moodle
        } else if has_most(blackboard::fits(entries)) {
            System::Blackboard
        } else if has_most(canvas::fits(entries)) {
            System::Canvas
        } else {
            System::Plain
        }
    }

    pub fn sort(
        self,
        entries: Vec<Entry>,
        expected_file: Option<&str>,
    ) -> Result<Sorted, BadSetting> {
        Ok(match self {
            System::Canvas => canvas::sort(entries, expected_file),
            System::Moodle => moodle::sort(entries),
            System::Blackboard => blackboard::sort(entries),
            System::Gradescope => gradescope::sort(entries)?,
            System::Plain => plain::sort(entries),
        })
    }

    pub fn description(self) -> &'static str {
        match self {
            System::Canvas => "a Canvas download",
            System::Moodle => "a Moodle download",
            System::Blackboard => "a Blackboard download",
            System::Gradescope => "a Gradescope export",
            System::Plain => "a plain download",
        }
    }

    /// What makes an entry a student's.
    pub fn form(self) -> &'static str {
        match self {
            System::Canvas => "a student's file is named NAME_USERID_FILEID_FILE",
            System::Moodle => "a student's folder is named NAME_ID_assignsubmission_file",
            System::Blackboard => "a student's file is named TITLE_USERNAME_attempt_TIME_FILE",
            System::Gradescope => "a student's folder has a submitter in submission_metadata.yml",
            System::Plain => "a student has a source file, a folder or an archive",
        }
    }
}

/// The students' entries, and those beside them, in the download at `path`. They differ from
/// `entries` if the students are all inside one folder, as when a folder is zipped.
pub fn find_students(
    entries: Vec<Entry>,
    path: &Path,
    from: Option<System>,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Entry>, Vec<Entry>), BadSetting> {
    let mut candidates = entries.iter().filter(|entry| !plain::is_paperwork(entry));
    let lone = candidates.next().filter(|first| first.is_folder && candidates.next().is_none());
    let Some(folder) = lone.filter(|_| System::of(&entries) == System::Plain) else {
        return Ok((entries, Vec::new()));
    };
    let mut more_warnings = Vec::new();
    let inside = folder.children(&mut more_warnings).map_err(BadSetting::new)?;
    // If nothing shows that the folder holds a class, it is the only student's.
    let has_students = inside.iter().any(|entry| entry.is_folder || is_archive(&entry.name));
    let is_a_bot = inside.iter().any(|entry| entry.name.eq_ignore_ascii_case("bot.toml"));
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let names_the_archive = archive_stem(&file_name) == Some(&folder.name);
    let is_zipped_class = !path.is_dir() && !is_a_bot && (has_students || names_the_archive);
    let is_plain = from == Some(System::Plain) || System::of(&inside) == System::Plain;
    if is_plain && !is_zipped_class {
        return Ok((entries, Vec::new()));
    }
    warnings.append(&mut more_warnings);
    Ok((inside, entries.into_iter().filter(plain::is_paperwork).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_system_is_decided_from_all_the_entries() {
        use System::{Blackboard, Canvas, Gradescope, Moodle, Plain};
        for (system, names) in [
            (Canvas, &["cat_3_101_a.py"][..]),
            (Canvas, &["cat_3_101_a.py", "ann.py", "notes.txt", "grades.csv"]),
            (Canvas, &["cat_3_101_a.zip", "cat_3_101_a/"]),
            (Canvas, &["cat_3_101_a.zip", "cat_3_102_a-1.zip", "cat_3_103_a-2.zip"]),
            // A finished course gives each member of a group the same attachment.
            (Canvas, &["cat_3_101_a.py", "dan_4_101_a.py"]),
            (Plain, &["lab_3_2026_ann.zip"]),
            (Plain, &["lab_3_2026_ann.zip", "bob.zip"]),
            (Plain, &["lab_3_77_ann.zip", "lab_3_77_bob.zip"]),
            (Plain, &["ann_3_77_lab.zip", "bob_3_78_lab.zip"]),
            (Plain, &["lab_3_501_ann.zip", "lab_3_502_bob.zip", "lab_3_503_cy.zip"]),
            (Plain, &["ann_2026_03_01.py", "bob_2025_04_02.py"]),
            (Plain, &["ann.py", "bob.py", "cy_1_2_final.py"]),
            (Moodle, &["A_1_assignsubmission_file_lab_3_77_a.py", "ann.py"]),
            (Blackboard, &["Lab_3_77_attempt_2026-03-01-14-05-59_a.py"]),
            (Gradescope, &["submission_1/", "submission_metadata.yml"]),
        ] {
            assert_eq!(System::of(&Entry::named(names)), system, "{names:?}");
        }
    }
}
