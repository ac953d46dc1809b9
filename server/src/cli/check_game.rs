//! `referee check-game`: playing random games by a rules file, to find the usual slips in it.

use std::process::{ExitCode, Stdio};

use anyhow::anyhow;
use games::hosted::HostedGame;
use serde_json::Value;

use super::CommandResult;
use crate::rules::{self, Param, python};
use crate::settings::{BadSetting, seed, whole};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A rules file such as hex.py, or openspiel:NAME
    #[arg(value_name = "RULES")]
    rules: String,
    /// One of its parameters, such as size=7
    #[arg(long, value_name = "NAME=VALUE")]
    param: Vec<Param>,
    /// The number of random games
    #[arg(long, value_name = "M", default_value = "100", value_parser = whole::<1, 1_000_000>)]
    games: u64,
    /// A game is a draw after this many moves
    #[arg(long, value_name = "N", default_value_t = HostedGame::USUAL_MAX_MOVES.into(),
        value_parser = whole::<1, { HostedGame::MOST_MOVES as u64 }>)]
    max_moves: u64,
    /// The source of the random moves
    #[arg(long, value_name = "TEXT", default_value = "check", value_parser = seed)]
    seed: String,
}

pub fn run(args: Args) -> CommandResult {
    if !rules::is_named_by(&args.rules) {
        let fix = "name a file that ends in .py, or openspiel:NAME";
        return Err(BadSetting(format!("{:?} is not a game in Python: {fix}", args.rules)).into());
    }
    let mut command = python::command("check-game")?;
    command.arg(rules::source_of(&args.rules).map_err(BadSetting::from)?).args([
        format!("--params={}", Value::from(Param::by_name(&args.param))),
        format!("--games={}", args.games),
        format!("--max-moves={}", args.max_moves),
        format!("--seed={}", args.seed),
    ]);
    let status = command.stdin(Stdio::null()).status();
    let status = status.map_err(|error| anyhow!(python::describe_not_started(&error)))?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
