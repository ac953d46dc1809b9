//! A grading's summary: the marks, and then the rows that need the teacher.

use protocol::text::printable;

use super::output;
use crate::common::output_files::GRADEBOOK;
use crate::common::words::{columns, count};
use crate::grade::assignment::Assignment;
use crate::grade::marks::{Grade, Status};
use crate::grade::opponent::Opponent;
use crate::grade::score::{Score, in_per_cent};

/// Prints the gradebook as a table. What there is to say of a row with marks goes under it.
pub fn print_table(assignment: &Assignment, grades: &[Grade<'_>]) {
    let opponents: Vec<String> = assignment.opponents.iter().map(Opponent::name).collect();
    let mut headings = vec!["Name", "Marks"];
    headings.extend(opponents.iter().map(String::as_str).chain(["Status", "Ran"]));
    let row = |grade: &Grade<'_>| {
        let late = if grade.is_late { ", late" } else { "" };
        let mut cells = vec![grade.submission.player_name.clone() + late];
        cells.push(grade.marks().map_or("-".into(), |marks| marks.to_string()));
        let percent = |share: f64| format!("{:.1}%", in_per_cent(share));
        cells.extend(grade.scores.iter().map(|score| score.share().map_or("-".into(), percent)));
        cells.push(grade.status().as_str().into());
        cells.push(protocol::text::excerpt(grade.entry.as_deref().unwrap_or("-").as_bytes()));
        cells
    };
    output::print(&columns(&headings, 0, grades.iter().map(row).collect()));
    print_list("", grades, |grade| {
        let problem = grade.problem.clone().filter(|_| grade.marks().is_some());
        let twin = grade.same_as.as_ref().map(|other| format!("made the same moves as {other}"));
        problem.into_iter().chain(grade.unused.iter().cloned()).chain(twin).collect()
    });
}

/// Lists the borderline rows, and last those with no mark.
pub fn print_to_do(assignment: &Assignment, grades: &[Grade<'_>]) {
    let book = assignment.out.join(GRADEBOOK);
    let how = format!("type its marks under `override` in {}, and run this again", book.display());
    let heading = |status: Status, what: &str| {
        let rows = grades.iter().filter(|grade| grade.status() == status).count();
        let heading = format!("{} {what}", count(rows as u64, "submission"));
        // A student who predicts a mark has no gradebook to edit.
        if assignment.is_for_one() {
            format!("{heading}:\n")
        } else {
            format!("{heading}. To decide one yourself, {how}:\n")
        }
    };
    print_list(&heading(Status::Borderline, "just short of what is needed"), grades, |grade| {
        let close = grade.scores.iter().filter(|score| score.is_borderline());
        close.filter(|_| grade.status() == Status::Borderline).map(describe_close).collect()
    });
    print_list(&heading(Status::Look, "with no mark"), grades, |grade| {
        grade.problem.iter().filter(|_| grade.status() == Status::Look).cloned().collect()
    });
}

fn describe_close(score: &Score<'_>) -> String {
    format!(
        "{:.1}% against {}, and {:.1}% is needed; it {} those {} marks",
        in_per_cent(score.share().unwrap_or(0.0)),
        score.opponent.name(),
        100.0 * score.opponent.need,
        if score.is_met() { "has" } else { "does not have" },
        score.opponent.marks
    )
}

/// Prints the `lines` of each grade after its student's name, under `heading` if there are any.
fn print_list(heading: &str, grades: &[Grade<'_>], lines: impl Fn(&Grade<'_>) -> Vec<String>) {
    let mut list = String::new();
    for grade in grades {
        for line in lines(grade) {
            list += &(printable(&format!("{}: {line}", grade.submission.player_name)) + "\n");
        }
    }
    if !list.is_empty() {
        output::print(&format!("\n{heading}{list}"));
    }
}
