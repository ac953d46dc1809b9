//! What it costs to have a game's rules in Python.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::speed::{compare, play};
use crate::program::{number, python_with, referee, workspace};
use crate::report::{Row, Target};

const ROUNDS: usize = 9;

const RANDOM_BOT: &str = "\
import random

def choose_action(game, state):
    return random.choice(game.actions(state))
";

/// Its start-up is not timed, which only helps it.
const CONNECTX: &str = "\
import time
from kaggle_environments import make
game, moves = make('connectx'), 0
began = time.perf_counter()
for _ in range(20):
    moves += len(game.run(['random', 'random'])) - 1
print(moves / (time.perf_counter() - began))
";

pub fn measure() -> Result<Vec<Row>> {
    let python = python_with("kaggle_environments", "kaggle-environments")?;
    referee()?;
    let folder = tempfile::tempdir()?;
    let bot = folder.path().join("bot.py");
    fs::write(&bot, RANDOM_BOT)?;
    let player = format!("--player={}", bot.display());
    let rate = |game: &str| -> Result<f64> {
        let summary = play(&[game, "--games=1000", &player, &player])?;
        Ok(number(&summary, "/moves")? / number(&summary, "/seconds")?)
    };
    let file = workspace().join("python/games/connect4.py").display().to_string();
    let [mut ours, mut in_rust, mut kaggles] = <[Vec<f64>; 3]>::default();
    for _ in 0..ROUNDS {
        ours.push(rate(&file)?);
        in_rust.push(rate("connect4")?);
        kaggles.push(connectx_rate(&python)?);
    }
    let measure = "Connect Four from its rules file";
    Ok(vec![
        compare(measure, &ours, "the Rust rules", &in_rust, Target::AtLeast(0.25)),
        compare(measure, &ours, "Kaggle's `connectx`", &kaggles, Target::AtLeast(10.0)),
    ])
}

fn connectx_rate(python: &str) -> Result<f64> {
    let output = Command::new(python).args(["-c", CONNECTX]).output()?;
    ensure!(output.status.success(), "connectx: {}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout)?;
    Ok(printed.lines().last().context("connectx printed nothing")?.parse()?)
}
