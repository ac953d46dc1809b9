//! `referee grade`: a class's submissions against an assignment's opponents.

use std::sync::Arc;

use protocol::text::printable;

use super::tournament::OPENINGS_HELP;
use super::{CommandResult, block_on};
use crate::common::words::columns;
use crate::grade::assignment::Assignment;
use crate::grade::gradebook;
use crate::grade::marks::Grade;
use crate::grade::opponent::Opponent;
use crate::grade::run::grade;
use crate::terminal::{ProgressBar, output};
use crate::web;

/// Flags of a match that have no meaning here.
const UNUSED: [&str; 7] = ["player", "link", "bind", "port", "seat_keys", "no_seat_keys", "debug"];

#[derive(Debug, clap::Args)]
#[command(
    mut_args(|arg| if UNUSED.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }),
    mut_arg("base", |arg| arg.value_name("ASSIGNMENT.toml").required(true).index(1).help(
        "The settings of a match, and an [[opponent]] for each with player, games, need and marks")),
    mut_arg("games", |arg| arg.help("The games against an opponent with no `games` of its own [default: 20]")),
    mut_arg("seed", |arg| arg.help("The random seed [default: random, and kept in DIR]")),
    mut_arg("openings", |arg| arg.help(OPENINGS_HELP)),
    mut_arg("when_broke", |arg| arg.help("A player who cannot pay: stop or credit [default: credit]")),
    mut_arg("join_time", |arg| arg.help("Seconds to start; 0 is no limit [default: 30]")),
    mut_arg("concurrency", |arg| arg.help("Tables playing at once [default: one for each core]")),
    mut_arg("sandbox", |arg| arg.help("Confine each build and each program (Linux) [default]")),
)]
pub struct Args {
    #[command(flatten)]
    assignment: Assignment,
}

pub fn run(args: Args) -> CommandResult {
    let progress = Arc::new(ProgressBar::default());
    block_on(grade(args.assignment, progress, print_grades, web::feedback))
}

/// Prints the gradebook as a table. The problems go under it, since they are long.
fn print_grades(opponents: &[Opponent], grades: &[Grade<'_>]) {
    let headings = gradebook::headings(opponents);
    let mut shown = vec!["Name", "Marks"];
    shown.extend(headings[4..headings.len() - 1].iter().map(String::as_str));
    let row = |grade: &Grade<'_>| {
        let late = if grade.submission.student.is_late == Some(true) { ", late" } else { "" };
        let marks = grade.marks().map_or("-".into(), |marks| marks.to_string());
        let percent = |share: f64| format!("{:.1}%", share * 100.0);
        let shares = grade.scores.iter().map(|score| score.share().map_or("-".into(), percent));
        [grade.submission.player_name.clone() + late, marks].into_iter().chain(shares).collect()
    };
    output::print(&columns(&shown, 0, grades.iter().map(row).collect()));
    let problem = |grade: &Grade<'_>| {
        let line = format!("{}: {}", grade.submission.player_name, grade.problem.as_ref()?);
        Some(printable(&line) + "\n")
    };
    let problems: String = grades.iter().filter_map(problem).collect();
    if !problems.is_empty() {
        output::print(&format!("\n{problems}"));
    }
}
