//! `referee check` finds each flaw, blames the right trial, and gives the right hint.

use crate::support::{Folder, Ran, Wire};

fn check_flawed(flaw: &str, flags: &str) -> Ran {
    let folder = Folder::new();
    folder.write("bot.py", include_str!("../programs/flawed.py"));
    // -E, so that a PYTHONUNBUFFERED in the environment cannot mend a missing flush.
    folder.run(&format!("check 'stdio:python3 -E bot.py {flaw}' {flags}"))
}

fn failures(ran: &Ran) -> Vec<&str> {
    ran.stdout.lines().filter_map(|line| line.strip_prefix("fail  ")?.split(':').next()).collect()
}

#[test]
fn a_narrow_flaw_fails_only_its_own_trials() {
    let cases: [(&str, &[&str], &str); 7] = [
        ("block", &["a block"], "a blocked cell looks empty"),
        ("strict", &["unknown fields"], "pass over types and fields"),
        ("no-tokens", &["betting"], "AssertionError"),
        ("two-seats", &["three players"], "marks 1 to 9"),
        ("seat-1", &["seat 2", "three players"], "its own seat"),
        ("bye", &["bye"], "did not end cleanly"),
        ("once", &["a repeated turn"], "answer it again"),
    ];
    std::thread::scope(|scope| {
        for (flaw, failed, hint) in cases {
            scope.spawn(move || {
                let ran = check_flawed(flaw, "--move-time 5").exits(1).prints(hint);
                assert_eq!(failures(&ran), failed, "{}", ran.stdout);
            });
        }
    });
}

#[test]
fn a_common_mistake_gets_its_line_and_its_hint() {
    let cases = [
        ("prints", "it sent: thinking...", "print debugging text to stderr"),
        ("banner", "it sent: loading the book", "print debugging text to stderr"),
        ("repr", "it sent: {'type': 'move'", "json.dumps"),
        ("id", "answered id 1, but the turn's id is 2", "copy the id"),
        ("no-newline", "its answer has no newline", "no newline or flush after the answer"),
        ("no-flush", "skip  betting: it answers no turn", "no newline or flush after the answer"),
        ("one-game", "fail  several games", "keep reading until bye"),
    ];
    std::thread::scope(|scope| {
        for (flaw, line, hint) in cases {
            scope.spawn(move || {
                check_flawed(flaw, "--move-time 3").exits(1).prints(line).prints(hint)
            });
        }
    });
}

#[test]
fn a_player_that_takes_one_read_for_one_message_fails_on_packets() {
    let folder = Folder::new();
    let program = r#"
import json, os, socket
s = socket.create_connection((os.environ["REFEREE_HOST"], int(os.environ["REFEREE_PORT"])))
s.recv(65536)
s.sendall(b'{"type":"hello","protocol":1}\n')
while packet := s.recv(65536):
    m = json.loads(packet)
    if m["type"] == "turn":
        s.sendall(json.dumps({"type": "move", "id": m["id"], "move": m["legal"][0]}).encode() + b"\n")
"#;
    folder.write("bot.py", program);
    let ran = folder.run("check 'cmd:python3 bot.py'").exits(1);
    ran.prints("read up to the newline").prints("take them line by line").prints("JSONDecodeError");
}

#[test]
fn a_player_that_never_joins_is_told_why() {
    let folder = Folder::new();
    folder.write("bot.py", include_str!("../programs/flawed.py"));
    let check = |player: &str| folder.run(&format!("check {player}")).exits(1).prints("11 skipped");
    check("'cmd:pythn bot.py'").prints("cannot start \"pythn\": not found");
    check("'cmd:python3 bot.py none'").prints("name it stdio:COMMAND");
    check("'cmd:sleep 600' --join-time 0.5").prints("REFEREE_PORT");
}

#[test]
fn a_sound_player_passes_and_a_trial_that_it_cannot_have_is_skipped() {
    check_flawed("none", "--seat-keys").exits(0).prints("12 passed, 0 failed, 0 skipped");
    let folder = Folder::new();
    folder.run("check s1").exits(0).prints("skip  betting: Nim has no such rule");
    folder.write("engine.py", include_str!("../programs/gomocup_engine.py"));
    let engine = folder.run("check 'gomocup:python3 engine.py' --move-time 30").exits(0);
    engine.prints("cannot be told of a block\n").prints("10 passed, 0 failed, 2 skipped");
}

#[test]
fn a_remote_player_is_checked_past_a_silent_stranger() {
    let folder = Folder::new();
    let check = folder.start("check remote --port 0 --seat-keys");
    let (address, key) = check.seat(1);
    let _stranger = Wire::connect(&address);
    let _player =
        folder.start(&format!("agent --connect {address} --key {} --again", key.unwrap()));
    check.finish().exits(0).prints("12 passed");
}

#[test]
fn a_remote_player_that_does_not_come_back_is_told_to() {
    let folder = Folder::new();
    let check = folder.start("check remote --port 0 --join-time 5");
    folder.run(&format!("agent --connect {}", check.seat(1).0)).exits(0);
    let ran = check.finish().exits(1).prints("--again");
    assert_eq!(failures(&ran), ["seat 2"]);
}

#[test]
fn what_cannot_be_checked_is_refused() {
    let folder = Folder::new();
    folder.run("check human").exits(2).says("referee run --player human");
    folder.run("check random --size 2").exits(2).says("--size 2");
    folder.run("check gomocup:x --nim").exits(2).says("cannot play Nim");
}
