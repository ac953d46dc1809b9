//! What the teacher has typed in `grades.csv`.
//!
//! This is a three-way merge. A cell that differs from the version that the file began as is an
//! edit. Those edits are applied to the ones that the newest version already holds.

use std::collections::HashSet;

use super::history::Version;
use super::origin::Origin;
use super::pairing;
use super::reformatting::{Format, has_lost_letters, is_same};
use super::table::{
    ID, LATE, MARKS, NAME, NOTE, OVERRIDE, Row, STATUS, Table, WITHOUT_OVERRIDE, is_among,
};
use super::unrecorded::UNKNOWN_MARKS;
use crate::common::words::list;
use crate::grade::spreadsheet::Number;
use crate::settings::BadSetting;

/// A download's lateness is written as `true` or `false`, so these show that it was typed.
pub const TYPED_LATE: &str = "yes";
pub const TYPED_ON_TIME: &str = "no";

/// What a `cell` under `late` says, if it is clear.
fn lateness(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        TYPED_LATE | "y" | "true" | "late" => Some(true),
        TYPED_ON_TIME | "n" | "false" => Some(false),
        _ => None,
    }
}

#[derive(Default)]
pub struct Edits {
    pub rows: Vec<RowEdits>,
    /// The headings of the columns that the teacher has added.
    pub columns: Vec<String>,
    /// What the teacher is told about how the file was read, a line each.
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct RowEdits {
    /// Only a name and an id.
    pub student: Row,
    pub overridden: Option<f64>,
    pub is_late: Option<bool>,
    /// Every other cell that the teacher has filled or changed.
    pub cells: Row,
    /// Whether the row is the teacher's own, and so stays even with nothing in it but a name.
    is_added: bool,
}

impl RowEdits {
    fn of(row: &Row, is_added: bool) -> RowEdits {
        let student = Row::of_student(row.get(NAME), row.get(ID));
        RowEdits { student, is_added, ..RowEdits::default() }
    }

    fn is_blank(&self) -> bool {
        self.overridden.is_none() && self.is_late.is_none() && self.cells.cells().next().is_none()
    }
}

impl Edits {
    /// The edits in `saved`, which began as one of `versions`. The next version will have the
    /// `computed` columns.
    pub fn find(
        saved: Option<&Table>,
        versions: &[Version],
        computed: &[String],
    ) -> Result<Edits, BadSetting> {
        let Some(newest) = versions.last() else { return Ok(Edits::default()) };
        let mut edits = Edits::held_by(newest);
        if let Some(origin) = saved.and_then(|saved| Origin::find(saved, versions)) {
            origin.check()?;
            let ever_computed = versions.iter().flat_map(Version::computed_headings);
            let mut ours: HashSet<String> =
                ever_computed.chain(computed).map(|one| one.to_lowercase()).collect();
            ours.insert(WITHOUT_OVERRIDE.into());
            let formats = [MARKS, OVERRIDE].map(|heading| origin.format(heading));
            Merge { origin, newest, ours, formats }.apply(&mut edits)?;
        }
        let has_name = |row: &RowEdits| !row.student.label().is_empty();
        edits.rows.retain(|row| !row.is_blank() || (row.is_added && has_name(row)));
        Ok(edits)
    }

    /// The edits that were already made when `version` was written. There is one row for each of
    /// its rows.
    fn held_by(version: &Version) -> Edits {
        let after_computed = version.table.headings.iter().skip(version.computed_headings().len());
        let is_added = |one: &&String| !is_among(one, &[OVERRIDE, NOTE, WITHOUT_OVERRIDE]);
        let columns: Vec<String> = after_computed.filter(is_added).cloned().collect();
        let row_edits = |(at, row): (usize, &Row)| {
            let mut edits = RowEdits::of(row, at >= version.students);
            edits.overridden = row.get(OVERRIDE).parse().ok();
            for (heading, cell) in row.cells() {
                let is_typed = match heading {
                    NAME | ID | OVERRIDE | WITHOUT_OVERRIDE => false,
                    LATE if [TYPED_LATE, TYPED_ON_TIME].contains(&cell) => {
                        edits.is_late = lateness(cell);
                        false
                    }
                    MARKS => edits.is_added && edits.overridden.is_none(),
                    _ => edits.is_added || heading == NOTE || is_among(heading, &columns),
                };
                if is_typed {
                    edits.cells.set(heading, cell);
                }
            }
            edits
        };
        let rows = version.table.rows.iter().enumerate().map(row_edits).collect();
        Edits { rows, columns, notes: Vec::new() }
    }
}

struct Merge<'a> {
    origin: Origin<'a>,
    newest: &'a Version,
    /// The heading, in lower case, of each column that we work out or once did.
    ours: HashSet<String>,
    /// The formats of `marks` and of `override`.
    formats: [Format; 2],
}

impl Merge<'_> {
    /// `edits` are those that the newest version holds.
    fn apply(&self, edits: &mut Edits) -> Result<(), BadSetting> {
        let Origin { saved, version, places } = &self.origin;
        let (began_as, newest) = (&version.table, &self.newest.table);
        let students = self.origin.rows().map(|(saved, written)| written.unwrap_or(saved).clone());
        let in_newest = pairing::by_student(&students.collect::<Vec<_>>(), &newest.rows);
        let lost_marks: HashSet<&str> =
            self.origin.deleted().map(|at| began_as.rows[at].get(MARKS)).collect();
        let (mut outdated, nothing) = (Vec::new(), Row::default());

        for (at, (row, written)) in self.origin.rows().enumerate() {
            if written.is_none() && is_garbled(row) {
                self.check_nothing_is_typed(row, &lost_marks)?;
                continue;
            }
            let is_added = places[at].is_none_or(|place| place >= version.students);
            let place = in_newest[at].unwrap_or_else(|| {
                edits.rows.push(RowEdits::of(written.unwrap_or(row), is_added));
                edits.rows.len() - 1
            });
            let (row_edits, written) = (&mut edits.rows[place], written.unwrap_or(&nothing));
            let typed = self.merge_marks(row, written, is_added, row_edits);
            let typed =
                typed.map_err(|problem| BadSetting(format!("row {} {problem}", row.number)))?;
            self.merge_cells(row, written, is_added, row_edits);
            let label = row_edits.student.label();
            if let Some(marks) = typed {
                edits
                    .notes
                    .push(format!("{label}: the {marks} that was typed is now the override"));
            } else if in_newest[at]
                .is_some_and(|at| newest.rows[at].get(MARKS) != written.get(MARKS))
            {
                outdated.push(label);
            }
        }

        // A student's row comes back if it is deleted, but the teacher's own row does not.
        let old_in_newest = pairing::by_student(&began_as.rows, &newest.rows);
        let deleted = self.origin.deleted().filter(|&at| at >= version.students);
        for at in deleted.filter_map(|at| old_in_newest[at]) {
            edits.rows[at] = RowEdits::default();
        }
        self.merge_columns(saved, began_as, edits);

        if !outdated.is_empty() {
            edits.notes.push(format!(
                "grades.csv was saved with the marks of an earlier run for {}, which are not taken \
                 as typed; to give such a mark, type it under override",
                list(&outdated)
            ));
        }
        if self.formats.iter().any(Format::rounds_to_whole_marks) {
            edits.notes.push(
                "grades.csv was saved with every mark rounded, which is not taken as typed; to \
                 give a rounded mark, type it under override"
                    .into(),
            );
        }
        Ok(())
    }

    fn merge_columns(&self, saved: &Table, began_as: &Table, edits: &mut Edits) {
        let is_deleted = |heading: &mut String| began_as.has(heading) && !saved.has(heading);
        for heading in edits.columns.extract_if(.., is_deleted) {
            edits.rows.iter_mut().for_each(|row| row.cells.set(&heading, ""));
        }
        for heading in &saved.headings {
            let is_known =
                is_among(heading, &[OVERRIDE, NOTE]) || is_among(heading, &edits.columns);
            if !is_known && !self.ours.contains(&heading.to_lowercase()) {
                edits.columns.push(heading.clone());
            }
        }
    }

    /// Updates the override, and returns the number that was typed over the marks, if any was.
    fn merge_marks(
        &self,
        row: &Row,
        written: &Row,
        is_added: bool,
        edits: &mut RowEdits,
    ) -> Result<Option<f64>, BadMark> {
        let saved = self.origin.saved;
        let [are_marks_changed, is_override_changed] =
            [(MARKS, &self.formats[0]), (OVERRIDE, &self.formats[1])].map(|(heading, format)| {
                saved.has(heading) && !format.keeps(written.get(heading), row.get(heading))
            });
        let number = |heading: &'static str| {
            let value = Number::value_of(row.get(heading), saved.separator);
            // Adding 0 turns -0 into 0.
            let value = value.filter(|&value| value >= 0.0).map(|value| value + 0.0);
            value.ok_or_else(|| BadMark::NoNumber { heading, cell: row.get(heading).into() })
        };
        if is_override_changed {
            edits.overridden = row.has(OVERRIDE).then(|| number(OVERRIDE)).transpose()?;
        }
        if !are_marks_changed {
            return Ok(None);
        }
        // The teacher's own row may be a title or a total, with anything under `marks`.
        let has_both = is_override_changed && row.has(OVERRIDE);
        let is_no_mark = is_added && (has_both || row.label().is_empty() || number(MARKS).is_err());
        if is_no_mark || !row.has(MARKS) || written.get(MARKS) == UNKNOWN_MARKS {
            edits.cells.set(MARKS, row.get(MARKS));
            return Ok(None);
        }
        let typed = number(MARKS)?;
        if let Some(other) = edits.overridden.filter(|&other| is_override_changed && other != typed)
        {
            return Err(BadMark::Two(typed, other));
        }
        edits.cells.set(MARKS, "");
        Ok((edits.overridden.replace(typed) != Some(typed)).then_some(typed))
    }

    /// Takes every changed cell but the marks and the override.
    fn merge_cells(&self, row: &Row, written: &Row, is_added: bool, edits: &mut RowEdits) {
        for heading in &self.origin.saved.headings {
            let (before, now) = (written.get(heading), row.get(heading));
            match heading.to_lowercase().as_str() {
                MARKS | OVERRIDE | WITHOUT_OVERRIDE => {}
                NAME | ID if is_added => {
                    if edits.is_added && !is_same(before, now) {
                        edits.student.set(heading, now);
                    }
                }
                ours if self.ours.contains(ours) && is_same(before, now) => {}
                LATE if now.is_empty() || lateness(now).is_some() => edits.is_late = lateness(now),
                _ if has_lost_letters(before, now) => {}
                _ => edits.cells.set(heading, now),
            }
        }
    }

    /// A garbled row is written anew, which loses nothing unless the teacher has typed in it.
    /// `lost_marks` are those of the rows that it may have begun as.
    fn check_nothing_is_typed(
        &self,
        row: &Row,
        lost_marks: &HashSet<&str>,
    ) -> Result<(), BadSetting> {
        let is_computed = row.cells().all(|(heading, _)| self.ours.contains(heading));
        if is_computed
            && lost_marks.iter().any(|marks| self.formats[0].keeps(marks, row.get(MARKS)))
        {
            return Ok(());
        }
        Err(BadSetting(format!(
            "row {} was saved with the name {:?}, which could be more than one student: type the \
             name again, and save the file as CSV UTF-8",
            row.number,
            row.label()
        )))
    }
}

/// Whether `row` is one of ours whose name has been lost, as `李明` is in Windows-1252, or a long
/// number is in Excel.
fn is_garbled(row: &Row) -> bool {
    row.has(STATUS) && (row.label().contains('?') || row.label().contains("E+"))
}

/// What is wrong with a row's marks. The text follows the row's number in a sentence.
#[derive(Debug, thiserror::Error)]
enum BadMark {
    #[error(
        "has {cell:?} under {heading}: type a number from 0 up, such as 85 or 72.5, and put any \
         words under note"
    )]
    NoNumber { heading: &'static str, cell: String },
    #[error("has {0} typed under marks and {1} under override: make them the same")]
    Two(f64, f64),
}
