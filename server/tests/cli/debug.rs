//! `referee debug`: one logged position, put to each kind of player.

use crate::function_bots::{HEX, with_hex};
use crate::support::Folder;

/// A folder with a game of `rules` in `m.jsonl`.
fn with_log(rules: &str) -> Folder {
    let folder = with_hex();
    folder.json(&format!("run {rules} --player random --player random --games 1 --log m.jsonl"));
    folder
}

const DEBUG: &str = "debug m.jsonl --game 1 --ply 3";

#[test]
fn a_function_bot_stops_in_pdb_at_that_position() {
    let folder = with_log("connect4");
    let typed = "p 'discs', 42 - ''.join(state.board).count('.')\nc\n";
    let ran = folder.run_with_input(&format!("{DEBUG} --player bot.py"), typed).exits(0);
    ran.prints("bot.py(3)choose_action()").prints("('discs', 3)").prints("which is legal");
}

#[test]
fn a_hosted_game_needs_its_rules() {
    let folder = with_log(HEX);
    let debug = format!("{DEBUG} --player bot.py --no-debugger");
    folder.run(&debug).exits(2).says("add --rules hex.py");
    folder.run(&format!("{debug} --rules hex.py")).exits(0).prints("which is legal");
    folder
        .run(&format!("{DEBUG} --player mcts:level=1 --rules hex.py"))
        .exits(0)
        .prints("is legal");
    folder.write("bot.py", "def choose_action(game, state): return 9, 9");
    folder.run(&format!("{debug} --rules hex.py")).exits(1).prints("not in game.actions(state)");
}

#[test]
fn a_program_gets_the_turn_and_keeps_the_terminal() {
    let folder = with_log("connect4");
    let starter = folder.run("starter python").stdout;
    let with = |statement: &str| {
        let changed = format!("    {statement}\n    move: list");
        folder.write("player.py", starter.replace("    move: list", &changed));
        format!("{DEBUG} --player player.py")
    };
    let ran = folder.run_with_input(&with("breakpoint()"), "p 'ply', turn['ply']\nc\n").exits(0);
    assert_eq!(ran.prints("('ply', 3)").prints("which is legal").stderr, "");
    folder.run(&with("return [0, 0]")).exits(1).prints("which is not legal");
    folder.run(&with("1 / 0")).exits(1).says("ZeroDivisionError").prints("gave no answer");
    folder
        .run(&format!("{DEBUG} --player 'cmd:python3 -c pass'"))
        .exits(1)
        .prints("before it said");

    let piped = "import json, sys
print(json.dumps({'type': 'hello', 'protocol': 1, 'history': True}), flush=True)
for turn in (one for one in map(json.loads, sys.stdin) if one['type'] == 'turn'):
    assert len(turn['history']) == 3
    print(json.dumps({'type': 'move', 'id': turn['id'], 'move': turn['legal'][0]}), flush=True)
    break";
    folder.write("piped.py", piped);
    folder.run(&format!("{DEBUG} --player 'stdio:python3 piped.py'")).exits(0).prints("is legal");
}

#[test]
fn the_turn_that_review_and_replay_name_is_the_one_that_is_asked() {
    let folder = Folder::new();
    folder.json("run --player random --player alphabeta --seed s --log m.jsonl");
    let mistake = folder.json("review m.jsonl")["games"][0]["mistakes"][0].take();
    let (ply, mv) = (mistake["ply"].as_u64().unwrap(), &mistake["move"]);
    let (turn, plays) = (ply + 1, format!("plays {},{}", mv[0], mv[1]));
    folder.run("review m.jsonl").prints(&format!("turn {turn}: random (seat 1) {plays}"));
    folder.run("replay m.jsonl").prints(&format!("Turn {turn}: X (random) {plays}"));
    let request = |flags: &str| folder.run(&format!("replay m.jsonl --game 1 {flags} --request"));
    assert_eq!(request(&format!("--turn {turn}")).exits(0).json()["ply"], ply);
    let debug = "debug m.jsonl --game 1 --player alphabeta";
    let answer = folder.run(&format!("{debug} --ply {ply}")).exits(0).stdout;
    folder.run(&format!("{debug} --turn {turn}")).exits(0).prints(&answer);
    request("").exits(2).says("--turn");
    for flags in ["--turn 0", "--turn 2 --ply 1"] {
        request(flags).exits(2).says("--turn");
        folder.run(&format!("{debug} {flags}")).exits(2).says("--turn");
    }
    folder.run("replay m.jsonl --game 1 --turn 2").exits(2).says("--request");
}

#[test]
fn with_no_turn_it_stops_where_the_player_lost_a_game_of_the_latest_match() {
    let folder = Folder::new();
    folder.write("bot.py", "def choose_action(game, state): return game.actions(state)[0]");
    for command in ["debug --player bot.py", "review", "replay"] {
        folder.run(command).exits(2).says("there is no log in logs/");
    }
    let earlier = folder.json("run nim --player random --player random")["log"].take();
    let earlier = std::fs::File::options().write(true).open(folder.path(earlier.as_str().unwrap()));
    earlier.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let log =
        folder.json("run --player alphabeta --player bot.py --games 2 --seed s")["log"].take();
    assert_eq!(folder.json("replay")["log"], log);

    let reviews = folder.json("review");
    for (flags, game) in [("--player bot.py", 1), ("--player ./bot.py --game 2", 2)] {
        let mistakes = reviews["games"][game - 1]["mistakes"].as_array().unwrap();
        let lost = mistakes.iter().find(|one| one["decisive"] == true).unwrap();
        let (turn, mv) = (lost["ply"].as_u64().unwrap() + 1, &lost["move"]);
        let ran = folder.run(&format!("debug {flags} --no-debugger")).exits(0);
        ran.says(log.as_str().unwrap())
            .prints(&format!("Game {game}, turn {turn}: bot (seat 2) plays"))
            .prints(&format!("returned ({}, {})", mv[0], mv[1]));
    }
    folder.run("debug --player alphabeta").exits(1).says("with which alphabeta lost a game");
    folder.run("debug --player random").exits(2).says("random did not play in this log");
    folder.run("debug --player random --game 1").exits(0).prints("bot (seat 2) plays");
    folder.run("debug --player bot.py --turn 2").exits(2).says("--game");
}

#[test]
fn a_forfeit_is_shown_before_an_earlier_lost_game() {
    let folder = Folder::new();
    let bot = "def choose_action(game, state):
    return game.actions(state)[9 if len(game.actions(state)) == 9 else 0]";
    folder.write("bot.py", bot);
    folder.json("run --player alphabeta --player bot.py --games 2 --seed s");
    let ran = folder.run("debug --player bot.py --no-debugger").exits(1);
    ran.prints("Game 2, turn 1: bot (seat 2) is out").says("IndexError");
}
