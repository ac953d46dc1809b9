//! One version of `grades.csv`, with its cells found by their headings.

use std::collections::{BTreeMap, HashSet};

use crate::competition::stats::sheet::{self, as_text, unguarded};
use crate::grade::spreadsheet::{Line, Number, Spreadsheet};
use crate::settings::BadSetting;

pub const NAME: &str = "name";
pub const ID: &str = "id";
pub const LATE: &str = "late";
pub const MARKS: &str = "marks";
pub const PROBLEM: &str = "problem";
pub const STATUS: &str = "status";
pub const RAN: &str = "ran";
pub const SAME_AS: &str = "same_as";
pub const OVERRIDE: &str = "override";
pub const NOTE: &str = "note";

/// What a row with an override would have had; the column is there only while some row has one.
///
/// It is also how two files are told apart that would otherwise be the same: one in which an
/// override of 85 has been cleared, and an older copy in which 85 was typed over the marks.
pub const WITHOUT_OVERRIDE: &str = "without_override";

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// No two are alike, in any letter case.
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    pub separator: char,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    /// The number that a spreadsheet shows beside it.
    pub number: usize,
    /// The cells that are not empty, by their headings in lower case.
    cells: BTreeMap<String, String>,
}

impl Row {
    /// A row with only a student's name and id.
    pub fn of_student(name: &str, id: &str) -> Row {
        let mut row = Row::default();
        row.set(NAME, name);
        row.set(ID, id);
        row
    }

    pub fn get(&self, heading: &str) -> &str {
        self.cells.get(&heading.to_lowercase()).map_or("", String::as_str)
    }

    pub fn has(&self, heading: &str) -> bool {
        !self.get(heading).is_empty()
    }

    pub fn set(&mut self, heading: &str, cell: impl Into<String>) {
        match cell.into() {
            cell if cell.is_empty() => self.cells.remove(&heading.to_lowercase()),
            cell => self.cells.insert(heading.to_lowercase(), cell),
        };
    }

    /// The heading and the text of each cell that is not empty.
    pub fn cells(&self) -> impl Iterator<Item = (&str, &str)> {
        self.cells.iter().map(|(heading, cell)| (heading.as_str(), cell.as_str()))
    }

    /// What a message calls it.
    pub fn label(&self) -> String {
        let id = if self.has(ID) { format!(" ({})", self.get(ID)) } else { String::new() };
        format!("{}{id}", self.get(NAME)).trim().into()
    }
}

/// Whether `heading` is one of `headings`, in any letter case.
pub fn is_among(heading: &str, headings: &[impl AsRef<str>]) -> bool {
    headings.iter().any(|one| one.as_ref().to_lowercase() == heading.to_lowercase())
}

impl Table {
    pub fn parse(bytes: &[u8]) -> Result<Table, BadSetting> {
        let start_with_headings = |lines: &[Line]| {
            let has = |heading| is_among(heading, &lines[0].cells);
            has(NAME) && (has(MARKS) || has(OVERRIDE))
        };
        let Spreadsheet { title, headings, mut lines, separator } =
            Spreadsheet::parse(bytes, start_with_headings).ok_or_else(|| {
                BadSetting::new("no row has the headings `name` and `marks`; put them back")
            })?;
        lines.extend(title);
        let headings = unique_headings(&headings, &lines);
        let row = |line: &Line| {
            let mut row = Row { number: line.number, ..Row::default() };
            for (heading, cell) in headings.iter().zip(&line.cells) {
                row.set(heading, unguarded(cell));
            }
            row
        };
        let rows = lines.iter().map(row).collect();
        let headings = headings.into_iter().filter(|heading| !heading.is_empty()).collect();
        Ok(Table { headings, rows, separator })
    }

    pub fn has(&self, heading: &str) -> bool {
        is_among(heading, &self.headings)
    }

    pub fn to_csv(&self) -> String {
        // A negative number is no formula, and must stay a number.
        let guarded = |cell: &str| match Number::readings(cell).next() {
            Some(_) => cell.to_owned(),
            None => as_text(cell),
        };
        let cells = |row: &Row| self.headings.iter().map(|one| guarded(row.get(one))).collect();
        let headings = self.headings.iter().map(|heading| as_text(heading)).collect();
        sheet::rows([headings].into_iter().chain(self.rows.iter().map(cells)))
    }
}

/// A heading for each column. One that is repeated gets a number, and so does a column that has
/// cells but no heading.
fn unique_headings(headings: &[String], lines: &[Line]) -> Vec<String> {
    let width = lines.iter().map(|line| line.cells.len()).fold(headings.len(), usize::max);
    let mut taken = HashSet::new();
    let heading = |at: usize| {
        let given = match headings.get(at).filter(|given| !given.is_empty()) {
            Some(given) => unguarded(given),
            None if lines.iter().all(|line| line.cell(at).is_empty()) => return String::new(),
            None => format!("column {}", at + 1),
        };
        let mut names = [given.clone()].into_iter().chain((2..).map(|n| format!("{given} #{n}")));
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    (0..width).map(heading).collect()
}
