//! `mcts`, and `alphabeta` in a hosted game: they run in Python, and are built-in players.

use crate::function_bots::{HEX, assert_no_forfeit, with_hex};

#[test]
fn their_games_follow_from_the_seed_at_two_tables_and_after_a_resume() {
    let folder = with_hex();
    let players = "--player mcts:playouts=5 --player alphabeta:depth=1";
    let run = format!("run {HEX} {players} --games 4 --seed s --move-time 0");
    assert_no_forfeit(&folder.json(&format!("{run} --log whole.jsonl")));
    folder.json(&format!("{run} --log tables.jsonl --concurrency 2"));
    let start: String = folder.read("whole.jsonl").split_inclusive('\n').take(3).collect();
    folder.write("resumed.jsonl", start);
    folder.json("resume resumed.jsonl --rules hex.py");
    for log in ["tables.jsonl", "resumed.jsonl"] {
        assert_eq!(folder.games(log), folder.games("whole.jsonl"), "{log}");
    }
    assert_eq!(folder.log("whole.jsonl")[0]["players"][0]["spec"], "mcts:playouts=5");
}

#[test]
fn mcts_is_the_default_in_a_hosted_game_and_plays_ours_too() {
    let folder = with_hex();
    let table = "--games 1 --move-time 0 --no-log";
    let summary = folder.json(&format!("run {HEX} --player random {table}"));
    assert_eq!(summary["players"][1]["name"], "mcts");
    for rules in ["--size 4 --seats 3 --block best", "connect4", "othello --size 4", "nim"] {
        let players = "--player mcts:level=1 --player random";
        assert_no_forfeit(&folder.json(&format!("run {rules} {players} {table}")));
    }
}

#[test]
fn options_that_they_lack_are_refused() {
    let folder = with_hex();
    for (player, error) in [
        ("mcts:level=6", "give a level from 1 to 5"),
        ("mcts:playouts=0", "give 1 or more playouts"),
        ("mcts:level=1,playouts=9", "it takes one option"),
        ("alphabeta:level=2", "use alphabeta:depth=D, or mcts:level=L"),
    ] {
        folder.run(&format!("run {HEX} --player {player}")).exits(2).says(error);
    }
}

#[test]
fn they_take_remote_seats() {
    let folder = with_hex();
    let referee = folder.start(&format!("serve {HEX} --port 0 --move-time 0 --no-log --json"));
    let agent =
        |seat, player| format!("agent --connect {} --player {player}", referee.seat(seat).0);
    folder.run(&agent(1, "alphabeta")).exits(1).says("add --rules hex.py");
    let first = folder.start(&agent(1, "alphabeta:depth=1 --rules hex.py"));
    referee.wait_until_it_says("alphabeta:depth=1");
    folder.run(&agent(2, "mcts:level=1 --rules hex.py")).exits(0);
    first.finish().exits(0);
    let summary = referee.finish().exits(0).json();
    assert_no_forfeit(&summary);
    assert_eq!(summary["players"][1]["name"], "mcts:level=1");
}
