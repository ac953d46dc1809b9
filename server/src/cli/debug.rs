//! `referee debug`: putting one logged position to a player, on this terminal and with no clock.

use std::io::Write;
use std::process::{Command, ExitCode};

use anyhow::anyhow;
use player_agent::sandbox::SandboxFlags;
use player_agent::{CommandLine, Kind, PlayerSpec, PythonRole, debugger_for};
use protocol::message::ToPlayer;
use protocol::text::printable;
use protocol::{Wants, encode};

use super::chosen_games::ChosenGames;
use super::chosen_log::ChosenLog;
use super::logged_turn::{LoggedTurn, TurnFlags};
use super::losing_turn::LosingTurn;
use super::{CommandResult, bots};
use crate::bot::builder::BuildFlags;
use crate::check::one_turn;
use crate::process::launch::own_program;
use crate::process::signals;
use crate::rules::python::describe_not_started;
use crate::settings::BadSetting;
use crate::terminal::output;

#[derive(Debug, clap::Args)]
#[command(
    mut_group("TurnFlags", |flags| flags.requires("game")),
    mut_arg("turn", |arg| arg.help("The turn of that game, counted from 1 [default: the one that lost it]")),
)]
pub struct Args {
    #[command(flatten)]
    log: ChosenLog,
    /// The game, counted from 1 [default: the first that the player forfeited, or else lost]
    #[arg(long, value_name = "G", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    #[command(flatten)]
    turn: TurnFlags,
    /// Who is asked for a move: a source file, a folder or a zip, or as `run` takes it
    #[arg(long, value_name = "PLAYER")]
    player: PlayerSpec,
    /// For a game in Python: its rules file, or openspiel:NAME
    #[arg(long, value_name = "RULES")]
    rules: Option<String>,
    /// Only print a function bot's move, and do not stop in pdb
    #[arg(long)]
    no_debugger: bool,
}

/// It exits with 1 unless the player gives a legal answer.
pub fn run(args: Args) -> CommandResult {
    if matches!(args.player.kind, Kind::Human | Kind::Remote) {
        let fix = "name a program, as in --player bot.py";
        return Err(BadSetting(format!("debug cannot start {}: {fix}", args.player.kind)).into());
    }
    let logged = find_turn(&args)?;
    args.player.kind.check_rules(&logged.welcome.rules).map_err(BadSetting::new)?;
    let mut built = args.player.clone();
    bots::build([&mut built], &SandboxFlags::default(), &BuildFlags::default(), &[])?;
    output::print(&format!("{}\n", logged.game.picture().to_text(logged.welcome.rules.seats)));
    let is_legal = match (built.kind.python_role(args.rules.is_some()), built.kind.command()) {
        (Some(PythonRole::FunctionBot), Some(command)) => call_function(&args, command, &logged),
        _ => ask_program(&args, &logged),
    }?;
    Ok(if is_legal { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The turn that the flags name, or else the one on which the player lost a game.
fn find_turn(args: &Args) -> anyhow::Result<LoggedTurn> {
    let (log, rules) = (args.log.find()?, args.rules.as_deref());
    if let Some((game, ply)) = args.game.zip(args.turn.ply()) {
        return LoggedTurn::find(&log, rules, game, ply);
    }
    let games = ChosenGames::to_review(&log, args.game, rules)?;
    let LosingTurn { game, ply, description } = LosingTurn::find(&games, &args.player)?;
    output::print(&format!("Game {game}, turn {}: {description}\n\n", ply + 1));
    LoggedTurn::find(&log, rules, game, ply)
}

fn call_function(args: &Args, bot: &CommandLine, logged: &LoggedTurn) -> anyhow::Result<bool> {
    let mut lines = Vec::new();
    encode(&<ToPlayer>::Welcome(logged.welcome.clone()), &mut lines);
    encode(&ToPlayer::Turn(logged.message(Wants::default())), &mut lines);
    let mut position = tempfile::NamedTempFile::new()?;
    position.write_all(&lines)?;

    let paths = bots::python_paths(PythonRole::FunctionBot, args.rules.as_deref(), false)?;
    let mut python = debugger_for(bot, &paths)?;
    python.arg("--position").arg(position.path());
    python.args(args.no_debugger.then_some("--no-debugger"));
    // In pdb, Ctrl-C stops at the current line and ends nothing.
    signals::ignore_ctrl_c()?;
    Ok(python.status().map_err(|error| anyhow!(describe_not_started(&error)))?.success())
}

fn ask_program(args: &Args, logged: &LoggedTurn) -> anyhow::Result<bool> {
    let mut agent = Command::new(own_program()?);
    agent.args(["agent", "--no-score", "--player", &args.player.kind.to_string()]);
    agent.args(args.rules.iter().map(|rules| format!("--rules={rules}"))).env_remove("REFEREE_KEY");
    let turn = |wants| logged.message(wants);
    let verdict = one_turn::ask(agent, &logged.welcome, &logged.game, turn)?;
    let (Ok(sentence) | Err(sentence)) = &verdict;
    output::print(&format!("{}\n", printable(sentence)));
    Ok(verdict.is_ok())
}
