//! Working out what was written in a `grades.csv` that has no history, as an earlier release's has
//! none.

use std::fs;
use std::path::Path;

use super::history::Version;
use super::pairing;
use super::reformatting::is_same;
use super::table::{ID, LATE, MARKS, NAME, PROBLEM, RAN, Row, SAME_AS, STATUS, Table, is_among};
use crate::common::output_files::{FEEDBACK, GAMES};
use crate::common::words::file_word;
use crate::grade::feedback_folder::unsigned;
use crate::grade::marks::rounded;
use crate::grade::opponent::Opponent;
use crate::grade::spreadsheet::Number;

/// Stands for marks of which nothing tells whether they were computed or typed.
pub const UNKNOWN_MARKS: &str = "unknown";

/// The version that `saved` began as, in the output folder `out`.
///
/// Each student's page shows the marks that were written. Without one, they follow from the row's
/// shares, since that release gave all of an opponent's marks or none.
pub fn first_version(saved: &Table, out: &Path, opponents: &[Opponent]) -> Version {
    let columns = super::opponent_headings(opponents);
    let played = played_opponents(out);
    let is_opponent = |heading: &&String| {
        let name = heading.rsplit_once(" #").map_or(heading.as_str(), |(name, _)| name);
        is_among(heading, &columns) || played.contains(&file_word(name))
    };
    let mut results: Vec<String> = saved.headings.iter().filter(is_opponent).cloned().collect();
    results.push(PROBLEM.into());
    let is_of_this_release = [STATUS, RAN, SAME_AS].iter().all(|heading| saved.has(heading));
    if is_of_this_release {
        results.extend([STATUS, RAN, SAME_AS].map(String::from));
    }
    let headings = [&[NAME, ID, LATE, MARKS].map(String::from)[..], &results].concat();

    let is_ours = |row: &&Row| results.iter().any(|heading| row.has(heading));
    let mut rows: Vec<Row> = saved.rows.iter().filter(is_ours).cloned().collect();
    let pages = if is_of_this_release { Vec::new() } else { unsigned::all_in(&out.join(FEEDBACK)) };
    let students = pages.iter().map(|page| Row::of_student(&page.name, &page.id));
    let places = pairing::by_student(&rows, &students.collect::<Vec<_>>());
    for (row, place) in rows.iter_mut().zip(places) {
        let by_shares = if is_of_this_release { None } else { marks_of(row, &columns, opponents) };
        let page = place.map(|at| &pages[at]);
        let marks = match (page.map(|page| page.marks), by_shares) {
            (Some(None), _) => String::new(),
            // The row may be from an earlier run than the page.
            (_, Some(marks)) if is_same(&marks.to_string(), row.get(MARKS)) => marks.to_string(),
            (Some(Some(marks)), _) | (None, Some(marks)) => marks.to_string(),
            (None, None) => UNKNOWN_MARKS.into(),
        };
        if let Some(page) = page {
            row.set(NAME, &page.name);
            row.set(ID, &page.id);
            row.set(PROBLEM, &page.problem);
        }
        let mut written = Row::default();
        headings.iter().for_each(|heading| written.set(heading, row.get(heading)));
        written.set(MARKS, marks);
        *row = written;
    }
    Version { students: rows.len(), table: Table { headings, rows, separator: ',' } }
}

/// The opponents that have games in `out`, as their folders spell them.
fn played_opponents(out: &Path) -> Vec<String> {
    let folders = fs::read_dir(out.join(GAMES)).into_iter().flatten().flatten();
    folders.filter_map(|folder| Some(folder.path().file_stem()?.to_str()?.to_owned())).collect()
}

/// The marks that the shares in `row` earn. `columns` has the heading of each of `opponents`.
fn marks_of(row: &Row, columns: &[String], opponents: &[Opponent]) -> Option<f64> {
    let mut marks = 0.0;
    for (heading, opponent) in columns.iter().zip(opponents) {
        let share = Number::readings(row.get(heading)).next()?.value;
        // A share was written with four decimals.
        if share + 5e-5 >= opponent.need {
            marks += opponent.marks;
        }
    }
    Some(rounded(marks))
}
