//! Our games' rules in `python/games/`, judged against real matches of the Rust rules.

use std::process::Command;

use crate::support::{Folder, root};

const TWO: &str = "--player random --player random";
const THREE: &str = "--seats 3 --player random --player random --player random";
const ONE_OF_THREE_YIELDS: &str =
    "--seats 3 --player random --player 'stdio:python3 yielder.py' --player random";

/// Plays a match and replays it by the Python rules. Each of `cases` names a count of the judge's,
/// and must have come up in the match.
fn agree(rules: &str, players: &str, cases: &[&str]) {
    let programs = root().join("server/tests/programs");
    let folder = Folder::new();
    folder.write("yielder.py", std::fs::read(programs.join("yielder.py")).unwrap());
    let table = "--games 100 --seed rules --move-time 0 --join-time 0 --no-log --trace wire";
    let summary = folder.json(&format!("run {rules} {players} {table}"));

    let mut judge = Command::new("python3");
    judge.arg(programs.join("rules_judge.py")).arg(root().join("python/games")).arg("wire");
    let counts = folder.spawn(&mut judge).finish().exits(0).json();
    for total in ["games", "moves", "draws"] {
        assert_eq!(counts[total], summary[total], "{total} in {rules}");
    }
    for case in cases {
        assert!(counts[case].as_u64() > Some(0), "no {case} in {rules}: {counts}");
    }
}

#[test]
fn the_line_game_agrees() {
    agree("--size 3 --block best", TWO, &["draws", "blocks"]);
    agree("--size 6 --line 4", THREE, &["draws"]);
    agree("--size 5 --line 4 --block winning", ONE_OF_THREE_YIELDS, &["draws", "blocks", "outs"]);
}

#[test]
fn connect_four_agrees() {
    agree("connect4 --block winning", TWO, &["blocks"]);
    agree("connect4 --rows 7 --cols 3 --line 3", THREE, &[]);
    agree("connect4 --rows 4 --cols 6", ONE_OF_THREE_YIELDS, &["draws", "outs"]);
}

#[test]
fn othello_agrees() {
    agree("othello", TWO, &["passes"]);
    agree("othello --size 4 --block best", TWO, &["draws", "blocks", "passes"]);
    agree("othello --size 10", TWO, &[]);
}

#[test]
fn nim_agrees() {
    agree("nim", TWO, &[]);
    agree("nim --piles 0,1,15", TWO, &[]);
}
