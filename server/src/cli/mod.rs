//! The command line: its commands, settings files, errors and exit statuses.
//!
//! Each command has a file of its own, with its `Args` and a `run`.

mod assignment;
mod book;
mod bots;
mod check;
mod check_game;
mod check_report;
mod chosen_games;
mod chosen_log;
mod class_copy;
mod course;
mod debug;
mod export;
mod form;
mod grade;
mod gui;
mod ladder;
mod logged_turn;
mod losing_turn;
mod play;
mod practice;
mod replay;
mod resume;
mod review;
mod run;
mod sandbox;
mod settings_file;
mod solve;
mod standings;
mod starter;
mod submit;
mod tournament;
mod unquoted;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use player_agent::Shortage;
use protocol::text::printable;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::settings::BadSetting;
use crate::terminal::output;

/// What a command gives back: its exit status, or an error to print.
type CommandResult = anyhow::Result<std::process::ExitCode>;

/// Runs a command's asynchronous part on this thread.
fn block_on(work: impl Future<Output = CommandResult>) -> CommandResult {
    crate::process::limits::prepare();
    crate::process::stopwatch::watch_for_pauses()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    outcome
}

/// The exit status for bad usage.
const BAD_USAGE: u8 = 2;

#[derive(Debug, Parser)]
#[command(
    name = "referee",
    version,
    about,
    max_term_width = 100,
    after_help = "\
Examples:
  referee run                       watch two built-in players play one game
  referee run --player human        play against alphabeta
  referee gui                       set up, play and watch in a browser
  referee starter python            print a player to build on
  referee help run                  every setting of a match"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print more detail on standard error; give it twice for even more. RUST_LOG works too
    #[arg(short, long, global = true, action = clap::ArgAction::Count, help_heading = "Output")]
    verbose: u8,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Launch the players and referee a match
    #[command(after_help = "\
Examples:
  referee run ttt2 --games 1000
  referee run --player human --block best
  referee run connect4 --player human
  referee run --size 8 --line 4 --seats 5 --block best --betting
  referee run ttt2 --player mine=player.py --player random
  referee run hex.py --param size=7 --player bot.py --player mcts
  referee run 'openspiel:breakthrough(rows=6,columns=6)' --player human
  referee run match.toml --games 10 --pause 0.5
  referee run assignment.toml --player player.py")]
    Run(run::Args),
    /// Referee a match whose players connect by themselves
    #[command(after_help = "\
Examples:
  referee serve                     seats 1 and 2 on ports 7401 and 7402
  referee serve --player alphabeta  one built-in player, and seat 2 open
  referee serve --bind 0.0.0.0      open to the network, with a key for each seat
  referee serve --tables 30         practice tables that stay open")]
    Serve(run::ServeArgs),
    /// Play every pairing of many players, and rank them
    #[command(after_help = "\
Examples:
  referee tournament ttt3M --player alphabeta --player alphabeta:depth=2 --player random
  referee tournament ttt4 --roster class.csv --out week1 --bind 0.0.0.0 --http 7400 --stay
  referee tournament connect4 --bots submissions.zip --games 10 --out cup
  referee tournament gomoku --book book.txt --time 10+0.1 --sprt 0,20 \\
      --player new=cmd:./new --player old=cmd:./old")]
    Tournament(tournament::Args),
    /// Verify and merge the results of a tournament, or of its shards
    #[command(after_help = "Example:\n  referee standings shard-1 shard-2 --out merged")]
    Standings(standings::Args),
    /// Mark a class's submissions, and tell each student why
    #[command(after_help = "\
Examples:
  referee grade assignment.toml submissions.zip --out grades
  referee grade assignment.toml submissions.zip --gradebook export.csv --column Bot
  referee grade assignment.toml player.py
  referee grade assignment.toml /autograder/submission --gradescope --out /autograder/results")]
    Grade(grade::Args),
    /// Make the copy of an assignment that students get, with no seed
    #[command(after_help = "Example:\n  referee class-copy assignment.toml --out handout")]
    ClassCopy(class_copy::Args),
    /// Keep a class's leaderboard for weeks: students upload from home, and are rated
    #[command(after_help = "\
Examples:
  referee ladder assignment.toml --roster class.csv --out ladder --http 127.0.0.1:7400
  referee ladder connect4 --roster class.csv --deadline '2027-03-01 17:00' --url https://HOST
  referee ladder connect4 --shard 2/8      after the deadline, a part of the final")]
    Ladder(ladder::Args),
    /// Upload a bot to your class's ladder
    #[command(
        after_help = "Example:\n  referee submit player.py --to 'https://HOST/ladder/me#key=KEY'"
    )]
    Submit(submit::Args),
    /// Play, watch, replay and run a class in a browser
    #[command(after_help = "\
Examples:
  referee gui                       for this machine alone
  referee gui hex.py kalah.py       with games of your own
  referee gui --http 0.0.0.0:7400   for a class: students open /join")]
    Gui(gui::Args),
    /// Show a log's games and summary again
    #[command(after_help = "\
Examples:
  referee replay logs/ttt3.jsonl --pause 0.5
  referee replay logs/ttt3.jsonl --game 1 --turn 3 --request")]
    Replay(replay::Args),
    /// Put one position of a log to a player, under a debugger and with no clock
    #[command(after_help = "\
Examples:
  referee debug --player bot.py       where it lost a game of the latest match
  referee debug match.jsonl --game 7 --turn 5 --player bot.py --rules hex.py")]
    Debug(debug::Args),
    /// Find the moves that lost a log's games
    #[command(after_help = "\
Examples:
  referee review                      the latest match
  referee review logs/connect4.jsonl --game 1")]
    Review(review::Args),
    /// Print a log's games for other programs: as SGF, or a row for each move
    #[command(after_help = "\
Examples:
  referee export logs/gomoku.jsonl --format sgf > games.sgf
  referee export logs/connect4.jsonl --format csv > moves.csv")]
    Export(export::Args),
    /// Recompute a log from the rules and its seed
    #[command(after_help = "Example:\n  referee verify logs/ttt5.jsonl")]
    Verify(verify::Args),
    /// Play the games that a log is missing
    #[command(after_help = "\
The table's settings default to those in the log.

Example:
  referee resume long.jsonl --player 'cmd:python3 player.py'")]
    Resume(resume::Args),
    /// Test a player against the protocol, and say what to fix
    #[command(after_help = "\
Examples:
  referee check player.py
  referee check hex.py bot.py --param size=7
  referee check assignment.toml player.py
  referee check 'stdio:./bot --quiet'
  referee check remote --bind 0.0.0.0")]
    Check(Box<check::Args>),
    /// Play random games by a rules file, and say what is wrong with it
    #[command(after_help = "Example:\n  referee check-game hex.py --param size=7")]
    CheckGame(check_game::Args),
    /// Print a small player to build on
    #[command(after_help = "Example:\n  referee starter python --game connect4 --out bot.py")]
    Starter(starter::Args),
    /// Say whether a position is a win, a draw or a loss, and name a best move
    #[command(after_help = "\
Examples:
  referee solve --moves '1,1 0,1'
  referee solve --size 6 --line 4
  referee solve connect4 --moves 4453
  referee solve --piles 3,4,5 --json")]
    Solve(solve::Args),
    /// Print balanced openings, for --book
    #[command(after_help = "\
Examples:
  referee book gomoku --count 100 > book.txt
  referee book connect4 --count 500 --plies 8 > book.txt")]
    Book(book::Args),
    /// Take a seat as a player; the same as the player-agent program
    Agent(player_agent::AgentArgs),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  source <(referee completions bash)")]
    Completions { shell: clap_complete::Shell },
    #[command(name = crate::bot::copy::COMMAND, hide = true)]
    BuildBot { job: String },
}

fn dispatch(command: Command) -> CommandResult {
    match command {
        Command::Run(args) => run::run(args),
        Command::Serve(args) => run::serve(args),
        Command::Tournament(args) => tournament::run(args),
        Command::Standings(args) => standings::run(args),
        Command::Grade(args) => grade::run(args),
        Command::ClassCopy(args) => class_copy::run(args),
        Command::Ladder(args) => ladder::run(args),
        Command::Submit(args) => submit::run(args),
        Command::Review(args) => review::run(args),
        Command::Gui(args) => gui::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Debug(args) => debug::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Resume(args) => resume::run(args),
        Command::Check(args) => check::run(*args),
        Command::CheckGame(args) => check_game::run(args),
        Command::Starter(args) => starter::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Book(args) => book::run(args),
        Command::Export(args) => export::run(args),
        Command::Agent(args) => bots::agent(args),
        Command::BuildBot { job } => bots::run_job(&job),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut clap_command(), "referee", &mut script);
            output::print(&String::from_utf8_lossy(&script));
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// Runs the `referee` program with this process's arguments.
pub fn main() -> ExitCode {
    let args: Vec<OsString> = std::env::args_os().collect();
    let parsed = parse(args.clone());
    if let Err(error) = &parsed {
        grade::report_bad_usage(clap_command(), &args, error);
    }
    let outcome = parsed.and_then(|cli| {
        start_tracing(cli.verbose);
        dispatch(cli.command)
    });
    let error = match (outcome, output::failure()) {
        (Ok(status), None) => return status,
        (Ok(_), Some(failure)) => anyhow::anyhow!("cannot write the output: {failure}"),
        (Err(error), _) => error,
    };
    if let Some(help) = error.downcast_ref::<clap::Error>() {
        let _ = help.print();
        return ExitCode::from(help.exit_code() as u8);
    }
    // Whatever the rest of an unquoted command was taken for, the missing quotes are the cause.
    let error = unquoted::find(&args, &clap_command()).map_or(error, anyhow::Error::from);
    report(&error);
    if error.is::<BadSetting>() { BAD_USAGE.into() } else { ExitCode::FAILURE }
}

/// Prints an error as one line.
pub(crate) fn report(error: &anyhow::Error) {
    let red = anstyle::AnsiColor::Red.on_default().bold();
    let fix = Shortage::behind(error).map(|shortage| format!("; {shortage}")).unwrap_or_default();
    output::note(format_args!("{red}error:{red:#} {}{fix}", printable(&format!("{error:#}"))));
}

fn clap_command() -> clap::Command {
    // So that `--pause -1` is told what is wrong with -1, and the later of two flags wins.
    Cli::command().mut_subcommands(|sub| sub.allow_negative_numbers(true).args_override_self(true))
}

fn parse(args: Vec<OsString>) -> anyhow::Result<Cli> {
    Ok(Cli::from_arg_matches_mut(&mut settings_file::parse(clap_command(), args)?)?)
}

fn start_tracing(verbose: u8) {
    let filter = match (std::env::var("RUST_LOG").map(|text| text.parse::<Targets>()), verbose) {
        (Ok(Ok(targets)), 0) => targets,
        (_, 0) => return,
        (_, 1) => Targets::new().with_default(LevelFilter::INFO),
        _ => Targets::new().with_default(LevelFilter::DEBUG),
    };
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines.log_internal_errors(false)).with(filter).init();
}
