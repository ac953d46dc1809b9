//! A Moodle assignment's grading worksheet, as `mod/assign/gradingtable.php` writes it and
//! `mod/assign/feedback/offline/importgradeslib.php` reads it.
//!
//! ```text
//! Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,…
//! Participant 12,Ada Byron,ada@example.edu,Submitted for grading,,100.00,Yes,…
//! ```
//!
//! The headings are in the teacher's language. Where they are not in English, a column is known by
//! its place and by what it holds.

use std::collections::HashSet;

use super::export::{Enrolled, Export, System};
use super::quoted;
use crate::competition::stats::sheet::{as_text, unguarded};
use crate::grade::spreadsheet::{Line, Number, Spreadsheet};
use crate::settings::BadSetting;

/// Without blind marking, the full name follows the identifier.
const NAME: usize = 1;

/// The identifier, the status, the grade, whether it can be changed, and when it was.
const FEWEST_COLUMNS: usize = 5;

pub fn start_with_headings(lines: &[Line]) -> bool {
    let word = |line: &Line| participant(line.cell(0)).map(|(word, _)| word.to_owned());
    let [headings, first, others @ ..] = lines else { return false };
    let has_dates = first.cells.iter().skip(NAME + 1).any(|cell| is_date(cell));
    headings.cells.len() >= FEWEST_COLUMNS
        && (headings.cell(0) == "Identifier" || has_dates)
        && word(headings).is_none()
        && word(first)
            .is_some_and(|first| others.iter().all(|line| word(line) == Some(first.clone())))
}

/// The word and the number of an identifier such as `Participant 12`.
fn participant(identifier: &str) -> Option<(&str, &str)> {
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    (!word.is_empty() && word.len() < identifier.len()).then(|| identifier.split_at(word.len()))
}

/// `wanted` is the teacher's name for the column that the marks go into.
pub fn read(sheet: &Spreadsheet, wanted: Option<&str>) -> Result<Export, BadSetting> {
    let grade = grade_column(sheet, wanted)?;
    let points = maximum(sheet, grade + 1).ok_or_else(|| {
        BadSetting(format!(
            "no maximum grade follows {:?}; if the assignment has a scale, give it points, and \
             download the worksheet again",
            sheet.headings[grade]
        ))
    })?;
    let is_english = sheet.headings[grade] == "Grade" && sheet.column("Identifier").is_some();
    let status = sheet.column("Status").filter(|_| is_english);
    let has_names = match status {
        Some(status) => status != NAME,
        None => distinct_cells(sheet, NAME) * 2 > sheet.lines.len(),
    };
    let details = NAME + 1..grade;
    let groups: Vec<usize> = if is_english {
        sheet.column("Group").into_iter().collect()
    } else {
        details.clone().collect()
    };
    let accounts: Vec<usize> = details.filter(|&at| holds_accounts(sheet, at)).collect();
    let can_change = sheet.column("Grade can be changed");
    // The feedback columns are left out, since the importer would put their old text back.
    let mut kept = vec![0, NAME, grade, grade + 1];
    let mark_column = 2;
    kept.extend(date_columns(sheet, grade)?);

    let student = |line: &Line| {
        let cells_at = |columns: &[usize]| columns.iter().map(|&at| line.cell(at).into()).collect();
        let mut cells: Vec<String> = cells_at(&kept);
        cells[NAME] = as_text(&cells[NAME]);
        Enrolled {
            id: participant(line.cell(0)).unwrap_or_default().1.into(),
            name: if has_names { unguarded(line.cell(NAME)) } else { String::new() },
            accounts: cells_at(&accounts),
            groups: cells_at(&groups),
            grade: line.cell(grade).into(),
            // As in `Submitted for grading - 2 hours 5 mins late`.
            is_late: status.map(|at| line.cell(at).split(' ').any(|word| word == "late")),
            lock: can_change.filter(|&at| line.cell(at) == "No").map(|_| "has a locked grade"),
            is_test_student: false,
            cells,
        }
    };
    Ok(Export {
        system: System::Moodle,
        column: None,
        headings: sheet.headings.clone(),
        description: format!("Moodle's column {:?}", sheet.headings[grade]),
        points,
        head: vec![kept.iter().map(|&at| sheet.headings[at].clone()).collect()],
        mark_column,
        students: sheet.lines.iter().map(student).collect(),
    })
}

fn grade_column(sheet: &Spreadsheet, wanted: Option<&str>) -> Result<usize, BadSetting> {
    let is_number = |cell: &str| Number::readings(cell).next().is_some();
    // The maximum follows the grade, and words follow that.
    let is_grade = |&at: &usize| {
        let fits = |line: &Line| {
            (line.cell(at).is_empty() || is_number(line.cell(at))) && !is_number(line.cell(at + 2))
        };
        maximum(sheet, at + 1).is_some() && sheet.lines.iter().all(fits)
    };
    // The importer takes the last, and a field of the students' profiles may have this name too.
    let candidates: Vec<usize> = match sheet.headings.iter().rposition(|one| one == "Grade") {
        Some(grade) => vec![grade],
        None => (NAME + 1..sheet.headings.len()).filter(is_grade).collect(),
    };
    let named = wanted.map(|wanted| {
        let is_wanted = |&&at: &&usize| sheet.headings[at].to_lowercase() == wanted.to_lowercase();
        candidates.iter().find(is_wanted)
    });
    let listed = quoted(candidates.iter().map(|&at| &sheet.headings[at]));
    Err(BadSetting(match (&candidates[..], named) {
        (_, Some(Some(&named))) => return Ok(named),
        (&[grade], None) => return Ok(grade),
        ([], _) => "it has no grade with a maximum after it; if the assignment has a scale, give \
                    it points, and download the worksheet again"
            .into(),
        ([_], Some(_)) => format!("a worksheet takes its marks in {listed}; leave --column out"),
        _ => format!("the marks could go into {listed}; name one with --column"),
    }))
}

/// The number that every row has in this `column`, if they all have the same.
fn maximum(sheet: &Spreadsheet, column: usize) -> Option<f64> {
    let is_constant = column < sheet.headings.len() && distinct_cells(sheet, column) == 1;
    Number::value_of(sheet.lines[0].cell(column), sheet.separator).filter(|_| is_constant)
}

/// The importer needs the time at which each grade was last changed, and skips a grade that has
/// changed since. In translation that is not told from the submission's time, so both are kept.
fn date_columns(sheet: &Spreadsheet, grade: usize) -> Result<Vec<usize>, BadSetting> {
    let holds_dates = |&at: &usize| sheet.lines.iter().all(|line| is_date(line.cell(at)));
    let columns: Vec<usize> = match sheet.column("Last modified (grade)") {
        Some(column) => vec![column],
        None => (grade + 2..sheet.headings.len()).filter(holds_dates).take(2).collect(),
    };
    let problem = "it has no column for when a grade was last modified; download it again";
    if columns.is_empty() { Err(BadSetting::new(problem)) } else { Ok(columns) }
}

/// Whether `cell` is a day and a time in any language, or the dash that stands for none.
fn is_date(cell: &str) -> bool {
    let numbers = cell.split(|c: char| !c.is_numeric()).filter(|number| !number.is_empty());
    unguarded(cell) == "-" || ((4..=6).contains(&numbers.count()) && !cell.contains(['<', '\n']))
}

/// Whether no two students share a cell of this `column`, and each is one word. A heading such as
/// `Marker 1` has marks under it.
fn holds_accounts(sheet: &Spreadsheet, column: usize) -> bool {
    let mut seen = HashSet::new();
    let mut cells =
        sheet.lines.iter().map(|line| line.cell(column)).filter(|cell| !cell.is_empty());
    participant(&sheet.headings[column]).is_none()
        && cells.all(|cell| !cell.contains(' ') && seen.insert(cell))
}

fn distinct_cells(sheet: &Spreadsheet, column: usize) -> usize {
    sheet.lines.iter().map(|line| line.cell(column)).collect::<HashSet<_>>().len()
}
