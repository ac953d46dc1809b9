//! Moves a second with other people's programs, and what the sandbox adds.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::ping_pong;
use super::speed::{compare, median, play};
use super::trivial::{MOVES_IN_A_GAME, SIZE};
use crate::program::number;
use crate::report::{Row, Target, duration};

const ROUNDS: usize = 21;
const GAMES: usize = 1000;
const KINDS: [&str; 3] = ["stdio", "cmd", "gomocup"];

/// The command that starts the trivial player of this kind.
fn command(kind: &str) -> Result<String> {
    Ok(format!("{:?} --player {kind}", std::env::current_exe()?))
}

/// Has two trivial players play, and gives the match's own seconds and those from start to exit.
fn seconds(kind: &str, games: usize, flags: &[&str]) -> Result<(f64, f64)> {
    let folder = std::env::current_exe()?.with_file_name("");
    let player = format!("--player={kind}:dir={folder:?} {}", command(kind)?);
    let (size, count) = (format!("--size={SIZE}"), format!("--games={games}"));
    let began = Instant::now();
    let summary = play(&[&[&size, "--line=5", &count, &player, &player], flags].concat())?;
    let whole = began.elapsed().as_secs_f64();
    ensure!(summary["moves"] == games * MOVES_IN_A_GAME, "{kind}: played other games");
    Ok((number(&summary, "/seconds")?, whole))
}

fn rate(kind: &str, flags: &[&str]) -> Result<f64> {
    Ok((GAMES * MOVES_IN_A_GAME) as f64 / seconds(kind, GAMES, flags)?.0)
}

/// Each of `measure`'s figures, from every round.
fn in_rounds<const N: usize>(
    rounds: usize,
    measure: impl Fn() -> Result<[f64; N]>,
) -> Result<[Vec<f64>; N]> {
    crate::program::referee()?;
    let taken = (0..rounds).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|index| taken.iter().map(|round| round[index]).collect()))
}

pub fn against_ping_pong() -> Result<Vec<Row>> {
    let [stdio, free_stdio, bare, cmd, free_cmd] = in_rounds(ROUNDS, || {
        let (stdio, free_stdio) = (rate("stdio", &["--pin"])?, rate("stdio", &[])?);
        Ok([stdio, free_stdio, ping_pong::rate()?, rate("cmd", &["--pin"])?, rate("cmd", &[])?])
    })?;
    let row = |measure, ours, target| compare(measure, ours, "ping-pong", &bare, target);
    Ok(vec![
        row("`stdio:` with `--pin`", &stdio, Target::AtLeast(0.7)),
        row("`stdio:`", &free_stdio, Target::None),
        row("`cmd:` with `--pin`", &cmd, Target::AtLeast(0.7)),
        row("`cmd:`", &free_cmd, Target::None),
    ])
}

pub fn against_c_gomoku_cli() -> Result<Vec<Row>> {
    let peer = std::env::var_os("C_GOMOKU_CLI")
        .context("set C_GOMOKU_CLI to the program built from nkg114mc/c-gomoku-cli")?;
    let moves = (GAMES * MOVES_IN_A_GAME) as f64;
    let [ours, theirs] = in_rounds(ROUNDS, || {
        let mut run = Command::new(&peer);
        run.args(["-each", &format!("cmd={}", command("gomocup")?)]);
        run.args(["-engine", "name=a", "-engine", "name=b", "-rule", "0"]);
        run.args(["-boardsize", &SIZE.to_string(), "-games", &GAMES.to_string()]);
        let began = Instant::now();
        let output = run.stderr(Stdio::inherit()).output().context("cannot start C_GOMOKU_CLI")?;
        let theirs = began.elapsed().as_secs_f64();
        let lines = String::from_utf8_lossy(&output.stdout).matches("five connection").count();
        ensure!(lines == GAMES, "c-gomoku-cli ended {lines} of {GAMES} games with a line");
        Ok([moves / seconds("gomocup", GAMES, &[])?.1, moves / theirs])
    })?;
    Ok(vec![compare("`gomocup:`", &ours, "c-gomoku-cli", &theirs, Target::AtLeast(1.1))])
}

pub fn sandbox() -> Result<Vec<Row>> {
    // The sandbox holds a program on its table's core, so the baseline does too.
    let (inside, outside) = (&["--sandbox"][..], &["--pin"][..]);
    let mut rows = Vec::new();
    for kind in KINDS {
        let [with, without] =
            in_rounds(ROUNDS, || Ok([rate(kind, inside)?, rate(kind, outside)?]))?;
        let measure = format!("`{kind}:` with `--sandbox`");
        rows.push(compare(&measure, &with, "`--pin`", &without, Target::AtLeast(0.9)));
    }
    let one_game = |flags| seconds("cmd", 1, flags).map(|(_, whole)| whole);
    let [with, without] =
        in_rounds(201, || Ok([one_game(inside)?, one_game(outside)?]))?.map(median);
    let added = (with - without) / 2.0;
    rows.push(Row {
        measure: "What `--sandbox` adds to a launch".into(),
        ours: duration(added),
        baseline: format!("10 ms allowed; a game with `--pin`: {}", duration(without)),
        ratio: added / 0.01,
        target: Target::AtMost(1.0),
    });
    Ok(rows)
}
