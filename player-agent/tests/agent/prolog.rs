//! The `prolog:` bridge, with the test itself as the client.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::stage::{Agent, Port, Seat, eventually, line_rules, turn};

/// A seated bridge, and the client's end of its connection. Its program never ends.
fn connected() -> (Agent, Seat, TcpStream) {
    let folder = tempfile::tempdir().unwrap();
    let command = "sh -c 'echo {port} > port; exec sleep 600'";
    let player = format!("prolog:port=0 dir={:?} {command}", folder.path());
    let port = Port::open(0);
    let agent = Agent::start(port.number(), &player, &["--launched"]);
    let number: u16 = eventually("the client's port", || {
        std::fs::read_to_string(folder.path().join("port")).ok()?.trim().parse().ok()
    });
    let client = TcpStream::connect(("127.0.0.1", number)).unwrap();
    let mut seat = port.accept();
    assert_eq!(seat.receive()["type"], "hello");
    seat.welcome(line_rules(3, 3));
    (agent, seat, client)
}

fn turn_after(last: [u8; 2], rows: &[&str]) -> Value {
    let mut turn = turn(1, rows);
    (turn["last"], turn["id"]) = (json!(last), turn["ply"].clone());
    turn
}

fn next_line(reader: impl std::io::Read) -> String {
    BufReader::new(reader).lines().next().unwrap().unwrap()
}

#[test]
fn a_client_opens_by_writing_its_move_and_then_answers() {
    let (_agent, mut seat, mut client) = connected();
    writeln!(client, "2,1").unwrap();
    assert_eq!(seat.ask(turn(1, &["..."; 3]))["move"], json!([0, 1]));
    seat.send(turn_after([2, 0], &[".1.", "...", "2.."]));
    assert_eq!(next_line(&client), "(1,3).");
    writeln!(client, "3,3").unwrap();
    assert_eq!(seat.receive()["move"], json!([2, 2]));
}

#[test]
fn a_silent_opener_gets_a_note_and_may_still_open() {
    let (mut agent, mut seat, mut client) = connected();
    seat.send(turn(1, &["..."; 3]));
    let note = next_line(agent.0.stderr.as_mut().unwrap());
    assert!(note.ends_with("if it only answers, give the referee --first 2"), "{note}");
    writeln!(client, "1,1").unwrap();
    assert_eq!(seat.receive()["move"], json!([0, 0]));
}

#[test]
fn a_client_that_opens_when_it_is_second_is_told_which_flag_to_give() {
    let (mut agent, mut seat, mut client) = connected();
    writeln!(client, "2,2").unwrap();
    seat.send(turn_after([0, 0], &["2..", "...", "..."]));
    agent.fails_with("opens by itself, but is to move second: give the referee --first 1");
}

#[test]
fn a_client_that_never_connects_is_told_of_port() {
    let port = Port::open(0);
    Agent::start(port.number(), "prolog:port=0 true", &[]).fails_with("(port=N names another)");
}

#[test]
fn a_client_that_lingers_is_killed_without_the_referee() {
    let (mut agent, seat, _client) = connected();
    seat.bye();
    let finished = agent.finish();
    assert_eq!(finished.cause(), "killed the program 0.5 s after the match");
    assert_eq!(finished.code, Some(0));
}
