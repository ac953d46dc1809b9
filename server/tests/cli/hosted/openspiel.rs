//! OpenSpiel's games. .ci/players installs it.

use std::process::Command;

use serde_json::Value;

use super::RANDOM;
use crate::support::{Folder, REFEREE, Ran, openspiel_python, root};

pub(crate) fn run(folder: &Folder, args: &str) -> Ran {
    let mut referee = Command::new(REFEREE);
    referee.args(shlex::split(args).unwrap()).env("PATH", openspiel_python().parent().unwrap());
    folder.spawn(&mut referee).finish()
}

/// Runs the script that knows OpenSpiel with no code of ours.
fn ask_openspiel(folder: &Folder, args: &[String]) -> Value {
    let script = root().join("server/tests/programs/openspiel_games.py");
    folder.spawn(Command::new(openspiel_python()).arg(script).args(args)).finish().exits(0).json()
}

#[test]
#[ignore = "needs OpenSpiel"]
fn every_game_that_is_accepted_goes_through_the_wire_the_log_and_verify() {
    let folder = Folder::new();
    let mut games: Vec<String> = serde_json::from_value(ask_openspiel(&folder, &[])).unwrap();
    assert!(games.len() > 30, "{games:?}");
    games.extend(["pig(players=3,winscore=20)", "chinese_checkers(players=4)"].map(String::from));
    let mut judged = Vec::new();
    for (index, game) in games.iter().enumerate() {
        let files = format!("--log {index}.jsonl");
        let flags = format!("--games 2 --max-moves 300 --seed spiel --json {files}");
        let seats = game.split_once("players=").map_or(2, |(_, rest)| rest[..1].parse().unwrap());
        let players = "--player random ".repeat(seats);
        run(&folder, &format!("run 'openspiel:{game}' {players} {flags}")).exits(0);
        run(&folder, &format!("verify {index}.jsonl --rules 'openspiel:{game}'")).exits(0);
        folder.run(&format!("verify {index}.jsonl")).exits(0).prints("2 games");
        judged.extend([game.clone(), format!("{index}.jsonl")]);
    }
    assert_eq!(ask_openspiel(&folder, &judged), 2 * games.len());
}

#[test]
#[ignore = "needs OpenSpiel"]
fn other_games_are_refused_with_the_reason_and_a_person_plays_by_the_names() {
    let folder = Folder::new();
    for (game, reason) in [
        ("kuhn_poker", "hidden"),
        ("goofspiel", "simultaneously"),
        ("2048", "player"),
        ("brekthrough", "breakthrough"),
    ] {
        run(&folder, &format!("run openspiel:{game} {RANDOM}")).exits(2).says(reason);
    }
    folder.write("typed", "f3\ne5\ng4\nQh4#\n");
    let mut referee = Command::new(REFEREE);
    referee.args(["run", "openspiel:chess", "--player", "human", "--player", "human"]);
    referee.env("PATH", openspiel_python().parent().unwrap());
    referee.stdin(std::fs::File::open(folder.path("typed")).unwrap());
    folder.spawn(&mut referee).finish().exits(0).prints("Seat 2 (human) wins");
}
