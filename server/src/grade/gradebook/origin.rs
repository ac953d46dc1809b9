//! Which of our versions a saved `grades.csv` began as.
//!
//! It need not be the newest: a spreadsheet that stays open during a run saves the older marks.

use std::collections::HashSet;

use super::history::Version;
use super::pairing;
use super::reformatting::{Format, is_same};
use super::table::{ID, LATE, MARKS, NAME, Row, STATUS, Table, WITHOUT_OVERRIDE, is_among};
use crate::settings::BadSetting;

/// A saved file, beside the version that it began as.
pub struct Origin<'a> {
    pub saved: &'a Table,
    pub version: &'a Version,
    /// For each saved row, its place in the version.
    pub places: Vec<Option<usize>>,
}

impl<'a> Origin<'a> {
    /// The closest of `versions`, and the newest of those that are as close.
    pub fn find(saved: &'a Table, versions: &'a [Version]) -> Option<Origin<'a>> {
        let ever_computed: HashSet<&String> =
            versions.iter().flat_map(Version::computed_headings).collect();
        let mut closest: Option<(Distance, Origin)> = None;
        for version in versions.iter().rev() {
            let origin = Origin::new(saved, version);
            let distance = origin.distance(&ever_computed);
            if distance == Distance::default() {
                return Some(origin);
            }
            if closest.as_ref().is_none_or(|(least, _)| distance < *least) {
                closest = Some((distance, origin));
            }
        }
        closest.map(|(_, origin)| origin)
    }

    fn new(saved: &'a Table, version: &'a Version) -> Origin<'a> {
        let computed = version.computed_headings().iter().map(String::as_str);
        let is_result = |one: &&str| saved.has(one) && !is_among(one, &[NAME, ID, LATE, MARKS]);
        let results: Vec<&str> = computed.filter(is_result).collect();
        let places = pairing::by_student_or_results(&saved.rows, &version.table.rows, &results);
        Origin { saved, version, places }
    }

    /// Each saved row, and the row that it began as.
    pub fn rows(&self) -> impl Iterator<Item = (&'a Row, Option<&'a Row>)> {
        let written = self.places.iter().map(|place| place.map(|at| &self.version.table.rows[at]));
        self.saved.rows.iter().zip(written)
    }

    /// The places of the version's rows that the saved file lacks.
    pub fn deleted(&self) -> impl Iterator<Item = usize> + use<> {
        let kept: HashSet<usize> = self.places.iter().flatten().copied().collect();
        (0..self.version.table.rows.len()).filter(move |at| !kept.contains(at))
    }

    /// How the column with this `heading` was formatted.
    pub fn format(&self, heading: &str) -> Format {
        let cells = |(saved, written): (&'a Row, Option<&'a Row>)| {
            Some((written?.get(heading), saved.get(heading)))
        };
        Format::of(&self.rows().filter_map(cells).collect::<Vec<_>>())
    }

    /// `ever_computed` has the headings of our columns in any version.
    fn distance(&self, ever_computed: &HashSet<&String>) -> Distance {
        let computed = self.version.computed_headings().iter().map(String::as_str);
        let (mut compared, missing): (Vec<&str>, Vec<&str>) =
            computed.filter(|&one| one != MARKS).partition(|one| self.saved.has(one));
        compared.push(WITHOUT_OVERRIDE);
        let lost_students = self.deleted().filter(|&at| at < self.version.students).count();
        let is_foreign = |one: &&&String| self.saved.has(one) && !self.version.table.has(one);
        let mut distance = Distance {
            results: ever_computed.iter().filter(is_foreign).count(),
            marks: 0,
            deletions: missing.len() + lost_students,
        };
        let format = self.format(MARKS);
        for (saved, written) in self.rows() {
            let Some(written) = written else {
                distance.results += usize::from(saved.has(STATUS) || saved.has(WITHOUT_OVERRIDE));
                continue;
            };
            let differs = |one: &&&str| !is_same(written.get(one), saved.get(one));
            distance.results += compared.iter().filter(differs).count();
            distance.marks += usize::from(!format.keeps(written.get(MARKS), saved.get(MARKS)));
        }
        distance
    }

    /// Refuses a file in which it is not clear which row is a student's.
    pub fn check(&self) -> Result<(), BadSetting> {
        let students = &self.version.table.rows[..self.version.students];
        let names: HashSet<&str> = students.iter().map(|row| row.get(NAME)).collect();
        let labels: HashSet<String> = students.iter().map(Row::label).collect();
        let name_column = self.saved.headings.iter().position(|one| is_among(one, &[NAME]));
        let is_a_row = |line: &str| {
            let cells: Vec<&str> = line.split(self.saved.separator).collect();
            cells.len() > 3
                && name_column.and_then(|at| cells.get(at)).is_some_and(|name| names.contains(name))
        };
        for (saved, written) in self.rows() {
            let has_swallowed_rows = |(heading, cell): (&str, &str)| {
                written.is_none_or(|row| row.get(heading) != cell)
                    && cell.lines().skip(1).any(is_a_row)
            };
            let problem = if saved.cells().any(has_swallowed_rows) {
                "has a quote (\") that runs on over other students' rows: close it, or take it out"
                    .into()
            } else if written.is_none() && labels.contains(&saved.label()) {
                format!("is a second row for {:?}: keep one of the two", saved.label())
            } else {
                continue;
            };
            return Err(BadSetting(format!("row {} {problem}", saved.number)));
        }
        Ok(())
    }
}

/// How much differs, with the surest sign first. Teachers seldom type over results, but they do
/// type over marks, and may delete any number of rows and columns.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    results: usize,
    marks: usize,
    deletions: usize,
}
