//! `referee grade`: a class's submissions against an assignment's opponents.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use protocol::text::printable;

use super::tournament::OPENINGS_HELP;
use super::{CommandResult, block_on, sandbox};
use crate::bot::builder::BuildFlags;
use crate::common::words::columns;
use crate::competition::plan::shard::Shard;
use crate::grade::assignment::Assignment;
use crate::grade::gradebook;
use crate::grade::marks::Grade;
use crate::grade::opponent::Opponent;
use crate::grade::run::{Frontend, Graded, grade};
use crate::process::signals;
use crate::settings::{GameFlags, TableFlags};
use crate::terminal::{ProgressBar, ShownFaults, output};
use crate::web;

/// Flags of a match that have no meaning here.
const UNUSED: [&str; 7] = ["player", "link", "bind", "port", "seat_keys", "no_seat_keys", "debug"];

#[derive(Debug, clap::Args)]
#[command(
    mut_args(|arg| if UNUSED.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }),
    mut_arg("base", |arg| arg.value_name("ASSIGNMENT.toml").required(true).index(1).help(
        "The settings of a match, and an [[opponent]] for each with player, games, need and marks")),
    mut_arg("games", |arg| arg.help("The games against an opponent that gives none [default: 20]")),
    mut_arg("seed", |arg| arg.help("The random seed [default: random, and kept in DIR]")),
    mut_arg("openings", |arg| arg.help(OPENINGS_HELP)),
    mut_arg("when_broke", |arg| arg.help("A player who cannot pay: stop or credit [default: credit]")),
    mut_arg("join_time", |arg| arg.help("Seconds to start; 0 is no limit [default: 30]")),
    mut_arg("concurrency", |arg| arg.help("Tables playing at once [default: one for each core]")),
    mut_arg("sandbox", |arg| arg.help("Confine each build and each program (Linux) [default]")),
)]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    /// A folder or a zip with an entry for each student, such as Canvas's or Moodle's download
    #[arg(index = 2)]
    submissions: PathBuf,
    /// The folder for grades.csv, the feedback and the games. Run again for new submissions
    #[arg(long, value_name = "DIR", default_value = "grades", help_heading = "Output")]
    out: PathBuf,
    /// SUBMISSIONS is one student's; write DIR/results.json for Gradescope
    #[arg(long, conflicts_with = "shard", help_heading = "Output")]
    gradescope: bool,
    /// Play only share I of N; a run with no --shard then writes the grades
    #[arg(long, value_name = "I/N", help_heading = "The table")]
    shard: Option<Shard>,
    /// The assignment's `[[opponent]]` tables.
    #[arg(long, hide = true)]
    opponent: Vec<Opponent>,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    build: BuildFlags,
}

pub fn run(args: Args) -> CommandResult {
    let Args { game, submissions, out, gradescope, shard, opponent, mut table, build } = args;
    table.sandbox.sandbox = !table.sandbox.no_sandbox;
    let sandbox_flags = table.sandbox.clone();
    let mut secrets = vec![("the grades", out.clone()), ("the submissions", submissions.clone())];
    secrets.extend(sandbox::settings_files(&game));
    let frontend = Frontend {
        progress: Arc::new(ProgressBar::new(ShownFaults::None)),
        require_sandbox: sandbox::check_for_strangers,
        check_sandbox: &|players| {
            sandbox::check(sandbox_flags.resolve()?.as_ref(), players, &secrets)
        },
        show_grades: print_grades,
        feedback_page: web::feedback,
    };
    let assignment = Assignment {
        game,
        table,
        build,
        opponents: opponent,
        submissions,
        gradescope,
        out,
        shard: shard.unwrap_or(Shard::WHOLE),
        secrets: secrets.iter().map(|(_, path)| path.clone()).collect(),
    };
    block_on(async {
        match grade(assignment, &frontend).await? {
            Graded::Everything => {}
            Graded::OneShard => {
                output::note("when every shard is done, run the same command with no --shard");
            }
            Graded::Interrupted => {
                output::note("no grade is written yet: run the same command again to carry on");
                return Ok(signals::INTERRUPTED.into());
            }
        }
        Ok(ExitCode::SUCCESS)
    })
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
