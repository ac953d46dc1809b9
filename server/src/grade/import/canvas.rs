//! Canvas's gradebook, as `lib/gradebook_exporter.rb` writes it and `gradebook_importer.rb` reads
//! it. [`canvas`] has an example.

use super::export::{Enrolled, Export, System};
use super::quoted;
use crate::competition::plan::canvas::{self, POINTS_POSSIBLE};
use crate::competition::stats::sheet::as_text;
use crate::grade::spreadsheet::{Line, Number, Spreadsheet, canonical};
use crate::settings::BadSetting;

const ACCOUNTS: [&str; 3] = ["SIS User ID", "SIS Login ID", "Integration ID"];

/// The importer skips a column that has one of these anywhere in its heading.
const TOTALS: [&str; 9] = [
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Override Score",
    "Override Grade",
    "Override Status",
];

pub fn start_with_headings(lines: &[Line]) -> bool {
    canvas::id_column(&lines[0].cells).is_some()
}

/// `wanted` is the teacher's name for the column that the marks go into.
pub fn read(sheet: &Spreadsheet, wanted: Option<&str>) -> Result<Export, BadSetting> {
    let missing = |what: &str| BadSetting(format!("it has no {what}; export the gradebook again"));
    let id = sheet.column("ID").ok_or_else(|| missing("ID column"))?;
    let points = sheet.lines.iter().find(|line| line.cell(0).contains(POINTS_POSSIBLE));
    let points = points.ok_or_else(|| missing("Points Possible row"))?;
    let section = sheet.column("Section").ok_or_else(|| missing("Section column"))?;
    let column = choose_column(sheet, section, points, wanted)?;
    let heading = &sheet.headings[column];
    let points = Number::value_of(points.cell(column), sheet.separator).ok_or_else(|| {
        BadSetting(format!("{heading:?} has no points possible; set them, and export again"))
    })?;

    let accounts: Vec<usize> = ACCOUNTS.iter().filter_map(|one| sheet.column(one)).collect();
    let student = |line: &Line| {
        let name = line.cells[..id].join(", ");
        let (id_cell, grade) = (canonical(line.cell(id)), line.cell(column));
        Enrolled {
            is_test_student: canvas::is_test_student(&name),
            accounts: accounts.iter().map(|&at| line.cell(at).into()).collect(),
            lock: match &*grade.to_uppercase() {
                "EX" => Some("is excused"),
                "N/A" => Some("does not have this assignment, or is still anonymous"),
                _ => None,
            },
            is_late: None,
            grade: grade.into(),
            cells: vec![
                as_text(&name),
                id_cell.clone(),
                as_text(line.cell(section)),
                String::new(),
            ],
            id: id_cell,
            name,
            groups: Vec::new(),
        }
    };
    // The rows of points and of posting policies have no id.
    let lines = sheet.lines.iter().filter(|line| !line.cell(id).is_empty());
    // Canvas would read an id that a spreadsheet has shortened to 1.2E+16 as user 1.
    if let Some(line) = lines.clone().find(|line| canonical(line.cell(id)).parse::<u64>().is_err())
    {
        let (row, id) = (line.number, line.cell(id));
        return Err(BadSetting(format!("row {row} has the ID {id:?}; export the gradebook again")));
    }
    let head = [
        ["Student", "ID", "Section", &importable(heading)].map(String::from),
        [&format!("    {POINTS_POSSIBLE}"), "", "", &points.to_string()].map(String::from),
    ];
    Ok(Export {
        system: System::Canvas,
        description: format!("Canvas's column {heading:?}"),
        column: Some(heading.clone()),
        headings: sheet.headings.clone(),
        points,
        mark_column: head[0].len() - 1,
        head: head.map(Vec::from).into(),
        students: lines.map(student).collect(),
    })
}

/// The assignments follow the column of the `section`.
fn choose_column(
    sheet: &Spreadsheet,
    section: usize,
    points: &Line,
    wanted: Option<&str>,
) -> Result<usize, BadSetting> {
    let headings = &sheet.headings;
    // A total is "(read only)", or has no points. It may end in a grading period's year.
    let is_assignment = |&at: &usize| match points.cell(at) {
        "" => title_and_id(&headings[at]).is_some() && !is_like_a_total(&headings[at]),
        points => Number::readings(points).next().is_some(),
    };
    let assignments: Vec<usize> = (section + 1..headings.len()).filter(is_assignment).collect();
    let is_wanted = |&at: &usize| {
        let (title, id) = title_and_id(&headings[at]).unwrap_or_default();
        let is_called = |name: &str| {
            [&headings[at], title, id].iter().any(|one| one.to_lowercase() == name.to_lowercase())
        };
        wanted.map(str::trim).is_none_or(is_called)
    };
    let chosen: Vec<usize> = assignments.iter().copied().filter(is_wanted).collect();
    let listed = |columns: &[usize]| quoted(columns.iter().map(|&at| &headings[at]));
    Err(BadSetting(match (&chosen[..], wanted) {
        (&[column], _) => return Ok(column),
        _ if assignments.is_empty() => {
            "it has no assignment; publish the assignment in Canvas, and export again".into()
        }
        ([], Some(wanted)) => {
            format!(
                "it has no assignment {wanted:?}; give --column one of {}",
                listed(&assignments)
            )
        }
        _ => format!("the marks could go into {}; name one with --column", listed(&chosen)),
    }))
}

/// The two parts of a heading such as `Bot (345)`.
fn title_and_id(heading: &str) -> Option<(&str, &str)> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().is_ok().then_some((title, id))
}

fn is_like_a_total(heading: &str) -> bool {
    TOTALS.iter().any(|total| heading.contains(total))
}

/// `heading`, spelt so that the importer does not skip it. Its id still names the assignment.
fn importable(heading: &str) -> String {
    if is_like_a_total(heading) { heading.to_lowercase() } else { heading.into() }
}
