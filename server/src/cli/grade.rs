//! `referee grade`: a class's submissions against an assignment's opponents.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Arg;
use clap::parser::ValueSource;

use super::tournament::OPENINGS_HELP;
use super::{CommandResult, block_on};
use crate::bot::submissions::Class;
use crate::grade::assignment::Assignment;
use crate::grade::gradescope;
use crate::grade::run::{Views, grade};
use crate::settings::holds;
use crate::terminal::{ProgressBar, grades};
use crate::web;

/// Flags of a match that have no meaning here.
const UNUSED: [&str; 7] = ["player", "link", "bind", "port", "seat_keys", "no_seat_keys", "debug"];

/// Flags that the command on a student's page leaves out, or sets by itself. Nor has it any path.
const NOT_PASSED_ON: [&str; 6] =
    ["seed", "opponent", "allow_read", "concurrency", "games", "move_time"];

#[derive(Debug, clap::Args)]
#[command(
    mut_args(|arg| if UNUSED.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }),
    mut_arg("base", |arg| arg.value_name("ASSIGNMENT.toml").required(true).index(1).help(
        "The settings of a match, and an [[opponent]] for each with player, games, need and marks")),
    mut_arg("games", |arg| arg.help("The least games against an opponent with no `games` of its own [default: 20]")),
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

pub fn run(Args { mut assignment }: Args) -> CommandResult {
    assignment.changed_conditions = changed_conditions(&super::clap_command());
    assignment.one |= Class::is_one_file(&assignment.submissions);
    if assignment.is_prediction() {
        // Most students' laptops have no sandbox, and their own bot needs none.
        super::sandbox::use_as_in_grading(&mut assignment.table.sandbox, true);
    }
    let results = assignment.gradescope.then(|| assignment.out.clone());
    results.as_deref().map(gradescope::write_start).transpose()?;
    let views =
        Views { table: grades::print_table, to_do: grades::print_to_do, page: web::feedback };
    let outcome = block_on(grade(assignment, Arc::new(ProgressBar::default()), views));
    if let (Some(out), Err(error)) = (&results, &outcome) {
        // The error is printed too, so nothing is lost if this fails.
        let _ = gradescope::add_failure(out, error);
    }
    outcome
}

/// The flags of this command line that `check` needs too, to try a bot as it was graded.
fn changed_conditions(cli: &clap::Command) -> Vec<String> {
    let matches = cli.clone().ignore_errors(true).get_matches();
    let Some(given) = matches.subcommand_matches("grade") else { return Vec::new() };
    let is_passed_on = |flag: &&Arg| {
        let id = flag.get_id().as_str();
        given.ids().any(|one| one == id)
            && given.value_source(id) == Some(ValueSource::CommandLine)
            && !NOT_PASSED_ON.contains(&id)
            && !holds::<PathBuf>(flag)
    };
    let flags = cli.find_subcommand("check").into_iter().flat_map(clap::Command::get_arguments);
    let mut words = Vec::new();
    for flag in flags.filter(is_passed_on) {
        let Some(name) = flag.get_long() else { continue };
        for value in given.get_raw(flag.get_id().as_str()).into_iter().flatten() {
            let value = value.to_string_lossy();
            words.push(match flag.get_action().takes_values() {
                true => format!("--{name}={}", shlex::try_quote(&value).unwrap_or_default()),
                false => format!("--{name}"),
            });
        }
    }
    words
}

/// Tells Gradescope of an `error` in the assignment or the flags, if the command-line arguments
/// ask for that. They are read leniently, since they may be what is wrong.
pub fn report_bad_usage(command: clap::Command, arguments: &[OsString], error: &anyhow::Error) {
    let matches = command.ignore_errors(true).try_get_matches_from(arguments);
    if !error.is::<clap::Error>()
        && let Some(given) = matches.as_ref().ok().and_then(|all| all.subcommand_matches("grade"))
        && arguments.iter().any(|argument| argument == "--gradescope")
        && let Some(out) = given.get_one::<PathBuf>("out")
    {
        let _ = gradescope::write_start(out).and_then(|()| gradescope::add_failure(out, error));
    }
}
