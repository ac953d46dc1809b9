//! `referee solve`: what a position is worth to the player who moves next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use games::core::{BadProblem, GAMES, GameType, Problem, Setup};
use games::search::threads::SpareThreads;
use games::search::{Options, Solution, Value};
use games::{Move, Seed};
use serde::Serialize;

use super::CommandResult;
use crate::common::text_file;
use crate::common::words::count;
use crate::settings::{BadSetting, LayoutArg, ParameterFlags, game_taking, refuse_hosted, whole};
use crate::terminal::{output, seat_name};

/// After this long with no answer, a person is told that the search goes on.
const PROGRESS_NOTE_DELAY: Duration = Duration::from_secs(5);

#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(value_name = "GAME", value_parser = game_named, help = game_help())]
    game: Option<&'static GameType>,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    layout: LayoutArg,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help = moves_help())]
    moves: Option<String>,
    /// Solve each line of a file in the game's test format, printing one JSON object a line
    #[arg(long, value_name = "FILE", conflicts_with = "moves")]
    positions: Option<PathBuf>,
    /// The most positions to search before answering "unknown" [default: 15000000, or a billion
    /// where an exact score is in reach]
    #[arg(long, value_name = "COUNT", value_parser = whole::<1, 1_000_000_000_000>)]
    nodes: Option<u64>,
    /// How many threads to search with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = whole::<1, 1024>)]
    threads: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What `--json` prints, and `--positions` for each position.
#[derive(Debug, Serialize)]
struct Answer {
    /// With `--positions`, its line in the file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    value: Value,
    score: Option<i32>,
    best: Option<Move>,
    nodes: u64,
    seconds: f64,
}

fn game_names() -> String {
    GAMES.iter().map(|game| game.name).collect::<Vec<_>>().join(", ")
}

fn game_help() -> String {
    format!("One of {} [default: the first that takes the flags given]", game_names())
}

fn moves_help() -> String {
    let forms = GAMES.iter().map(|game| format!("In {}: {}", game.title, game.notation));
    format!("The moves so far, X first. {}", forms.collect::<Vec<_>>().join(". "))
}

fn game_named(name: &str) -> Result<&'static GameType, BadSetting> {
    refuse_hosted(name)?;
    GameType::named(&name.trim().to_ascii_lowercase())
        .ok_or_else(|| BadSetting(format!("the games are {}", game_names())))
}

pub fn run(args: Args) -> CommandResult {
    let setup = args.setup()?;
    // Text that the default game cannot read is most likely another game's.
    let with_hint = |BadSetting(why)| match args.game {
        None if setup.rules.game() == GAMES[0].name => {
            BadSetting(format!("{why}; for another game, name it: {}", game_names()))
        }
        _ => BadSetting(why),
    };
    if let Some(path) = &args.positions {
        let text = text_file::read(path).map_err(BadSetting::new)?;
        let problems = read_problems(&setup, path, &text).map_err(with_hint)?;
        solve_all(problems, args.nodes, args.threads())?;
        return Ok(ExitCode::SUCCESS);
    }
    let problem = Problem::after(&setup, args.moves.as_deref().unwrap_or_default());
    let problem = problem.map_err(|bad| match bad {
        BadProblem::Move(number, why) => BadSetting(format!("turn {number} of --moves: {why}")),
        other => BadSetting::new(other),
    });
    let problem = problem.map_err(with_hint)?;
    thread::spawn(|| {
        thread::sleep(PROGRESS_NOTE_DELAY);
        output::note("still searching: this can take minutes, and --nodes sets a limit");
    });
    let spare = SpareThreads::default();
    spare.give(args.threads() - 1);
    let (answer, explanation) = solve(&problem, args.nodes, &spare);
    if args.json {
        output::print_json(&answer);
    } else {
        output::print(&describe(&problem, &answer, explanation));
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn threads(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, |threads| threads as usize)
    }

    fn setup(&self) -> Result<Setup, BadSetting> {
        let flags: Vec<&str> =
            self.layout.given().into_iter().chain(self.parameters.given()).collect();
        let game = self.game.map_or_else(|| game_taking(&flags), Ok)?;
        if let (Some(flag), None) = (&game.layout, self.layout.given()) {
            return Err(BadSetting(format!(
                "{} needs --{}: {}",
                game.title,
                flag.name,
                flag.fix()
            )));
        }
        let mut setup = Setup::new(self.parameters.rules(game, &[])?, 1, Seed::new(""));
        setup.layout = self.layout.value();
        setup.validate()?;
        Ok(setup)
    }
}

/// Every position in the `text` of a file, after its line's number. A bad one is found before any
/// is solved.
fn read_problems(
    setup: &Setup,
    path: &Path,
    text: &str,
) -> Result<Vec<(usize, Problem)>, BadSetting> {
    let (path, game) = (path.display(), setup.rules.game());
    let lines = text.lines().map(str::trim).zip(1..);
    let read = |(line, number)| match Problem::on_line(setup, line) {
        Ok(problem) => Ok((number, problem)),
        Err(bad) => Err(BadSetting(format!("{path}, line {number}, read as {game}: {bad}"))),
    };
    let holds_one = |(line, _): &(&str, usize)| !line.is_empty() && !line.starts_with(['#', '%']);
    let problems: Vec<_> = lines.filter(holds_one).map(read).collect::<Result<_, _>>()?;
    if problems.is_empty() {
        return Err(BadSetting(format!("{path} holds no position: write one on each line")));
    }
    Ok(problems)
}

/// Prints the answers in the order of the `problems`.
///
/// Each thread takes the next problem, since threads that share nothing lose no time. One that
/// finds none left is lent to the searches that still go on.
fn solve_all(
    problems: Vec<(usize, Problem)>,
    nodes: Option<u64>,
    threads: usize,
) -> anyhow::Result<()> {
    let shared = Arc::new((problems, AtomicUsize::new(0), SpareThreads::default()));
    let (sender, answers) = mpsc::channel();
    for _ in 0..threads {
        let (shared, sender) = (shared.clone(), sender.clone());
        let work = move || {
            let (problems, next, spare) = &*shared;
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in indices.take_while(|&index| index < problems.len()) {
                let (line, problem) = &problems[index];
                let answer = Answer { line: Some(*line), ..solve(problem, nodes, spare).0 };
                let _ = sender.send((index, answer));
            }
            spare.give(1);
        };
        // Nobody waits for these, so that the command ends at once if its reader has gone.
        thread::Builder::new()
            .spawn(work)
            .context("cannot start a thread: give fewer --threads")?;
    }
    drop(sender);
    let (mut early, mut printed) = (BTreeMap::new(), 0);
    for (index, answer) in answers {
        early.insert(index, answer);
        while let Some(answer) = early.remove(&printed) {
            output::print_json(&answer);
            printed += 1;
        }
        if output::is_closed() {
            break;
        }
    }
    Ok(())
}

/// The answer, and its explanation in a game that needs no search.
fn solve(problem: &Problem, nodes: Option<u64>, spare: &SpareThreads) -> (Answer, Option<String>) {
    let (situation, started) = (problem.situation(), Instant::now());
    let mut search = situation.position.search(situation.rules, Options::default());
    let Solution { value, score, best, nodes, .. } = search.solve_with(&situation, nodes, spare);
    let seconds = started.elapsed().as_secs_f64();
    (Answer { line: None, value, score, best, nodes, seconds }, search.explanation(&situation))
}

fn describe(problem: &Problem, answer: &Answer, explanation: Option<String>) -> String {
    let situation = problem.situation();
    let (rules, best) = (situation.rules, answer.best.expect("an unfinished game has a move"));
    let play = situation.position.move_text(best).suggestion;
    let value = match (answer.value, answer.score) {
        (Value::Unknown, _) => {
            format!("unknown; a larger --nodes may settle it. Best guess: {play}")
        }
        (value, Some(score)) => format!("a {value}, with a score of {score}. Best move: {play}"),
        (value, None) => format!("a {value}. Best move: {play}"),
    };
    let method = explanation.unwrap_or_else(|| {
        format!("Searched {} in {:.3} s", count(answer.nodes, "position"), answer.seconds)
    });
    let (picture, mover) =
        (problem.picture().to_text(rules.seats), seat_name(rules, situation.mover));
    format!("{rules}\n\n{picture}\n{mover} to move: {value}\n{method}\n")
}
