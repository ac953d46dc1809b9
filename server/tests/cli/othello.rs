//! Othello from the command line.

use serde_json::{Value, json};

use crate::support::Folder;

/// After these X has no move.
const TO_A_PASS: [&str; 8] = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"];

#[test]
fn the_rules_a_turn_and_the_end_are_as_the_protocol_says() {
    let folder = Folder::new();
    let referee = folder.start("serve othello --port 0 --player remote --player random --log m");
    let messages = referee.join(1).play_on();
    referee.finish().exits(0);
    let rules = r#"{"game":"othello","seats":2,"size":8,"block":"off","betting":null}"#;
    assert!(folder.read("m").contains(rules));
    let first = |kind: &str| messages.iter().find(|one| one["type"] == kind).unwrap();
    assert_eq!(first("turn")["legal"], json!([[2, 3], [3, 2], [4, 5], [5, 4]]));
    let (end, logged) = (first("end"), &folder.games("m")[0]);
    let discs = ['1', '2'].map(|seat| end["board"].to_string().matches(seat).count());
    assert_eq!((&end["reason"], &end["scores"]), (&json!("count"), &json!(discs)));
    assert_eq!((&logged["reason"], &logged["scores"]), (&end["reason"], &end["scores"]));
}

#[test]
fn two_people_type_cells_and_are_told_of_a_pass() {
    let folder = Folder::new();
    let typed = format!("pass\nA1\nd4\nz9\n{}\nyield\n", TO_A_PASS.join("\n"));
    folder
        .run_with_input("run othello --player human --player human --retries 0 --log m", &typed)
        .exits(0)
        .says("type a letter and a number, such as d3")
        .says("a1 turns no disc over")
        .says("d4 is already taken")
        .says("z9 is off the board: it runs from a1 to h8")
        .prints("  a b c d e f g h\n1 . . . . . . . .\n2 . . . . . . . .\n3 . . . + . . . .\n")
        .prints("X 8, O 4\nX has no move, so O moves again\n");
    folder.run("replay m").exits(0).prints("\nX (human) passes\n");
    let turns = folder.games("m")[0]["turns"].as_array().unwrap().clone();
    let seats: Vec<&Value> = turns.iter().map(|turn| &turn["seat"]).collect();
    assert_eq!(seats, [1, 2, 1, 2, 1, 2, 1, 2, 2]);
}

#[test]
fn settings_that_cannot_work_are_refused_with_the_reason() {
    let folder = Folder::new();
    for (flags, reason) in [
        ("--size 7", "--size 7 is odd, so the board has no centre"),
        ("--size 12", "--size 12 is out of range: use 4, 6, 8 or 10"),
        ("--size 30", "from 4 to 10 in Othello"),
        ("--seats 3", "Othello is for two players"),
        ("--line 4", "Othello takes --size"),
        (&"--player random ".repeat(3), "3 players are named, but a table has at most 2 seats"),
        ("--size 4 --openings 12", "leaves nothing to play"),
    ] {
        folder.run(&format!("run othello {flags}")).exits(2).says(reason);
    }
    folder.run("check gomocup:engine --othello").exits(2).says("cannot play Othello");
}

#[test]
fn solve_takes_moves_or_a_file_of_boards() {
    let folder = Folder::new();
    let answer = folder.json("solve othello --moves E6f4e3f6g5d6e7f5");
    assert_eq!((&answer["score"], &answer["best"]), (&json!(64), &json!([4, 2])));
    let after_a_pass = format!("solve othello --nodes 99 --moves {}", TO_A_PASS.concat());
    folder.run(&after_a_pass).exits(0).prints("O to move: unknown");
    folder.run("solve othello --moves f5f5").exits(2).says("turn 2 of --moves: f5 is already");

    folder.write("set", "-----OX--XO----- X; B1:-10;\r\n\r\n.....xo..ox..... o\r\n");
    let printed = folder.run("solve othello --size 4 --positions set").exits(0).stdout;
    let scores = printed.lines().map(|line| line.parse::<Value>().unwrap()["score"].clone());
    assert_eq!(scores.collect::<Vec<_>>(), [-10, -10]);
    folder
        .run("solve othello --positions set")
        .exits(2)
        .says("line 1, read as othello: a line holds 64");
    folder.write("set", "OX-------------- X");
    folder.run("solve othello --size 4 --positions set").exits(2).says("X has no move: give O");
}

#[test]
fn alphabeta_beats_random_on_any_board_and_with_the_coin() {
    let folder = Folder::new();
    for flags in ["--size 6", "", "--size 10", "--size 6 --block best"] {
        let players = "--player alphabeta:nodes=2000 --player random";
        let summary =
            folder.json(&format!("run othello {players} {flags} --games 6 --seed s --no-log"));
        assert_eq!(summary["players"][0]["wins"], 6, "{flags}");
    }
}

#[test]
#[ignore = "needs open_spiel, which .ci/players installs"]
fn openspiel_agrees_with_every_turn_and_result_of_1000_random_games() {
    let seen = Folder::new().judged_by_openspiel("othello", "othello");
    let has_some = |kind| seen[kind].as_u64() > Some(0);
    assert!(
        seen["games"] == 1000 && ["passes", "early", "draws"].map(has_some) == [true; 3],
        "{seen}"
    );
}
