//! `grades.csv`: a row for each student, which both we and the teacher write in.
//!
//! The [`history`] keeps each version that we write. When the teacher saves the file, its
//! [`origin`] is found among those. What differs from that, and is no mere [`reformatting`], is the
//! teacher's [`edits`], and goes into the next version.

mod edits;
pub mod history;
mod origin;
mod pairing;
mod reformatting;
mod table;
mod unrecorded;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::bail;

use self::edits::{Edits, RowEdits, TYPED_LATE, TYPED_ON_TIME};
use self::history::{History, Version};
use self::reformatting::is_same;
use self::table::{
    ID, LATE, MARKS, NAME, NOTE, OVERRIDE, PROBLEM, RAN, Row, SAME_AS, STATUS, Table,
    WITHOUT_OVERRIDE, is_among,
};
use super::marks::Grade;
use super::opponent::Opponent;
use super::spreadsheet;
use crate::common::output_files::GRADEBOOK;
use crate::common::words::list;
use crate::competition::plan::roster::unused_name;
use crate::competition::store::stored::{self, Readers};

const BEFORE_SHARES: [&str; 4] = [NAME, ID, LATE, MARKS];
const AFTER_SHARES: [&str; 4] = [PROBLEM, STATUS, RAN, SAME_AS];

/// The gradebook of an output folder, as the teacher last saved it.
pub struct Gradebook {
    path: PathBuf,
    /// The file, unless there is none.
    saved: Option<Vec<u8>>,
    /// What it began as, if the history does not have that yet.
    unrecorded: Option<Version>,
    /// The heading of each opponent's column.
    shares: Vec<String>,
    edits: Edits,
}

/// The gradebook with this run's grades in it, ready to be written.
pub struct Filled {
    gradebook: Gradebook,
    version: Version,
}

/// An override in a row for which there is no submission.
pub struct ExtraMark<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    pub marks: f64,
}

impl Gradebook {
    pub fn read(
        out: &Path,
        opponents: &[Opponent],
        history: &History,
    ) -> anyhow::Result<Gradebook> {
        let path = out.join(GRADEBOOK);
        let saved = path.is_file().then(|| spreadsheet::read(&path)).transpose()?;
        let table = saved.as_deref().map(Table::parse).transpose();
        let table = table.map_err(|problem| problem.in_file(&path))?;
        let mut versions = history.versions()?;
        let first = |table: &Table| unrecorded::first_version(table, out, opponents);
        let unrecorded = table.as_ref().filter(|_| versions.is_empty()).map(first);
        versions.extend(unrecorded.clone());
        let shares = opponent_headings(opponents);
        let edits = Edits::find(table.as_ref(), &versions, &computed_headings(&shares));
        let edits = edits.map_err(|problem| problem.in_file(&path))?;
        Ok(Gradebook { path, saved, unrecorded, shares, edits })
    }

    /// Whether the teacher has typed anything that changes a mark.
    pub fn has_typed_marks(&self) -> bool {
        self.edits.rows.iter().any(|row| row.overridden.is_some() || row.is_late.is_some())
    }

    /// Puts the teacher's overrides in `grades`, and those in the gradebook.
    pub fn fill(self, grades: &mut [Grade<'_>]) -> Filled {
        let mut headings = computed_headings(&self.shares);
        let students: Vec<Row> = grades.iter().map(student).collect();
        let edited: Vec<Row> = self.edits.rows.iter().map(|row| row.student.clone()).collect();
        let mut unused: Vec<Option<&RowEdits>> = self.edits.rows.iter().map(Some).collect();
        let own_columns = [&[NOTE.to_owned()], &self.edits.columns[..]].concat();

        let mut rows = Vec::new();
        for (grade, place) in grades.iter_mut().zip(pairing::by_student(&students, &edited)) {
            let edits = place.and_then(|at| unused[at].take());
            grade.overridden = edits.and_then(|edits| edits.overridden);
            grade.is_late = edits.and_then(|edits| edits.is_late).unwrap_or(grade.is_late);
            let mut row = computed_row(grade, &self.shares);
            if let Some(edits) = edits {
                add_edits(&mut row, edits, grade.earned(), &own_columns);
            }
            rows.push(row);
        }
        let every_column = [&headings[..], &own_columns].concat();
        for edits in unused.into_iter().flatten() {
            let mut row = edits.student.clone();
            add_edits(&mut row, edits, None, &every_column);
            rows.push(row);
        }

        headings.extend([OVERRIDE, NOTE].map(String::from));
        headings.extend(rows.iter().any(|row| row.has(OVERRIDE)).then(|| WITHOUT_OVERRIDE.into()));
        let is_free = |heading: &&String| !is_among(heading, &self.shares);
        headings.extend(self.edits.columns.iter().filter(is_free).cloned());
        let table = Table { headings, rows, separator: ',' };
        Filled { version: Version { table, students: grades.len() }, gradebook: self }
    }
}

impl Filled {
    fn added_rows(&self) -> &[Row] {
        &self.version.table.rows[self.version.students..]
    }

    pub fn extra_marks(&self) -> impl Iterator<Item = ExtraMark<'_>> {
        self.added_rows().iter().filter_map(|row| {
            let id = row.has(ID).then(|| row.get(ID));
            Some(ExtraMark { name: row.get(NAME), id, marks: row.get(OVERRIDE).parse().ok()? })
        })
    }

    /// What the teacher is told about the edits, a line each.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.gradebook.edits.notes.clone();
        let (students, added) = self.version.table.rows.split_at(self.version.students);
        let overridden = students.iter().filter(|row| row.has(OVERRIDE)).map(|row| {
            format!(
                "{}: {} in place of {}",
                row.label(),
                row.get(OVERRIDE),
                row.get(WITHOUT_OVERRIDE)
            )
        });
        let overridden: Vec<String> = overridden.collect();
        if !overridden.is_empty() {
            notes.push(format!("your overrides give {}", overridden.join("; ")));
        }
        let kept: Vec<String> =
            added.iter().map(Row::label).filter(|one| !one.is_empty()).collect();
        if !kept.is_empty() {
            notes.push(format!("kept in grades.csv, with no submission: {}", list(&kept)));
        }
        notes
    }

    /// Replaces the file, once the `history` has both the old one and the new one.
    pub fn write(&self, history: &mut History) -> anyhow::Result<()> {
        let Gradebook { path, saved, unrecorded, .. } = &self.gradebook;
        let text = self.version.table.to_csv();
        let is_written = saved.as_deref() == Some(text.as_bytes());
        if !is_written && saved.as_deref().is_some_and(|saved| !history.ends_with(saved)) {
            history.keep_copy(path)?;
        }
        unrecorded.iter().chain([&self.version]).try_for_each(|version| history.add(version))?;
        if fs::read(path).ok() != *saved {
            bail!("{} has just been saved, and is left as it is: run this again", path.display());
        }
        if is_written { Ok(()) } else { stored::replace(path, &text, Readers::Anyone) }
    }
}

/// The heading of each opponent's column. None is like another heading of ours.
fn opponent_headings(opponents: &[Opponent]) -> Vec<String> {
    let fixed = BEFORE_SHARES.into_iter().chain(AFTER_SHARES);
    let mut taken = fixed.chain([OVERRIDE, NOTE, WITHOUT_OVERRIDE]).map(String::from).collect();
    opponents.iter().map(|opponent| unused_name(&opponent.name(), &mut taken)).collect()
}

fn computed_headings(shares: &[String]) -> Vec<String> {
    [&BEFORE_SHARES.map(String::from), shares, &AFTER_SHARES.map(String::from)].concat()
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn student(grade: &Grade<'_>) -> Row {
    let student = &grade.submission.student;
    Row::of_student(&student.name, student.id.as_deref().unwrap_or_default())
}

/// `shares` has the heading of each opponent's column.
fn computed_row(grade: &Grade<'_>, shares: &[String]) -> Row {
    let mut row = student(grade);
    row.set(LATE, cell(grade.submission.student.is_late));
    row.set(MARKS, cell(grade.marks()));
    for (heading, score) in shares.iter().zip(&grade.scores) {
        row.set(heading, cell(score.share().map(|share| (share * 1e4).round() / 1e4)));
    }
    row.set(PROBLEM, cell(grade.problem.as_ref()));
    row.set(STATUS, grade.status().as_str());
    row.set(RAN, cell(grade.entry.as_ref()));
    row.set(SAME_AS, cell(grade.same_as.as_ref()));
    row
}

/// Puts `edits` in a `row` that has `earned` these marks.
///
/// A cell outside the teacher's `own_columns` moves to the note. If it stayed, it would hide what
/// later runs find.
fn add_edits(row: &mut Row, edits: &RowEdits, earned: Option<f64>, own_columns: &[String]) {
    let (own, moved): (Vec<_>, Vec<_>) = edits
        .cells
        .cells()
        .partition(|(heading, _)| is_among(heading, own_columns) && !row.has(heading));
    own.into_iter().for_each(|(heading, cell)| row.set(heading, cell));
    if let Some(is_late) = edits.is_late {
        row.set(LATE, if is_late { TYPED_LATE } else { TYPED_ON_TIME });
    }
    if let Some(marks) = edits.overridden {
        row.set(MARKS, marks.to_string());
        row.set(OVERRIDE, marks.to_string());
        row.set(WITHOUT_OVERRIDE, earned.map_or("none".into(), |earned| earned.to_string()));
    }
    for (heading, cell) in moved {
        let (note, remark) = (row.get(NOTE), format!("{heading}: {cell}"));
        if !is_same(row.get(heading), cell) && !note.contains(&remark) {
            row.set(NOTE, if note.is_empty() { remark } else { format!("{note}; {remark}") });
        }
    }
}
