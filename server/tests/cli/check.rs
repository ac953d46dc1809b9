//! `referee check` finds each flaw, blames the right trial, and gives the right hint.

use crate::support::{Folder, Ran, Wire, eventually};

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
        ("strict", &["unknown fields"], "ignore types and fields"),
        ("no-tokens", &["betting"], "AssertionError"),
        ("two-seats", &["three players"], "marks 1 to 9"),
        ("seat-1", &["seat 2"], "its own seat"),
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
        ("prints", "it sent: thinking...", "print debugging text to standard error"),
        ("banner", "it sent: loading the book", "print debugging text to standard error"),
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
fn one_crash_is_one_failure_with_no_hint_about_another_trial() {
    let ran = check_flawed("crash", "").exits(1).prints("printed: FileNotFoundError: book.txt");
    let ran = ran.prints("skip  betting: it must first get through an ordinary game");
    assert_eq!(failures(&ran.prints("1 passed, 1 failed, 10 skipped")), ["seat 1"]);

    // The fifth game happens to be the one with a repeated turn.
    let ran = check_flawed("fifth-game", "").exits(1).prints("and does so in ordinary games too");
    let ran = ran.prints("skip  a block: it fails as it did in \"a repeated turn\"");
    assert_eq!(failures(&ran), ["a repeated turn"]);
    assert!(!ran.stdout.contains("answer it again"), "{}", ran.stdout);
}

#[test]
fn a_fault_of_one_trial_is_found_beside_a_general_one() {
    let ran = check_flawed("one-game strict block", "").exits(1);
    assert_eq!(failures(&ran), ["several games", "unknown fields", "a block"], "{}", ran.stdout);
}

/// The Python starter, with `ending` run after its match.
fn check_starter_that_ends_with(ending: &str, flags: &str) -> (Ran, Folder) {
    let folder = Folder::new();
    folder.write("bot.py", folder.run("starter python").stdout + ending);
    // In Nim there are only two matches to wait for.
    (folder.run(&format!("check --nim 'cmd:python3 bot.py' --no-sandbox {flags}")), folder)
}

#[test]
fn a_player_has_time_to_save_after_every_bye() {
    let save = "file = open('saved', 'a'); print('half', file=file, flush=True)
time.sleep(1.5); print('whole', file=file, flush=True)";
    let (ran, folder) = check_starter_that_ends_with(save, "");
    ran.exits(0).prints("pass  bye");
    assert_eq!(folder.read("saved"), "half\nwhole\n".repeat(2));
}

#[test]
fn a_player_that_is_killed_after_bye_is_told_once() {
    for (ending, trial) in [
        ("time.sleep(600)", "bye"),
        ("time.sleep(600 * os.path.exists('ran')); open('ran', 'w')", "seat 2"),
    ] {
        let ran = check_starter_that_ends_with(ending, "--bye-time 2").0.exits(1);
        let ran = ran.prints("still running 2 s after bye, and was killed").prints("--bye-time");
        assert_eq!(failures(&ran), [trial]);
    }
}

#[test]
fn a_launched_player_may_join_again_after_bye() {
    let (ran, _) = check_starter_that_ends_with("main()", "--bye-time 100");
    ran.exits(0).prints("pass  bye");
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
    check("'cmd:sleep 600' --join-time 3").prints("REFEREE_PORT");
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
fn a_remote_player_is_checked_past_strangers() {
    let folder = Folder::new();
    let check = folder.start("check remote --port 0 --seat-keys");
    let (address, key) = check.seat(1);
    let _silent = Wire::connect(&address);
    // Two with no newline: a browser that tries TLS, and a scan that hangs up.
    for sent in [&b"\x16\x03\x01\x02\x00{}"[..], b"\r\n\r\n", b"GET / HTTP/1.1\r\n\r\n"] {
        let mut stranger = Wire::connect(&address);
        stranger.until("welcome");
        stranger.write(sent);
    }
    let noted = "ignored a connection that is not from a player: GET / HTTP/1.1";
    eventually(noted, || check.stderr().contains(noted).then_some(()));
    let _player =
        folder.start(&format!("agent --connect {address} --key {} --again", key.unwrap()));
    check.finish().exits(0).prints("12 passed");
}

#[test]
fn a_remote_players_bad_hello_fails() {
    for (line, hint) in [
        ("{'type': 'hello'}", "JSON needs double quotes"),
        (r#"{"type":"hello","protocol":2}"#, r#"send {"type":"hello","protocol":1}"#),
        ("loading the book", "print debugging text to standard error"),
    ] {
        let folder = Folder::new();
        let check = folder.start("check remote --port 0");
        let mut player = Wire::connect(&check.seat(1).0);
        player.until("welcome");
        player.write(format!("{line}\n"));
        assert_eq!(failures(&check.finish().exits(1).prints(hint)), ["hello"]);
    }
}

#[test]
fn a_remote_player_that_crashes_is_not_also_failed_for_staying_away() {
    let folder = Folder::new();
    let check = folder.start("check remote --port 0 --join-time 1");
    let mut player = check.join(1);
    loop {
        let turn = player.until("turn");
        if turn["game"] == 2 {
            break drop(player);
        }
        player.answer(&turn);
    }
    let ran = check.finish().exits(1).prints("it has not joined again since it failed");
    assert_eq!(failures(&ran), ["several games"]);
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

/// docs/reference/lab.md has the player that gets the warning.
#[test]
fn two_writes_get_no_warning_with_nagle_off_even_from_a_slow_player() {
    let player = include_str!("../../../examples/lab_player.py");
    let newline = r#"connection.sendall(b"\n")"#;
    assert!(player.contains(newline));
    std::thread::scope(|scope| {
        for pause in [0.0, 0.006, 0.04] {
            scope.spawn(move || {
                let folder = Folder::new();
                let slowly = format!("__import__('time').sleep({pause}); {newline}");
                folder.write("bot.py", player.replace(newline, &slowly));
                let ran = folder.run("check --nim 'cmd:python3 bot.py --two-writes --no-delay'");
                assert!(!ran.exits(0).stdout.contains("warn"), "{pause}");
            });
        }
    });
}
