//! Games that the referee was not written for: one whose pieces move, and one whose rules fail.
//!
//! Each is one file, which `cargo test` builds as an example program.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, REFEREE, Ran, Running};

fn start(folder: &Folder, example: &str, arguments: &str, typed: &str) -> Running {
    let name = format!("{example}{}", std::env::consts::EXE_SUFFIX);
    let program = Path::new(REFEREE).with_file_name("examples").join(name);
    assert!(program.exists(), "build it first, with: cargo build --workspace --examples");
    folder.write("typed", typed);
    let input = std::fs::File::open(folder.path("typed")).unwrap();
    folder.spawn(Command::new(program).args(shlex::split(arguments).unwrap()).stdin(input))
}

fn hexapawn(folder: &Folder, arguments: &str) -> Ran {
    start(folder, "hexapawn", arguments, "").finish()
}

fn faulty(folder: &Folder, arguments: &str) -> Ran {
    start(folder, "faulty-rules", arguments, "").finish()
}

/// Seat 1 wins with these: b3-b2, a1-a2, b2-c1.
fn winning_line() -> [Value; 3] {
    [json!([[2, 1], [1, 1]]), json!([[0, 0], [1, 0]]), json!([[1, 1], [0, 2]])]
}

#[test]
fn from_to_moves_go_through_the_wire_the_log_and_verify() {
    let folder = Folder::new();
    let serve = "serve hexapawn --games 1 --port 0 --move-time 0 --log m.jsonl";
    let server = start(&folder, "hexapawn", serve, "");
    let mut seats = [server.join(1), server.join(2)];
    let answer = |turn: &Value, mv: &Value| json!({"type": "move", "id": turn["id"], "move": mv});

    let first = seats[0].until("turn");
    assert_eq!(first["board"], json!(["222", "...", "111"]));
    assert_eq!(first["legal"], json!([[[2, 0], [1, 0]], [[2, 1], [1, 1]], [[2, 2], [1, 2]]]));
    seats[0].send(answer(&first, &json!([[2, 1], [0, 1]])));
    let error = seats[0].until("error");
    assert_eq!(error["code"], "illegal_move");
    assert_eq!(error["message"], "[[2,1],[0,1]] is not one of the legal moves");

    seats[0].send(json!({"type": "move", "id": first["id"]}));
    assert_eq!(seats[0].until("error")["code"], "bad_message");

    let mut last = Value::Null;
    for (ply, mv) in winning_line().into_iter().enumerate() {
        let turn = seats[ply % 2].until("turn");
        assert_eq!(turn["last"], last);
        seats[ply % 2].send(answer(&turn, &mv));
        last = mv;
    }
    for mut seat in seats {
        let end = seat.until("end");
        assert_eq!((&end["winner"], &end["reason"]), (&json!(1), &json!("far_row")));
        assert_eq!(end["board"], json!([".21", "2..", "1.1"]));
    }
    server.finish().exits(0);

    let turns = folder.games("m.jsonl")[0]["turns"].as_array().unwrap().clone();
    assert_eq!(turns.iter().map(|turn| turn["move"].clone()).collect::<Vec<_>>(), winning_line());
    hexapawn(&folder, "verify m.jsonl").exits(0).prints("verified");
    hexapawn(&folder, "replay m.jsonl").exits(0).prints("plays b2-c1").prints("1 . O X");
    hexapawn(&folder, "export m.jsonl --format csv").exits(0).prints(r#""[[1,1],[0,2]]""#);
    folder.run("verify m.jsonl").exits(1).says(r#"does not know the game "hexapawn""#);

    folder.write("m.jsonl", folder.read("m.jsonl").replace("[[1,1],[0,2]]", "[[1,1],[0,1]]"));
    hexapawn(&folder, "verify m.jsonl")
        .exits(1)
        .says("turn 3: the move [[1,1],[0,1]] is not one of the legal moves");
}

#[test]
fn a_person_types_a_move_by_its_name_or_as_its_json() {
    let run = "run hexapawn --games 1 --player human --player human --no-log";
    let typed = "b3-b1\nB3-B2\n[[0,0],[1,0]]\nb2-c1\n";
    start(&Folder::new(), "hexapawn", run, typed)
        .finish()
        .exits(0)
        .says("type one of the legal moves, such as a3-a2")
        .prints("X (human) wins by reaching the far row");
}

#[test]
fn openings_betting_check_and_tournaments_need_no_more_than_its_rules() {
    let folder = Folder::new();
    let run = "run hexapawn --size 5 --games 20 --openings 3 --betting --seed 1 --log m.jsonl";
    let summary = hexapawn(&folder, &format!("{run} --json")).exits(0).json();
    assert_eq!((&summary["games"], &summary["players"][0]["forfeits"]), (&json!(20), &json!(0)));
    assert!(folder.games("m.jsonl").iter().all(|game| game["opening"] == 3));
    hexapawn(&folder, "verify m.jsonl").exits(0);
    hexapawn(&folder, "check random --hexapawn").exits(0).prints(" 0 failed");

    let players = "--player a=random --player b=random --player c=random";
    let tournament = format!("tournament hexapawn {players} --games 4 --out t --json");
    assert_eq!(hexapawn(&folder, &tournament).exits(0).json()["games"], 12);
    assert!(folder.read("t/report.html").contains("plays a3-a2"));
}

#[test]
fn what_needs_a_search_says_that_there_is_none() {
    let folder = Folder::new();
    hexapawn(&folder, "run hexapawn --log m.jsonl").exits(0);
    folder.write("book.txt", "a3-a2");
    for (arguments, status) in [
        ("run hexapawn --player alphabeta", 2),
        ("run hexapawn --book book.txt", 2),
        ("solve hexapawn", 2),
        ("book hexapawn", 2),
        ("review m.jsonl", 1),
    ] {
        hexapawn(&folder, arguments).exits(status).says("has no search for Hexapawn");
    }
    hexapawn(&folder, "run hexapawn --block best").exits(2).says("leave out --block");
    hexapawn(&folder, "export m.jsonl --format sgf").exits(2).says("use --format csv");
}

#[test]
fn a_move_may_be_zero_empty_text_or_false() {
    let folder = Folder::new();
    faulty(&folder, "run faulty --games 10 --seed 1 --log m.jsonl").exits(0);
    faulty(&folder, "verify m.jsonl").exits(0);
    for mv in [r#""move":0"#, r#""move":"""#, r#""move":false"#] {
        assert!(folder.read("m.jsonl").contains(mv), "{mv} was never played");
    }
}

#[test]
fn when_the_rules_fail_the_game_is_unplayed_and_nobody_forfeits() {
    for (fault, problem) in [
        (1, "division by zero"),
        (2, "seat 1 has no legal move, but the game is not over"),
        (3, "they give the turn to seat 9"),
        (4, "they name seat 9 as the winner"),
        (5, "they list null as a move"),
        (6, "the game goes on past its longest, 3 moves"),
    ] {
        let folder = Folder::new();
        let ran = faulty(&folder, &format!("run faulty --fault {fault} --log m.jsonl --json"));
        let summary = ran.exits(1).json();
        let stopped = summary["stopped"].as_str().unwrap();
        assert!(stopped.contains(&format!("the game's rules failed: {problem}")), "{stopped}");
        assert!(stopped.contains("(game 2, after the moves ["), "{stopped}");
        assert_eq!(summary["games"], 1);
        assert_eq!([0, 1].map(|seat| summary["players"][seat]["forfeits"].as_u64()), [Some(0); 2]);
        assert_eq!(folder.log("m.jsonl").last().unwrap()["cause"], "referee_failed");
    }
}

#[test]
fn slow_rules_take_nothing_from_a_players_clock() {
    let folder = Folder::new();
    faulty(&folder, "run faulty --fault 7 --games 1 --first 2 --time 60 --log m.jsonl").exits(0);
    let slow_turn = &folder.log("m.jsonl")[1]["turns"][1];
    assert!(slow_turn["ms"].as_f64().unwrap() < 3000.0, "the rules alone took 3 s: {slow_turn}");
}

#[test]
fn a_tournament_scores_no_game_in_which_the_rules_failed() {
    let folder = Folder::new();
    let tournament = "tournament faulty --fault 1 --player a=random --player b=random --out t";
    faulty(&folder, tournament).exits(1).says("the game's rules failed: division by zero");
    let standings: Value = serde_json::from_str(&folder.read("t/standings.json")).unwrap();
    assert_eq!(standings["games"], 1);
    assert_eq!([0, 1].map(|row| standings["standings"][row]["unplayed"].as_u64()), [Some(3); 2]);
}
