//! The person at the terminal.

use std::io::Write;

use serde_json::json;

use crate::stage::{line_rules, seated, turn};

#[test]
fn slips_are_explained_and_never_reach_the_referee() {
    let (mut agent, mut seat) = seated("human", &[], line_rules(3, 3));
    let typed = b"\xef\xbb\xbfwhat\n\n9 9\n0,0\n1 1\n[2, 1]\r\nYield";
    agent.0.stdin.take().unwrap().write_all(typed).unwrap();
    let mut first = turn(1, &["2..", "...", "..."]);
    first["blocked"] = json!([1, 1]);
    assert_eq!(seat.ask(first), json!({"type": "move", "id": 1, "move": [2, 1]}));
    assert_eq!(seat.ask(turn(2, &["..."; 3])), json!({"type": "yield", "id": 2}));
    seat.send(turn(3, &["..."; 3]));

    let finished = agent.finish();
    assert_eq!(finished.code, Some(1));
    assert!(finished.stdout.contains("0 O . .\n1 . * .\n"), "{}", finished.stdout);
    for words in ["such as 0 1", "off the board", "already taken", "blocked", "the input ended"] {
        assert!(finished.stderr.contains(words), "{words} is not in {}", finished.stderr);
    }
}

#[test]
fn a_wait_for_input_ends_with_the_connection() {
    let (mut agent, mut seat) = seated("human", &["--no-board"], line_rules(3, 3));
    seat.send(turn(1, &["..."; 3]));
    drop(seat);
    let finished = agent.finish();
    assert_eq!((finished.code, finished.stdout.as_str()), (Some(1), ""));
    assert!(finished.stderr.starts_with("seat 1 (X), your move"), "{}", finished.stderr);
}

#[test]
fn a_person_who_was_passed_over_is_told() {
    let (mut agent, mut seat) = seated("human", &[], line_rules(3, 3));
    agent.0.stdin.take().unwrap().write_all(b"0 0\n0 1\n0 2\n").unwrap();
    for (id, ply) in [(1, 0), (2, 2), (3, 5)] {
        let mut next = turn(id, &["..."; 3]);
        next["ply"] = json!(ply);
        seat.ask(next);
    }
    drop(seat);
    assert_eq!(agent.finish().stdout.matches("you had no move").count(), 1);
}
