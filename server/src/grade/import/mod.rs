//! `import.csv`: the marks, in the form that the course's own gradebook imports.
//!
//! The course's [`export`], from [`canvas`] or [`moodle`], names the students, and [`matching`]
//! finds each submission among them. The file has one column of grades, and only the students who
//! get a mark. An empty cell would erase a grade in Canvas, and a cell that is copied from the
//! export would undo whatever has been graded since.

mod canvas;
mod export;
mod matching;
mod moodle;

use std::path::{Path, PathBuf};

use self::export::{Export, System};
pub use self::matching::Candidate;
use self::matching::Match;
use super::assignment::Assignment;
use super::marks::rounded;
use super::spreadsheet::{self, Number, Spreadsheet};
use crate::bot::submissions::{Class, Submission};
use crate::common::output_files::IMPORT;
use crate::common::words::{count, list};
use crate::settings::BadSetting;

/// Which gradebook the marks go into, as given on the command line.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct ImportFlags {
    /// Canvas's gradebook export, or Moodle's grading worksheet; write DIR/import.csv for it
    #[arg(long, value_name = "EXPORT.csv", conflicts_with = "gradescope", help_heading = "Output")]
    pub gradebook: Option<PathBuf>,
    /// The column of --gradebook that the marks go into [default: its only assignment]
    #[arg(long, value_name = "NAME", requires = "gradebook", help_heading = "Output")]
    pub column: Option<String>,
}

/// The text of `import.csv`, and what the teacher is told about it, a line each.
pub struct Import {
    pub text: String,
    pub notes: Vec<String>,
    /// These two are as in its [`Export`].
    pub column: Option<String>,
    pub headings: Vec<String>,
}

impl Import {
    /// The import of the `candidates`' marks; `None` if the `assignment` has no `--gradebook`.
    pub fn of(
        assignment: &Assignment,
        candidates: &[Candidate<'_>],
    ) -> Result<Option<Import>, BadSetting> {
        let Some(path) = &assignment.import.gradebook else { return Ok(None) };
        let bytes = spreadsheet::read(path)?;
        let import = check_is_not_ours(path, &assignment.out).and_then(|()| {
            let export = read_export(&bytes, assignment.import.column.as_deref())?;
            let out_of = rounded(assignment.opponents.iter().map(|one| one.marks).sum());
            check_points(&export, out_of)?;
            Import::new(&export, candidates)
        });
        import.map(Some).map_err(|problem| problem.in_file(path))
    }

    fn new(export: &Export, candidates: &[Candidate<'_>]) -> Result<Import, BadSetting> {
        let matches = matching::find(export, candidates);
        let pairs = || candidates.iter().zip(&matches);
        if pairs().all(|(one, found)| !one.has_handed_in || *found == Match::Nobody) {
            return Err(BadSetting(format!(
                "none of its {} matches a submission; {}",
                count(export.students.len() as u64, "student"),
                export.system.if_nobody_matches()
            )));
        }
        let mut owners = vec![None; export.students.len()];
        let mut report = Report::default();
        for (candidate, found) in pairs() {
            match found {
                Match::Students(places) => {
                    places.iter().for_each(|&at| owners[at] = Some(candidate))
                }
                Match::Nobody => report.unmatched.push(candidate.label()),
                Match::Doubtful(_) => report.doubtful.push(candidate.label()),
            }
        }
        let mut is_in_doubt = vec![false; export.students.len()];
        for found in &matches {
            if let Match::Doubtful(places) = found {
                places.iter().for_each(|&at| is_in_doubt[at] = true);
            }
        }

        let mut marks = Vec::new();
        for ((student, owner), is_in_doubt) in export.students.iter().zip(owners).zip(is_in_doubt) {
            let label = student.label();
            let Some(owner) = owner else {
                report.absent.extend((!is_in_doubt && !student.is_test_student).then_some(label));
                continue;
            };
            report.has_groups |= owner.is_from_canvas && !matching::is_named(student, owner.name);
            // Both systems show a grade with two decimals.
            match owner.marks.map(|marks| (marks * 100.0).round() / 100.0) {
                None => report.unmarked.push(label),
                Some(mark) => match export.reason_to_skip(student, mark) {
                    Some(reason) => report.skipped.push(format!("{label}, who {reason}")),
                    None => {
                        let is_same =
                            Number::readings(&student.grade).any(|old| old.is_rounding_of(mark));
                        if !student.grade.is_empty() && !is_same {
                            report
                                .replaced
                                .push(format!("{label} from {} to {mark}", student.grade));
                        }
                        report
                            .extra
                            .extend((mark > export.points).then(|| format!("{label}, {mark}")));
                        marks.push((student, mark));
                    }
                },
            }
        }
        Ok(Import {
            text: export.import_text(&marks),
            notes: report.notes(export, marks.len()),
            column: export.column.clone(),
            headings: export.headings.clone(),
        })
    }
}

/// Takes from Moodle's worksheet, if the `assignment` has one, what its download does not say.
pub fn find_who_was_late(assignment: &Assignment, class: &mut Class) -> Result<(), BadSetting> {
    let Some(path) = &assignment.import.gradebook else { return Ok(()) };
    let export = read_export(&spreadsheet::read(path)?, assignment.import.column.as_deref());
    let export = export.map_err(|problem| problem.in_file(path))?;
    let candidates = class.submissions.iter().map(|one| Candidate::handed_in(one, None));
    let matches = matching::find(&export, &candidates.collect::<Vec<_>>());
    for (Submission { student, .. }, found) in class.submissions.iter_mut().zip(matches) {
        if let (Match::Students(places), None) = (found, student.is_late) {
            // One member's extension is the whole group's.
            student.is_late = places.iter().filter_map(|&at| export.students[at].is_late).min();
        }
    }
    Ok(())
}

/// Who is not simply given a mark.
#[derive(Default)]
struct Report {
    absent: Vec<String>,
    unmatched: Vec<String>,
    doubtful: Vec<String>,
    unmarked: Vec<String>,
    skipped: Vec<String>,
    replaced: Vec<String>,
    extra: Vec<String>,
    /// Canvas names only one member of a group, so the others look absent.
    has_groups: bool,
}

impl Report {
    fn notes(self, export: &Export, marks: usize) -> Vec<String> {
        let absent = if self.has_groups && export.system == System::Canvas {
            "handed in nothing, or are in a group whose mark Canvas passes on to them"
        } else {
            "handed in nothing"
        };
        let fix = (!self.doubtful.is_empty()).then_some(
            "for those that are left out, rename a file, delete an old row of grades.csv, or add a \
             row with the student's id and mark",
        );
        let lists = [
            (absent, self.absent),
            ("matches no row of the export", self.unmatched),
            ("matches several rows, or the same row as another, and is left out", self.doubtful),
            ("has no mark yet, and is left out", self.unmarked),
            ("is left out", self.skipped),
            ("gets more than the column is out of", self.extra),
            ("the import changes the grade of", self.replaced),
        ];
        let marks = count(marks as u64, "mark");
        let mut notes = vec![format!("{IMPORT} has {marks} for {}", export.description)];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        // A name may have a comma in it.
        notes.extend(lists.map(|(what, names)| format!("{what}: {}", names.join("; "))));
        notes.extend(fix.map(String::from));
        notes
    }
}

fn read_export(bytes: &[u8], column: Option<&str>) -> Result<Export, BadSetting> {
    if let Some(sheet) = Spreadsheet::parse(bytes, canvas::start_with_headings) {
        canvas::read(&sheet, column)
    } else if let Some(sheet) = Spreadsheet::parse(bytes, moodle::start_with_headings) {
        moodle::read(&sheet, column)
    } else {
        Err(BadSetting::new(
            "this is neither Canvas's gradebook export (Grades, Export), which starts with the \
             headings Student and ID, nor a Moodle assignment's grading worksheet (Submissions, \
             Actions, Download grading worksheet), which starts with Identifier",
        ))
    }
}

fn check_is_not_ours(export: &Path, out: &Path) -> Result<(), BadSetting> {
    if out.join(IMPORT).canonicalize().is_ok_and(|ours| export.canonicalize().ok() == Some(ours)) {
        return Err(BadSetting::new("this is the file that is written; name the course's export"));
    }
    Ok(())
}

/// Marks are never scaled. A column may be worth more because part of it is marked by hand, or may
/// be the wrong one.
fn check_points(export: &Export, out_of: f64) -> Result<(), BadSetting> {
    if (export.points - out_of).abs() < 0.005 {
        return Ok(());
    }
    Err(BadSetting(format!(
        "{} is out of {}, but the assignment's marks add up to {out_of}: change the opponents' \
         marks, which plays no game again, or change the points in the course and export again",
        export.description, export.points
    )))
}

/// `headings` as a list, each in quotes.
fn quoted<'a>(headings: impl Iterator<Item = &'a String>) -> String {
    list(&headings.map(|heading| format!("{heading:?}")).collect::<Vec<_>>())
}
