//! `grades.csv`, and where each student's page goes.

use std::collections::HashSet;

use super::marks::Grade;
use super::opponent::Opponent;
use crate::common::words::file_word;
use crate::competition::plan::roster::unused_name;
use crate::competition::stats::sheet::{self, as_text};

const FIRST_COLUMNS: [&str; 4] = ["name", "id", "late", "marks"];
const LAST_COLUMN: &str = "problem";

/// The heading of each column. No two are alike.
pub fn headings(opponents: &[Opponent]) -> Vec<String> {
    let fixed = FIRST_COLUMNS.map(String::from);
    let mut taken = [&fixed[..], &[LAST_COLUMN.into()]].concat();
    let scores = opponents.iter().map(|opponent| unused_name(&opponent.name(), &mut taken));
    fixed.into_iter().chain(scores).chain([LAST_COLUMN.into()]).collect()
}

/// A student's cells, under [`headings`].
pub fn row(grade: &Grade<'_>) -> Vec<String> {
    fn cell(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let student = &grade.submission.student;
    let mut cells = vec![student.name.clone(), cell(student.id.as_ref()), cell(student.is_late)];
    cells.push(cell(grade.marks()));
    let shares = grade.scores.iter().map(|score| score.share());
    cells.extend(shares.map(|share| cell(share.map(|share| (share * 1e4).round() / 1e4))));
    cells.push(cell(grade.problem.as_ref()));
    cells
}

pub fn csv(opponents: &[Opponent], grades: &[Grade<'_>]) -> String {
    let rows = [headings(opponents)].into_iter().chain(grades.iter().map(row));
    sheet::rows(rows.map(|cells| cells.iter().map(|cell| as_text(cell)).collect()))
}

/// The name of each student's page. No two are alike, even on a file system that ignores case.
pub fn page_names(grades: &[Grade<'_>]) -> Vec<String> {
    let mut taken = HashSet::new();
    let page = |grade: &Grade<'_>| {
        let stem = file_word(&grade.submission.player_name);
        let others = (2..).map(|copy| format!("{stem}.{copy}.html"));
        let mut names = [format!("{stem}.html")].into_iter().chain(others);
        names.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    grades.iter().map(page).collect()
}
