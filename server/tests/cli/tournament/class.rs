//! Remote players, who come and go.

use std::process::Command;

use serde_json::json;

use super::{check_against_logs, entry, finish_at_length, logs, record};
use crate::support::{Folder, Running, Wire, root};

/// Starts the Python starter, to play `seat` of `referee` again and again.
fn student(folder: &Folder, referee: &Running, seat: u8) -> Running {
    let (address, key) = referee.seat(seat);
    let mut python = Command::new("python3");
    python.arg(root().join("examples/player.py")).args(address.split(':')).args(key);
    folder.spawn(python.arg("--again"))
}

/// A class in which the last student is absent, and the first drops out and comes back.
fn check_class(size: u8, games: u64, join_time: u8) {
    let folder = Folder::new();
    let rows: String = (1..=size).map(|n| format!("student{n},remote\n")).collect();
    folder.write("class.csv", format!("name,player\n{rows}"));
    let command = format!(
        "tournament --roster class.csv --games {games} --batch {games} --seat-keys --port 0 \
         --join-time {join_time} --move-time 60 --out out --json"
    );
    let first = folder.start(&command);
    let seats: Vec<_> = (1..=size).map(|seat| first.seat(seat)).collect();
    let mut present: Vec<_> = (2..size).map(|seat| student(&folder, &first, seat)).collect();
    first.join(1).until("turn");
    present.push(student(&folder, &first, 1));
    let ran = finish_at_length(first).exits(0).says(&format!("student{size} is absent"));
    let (report, absent) = (ran.json(), format!("student{size}"));
    check_against_logs(&folder, "out", &report, &[]);
    assert_eq!(record(&report, &absent), [0; 4]);
    assert_eq!(entry(&report, "standings", &absent)["unplayed"], u64::from(size - 1) * games);
    for n in 1..size {
        let row = entry(&report, "standings", &format!("student{n}"));
        assert!(row["games"] == u64::from(size - 2) * games, "{row}");
        assert!(row["forfeits"] == u8::from(n == 1), "{row}");
    }

    // The others are still running, and find their ports and keys again by themselves.
    let second = folder.start(&command);
    assert_eq!((1..=size).map(|seat| second.seat(seat)).collect::<Vec<_>>(), seats);
    present.push(student(&folder, &second, size));
    let report = finish_at_length(second).exits(0).json();
    check_against_logs(&folder, "out", &report, &[]);
    assert_eq!(report["games"], u64::from(size) * u64::from(size - 1) / 2 * games);
}

#[test]
fn an_absent_student_is_skipped_and_catches_up() {
    check_class(4, 10, 10);
}

#[test]
#[ignore = "plays 43,500 games among 30 Python processes"]
fn a_class_of_thirty_with_one_absent_and_one_that_drops_out() {
    check_class(30, 100, 30);
}

#[test]
fn a_player_may_wait_for_welcome_and_a_silent_caller_forfeits_nothing() {
    let folder = Folder::new();
    let players = "--player shy=remote --player silent=remote --player random";
    let referee = folder.start(&format!("tournament {players} --port 0 --join-time 4 --json"));
    let (mut shy, _silent) = (Wire::connect(&referee.seat(1).0), Wire::connect(&referee.seat(2).0));
    // It may first be offered the match with the silent caller, which never begins.
    loop {
        shy.until("welcome");
        shy.send(json!({"type": "hello", "protocol": 1}));
        if shy.play_on().last().unwrap()["summary"]["games"] == 2 {
            break;
        }
        shy = Wire::connect(&referee.seat(1).0);
    }
    let report = referee.finish().exits(0).says("silent is absent").json();
    assert_eq!((&report["games"], record(&report, "silent")), (&json!(2), [0; 4]));
}

#[test]
fn remote_players_get_a_random_seed_and_are_told_only_their_own_batch_s() {
    let told = |out: &str| {
        let folder = Folder::new();
        let command = format!("tournament --player remote --player random --port 0 --out {out}");
        let referee = folder.start(&command);
        let messages = referee.join(1).play_on();
        referee.finish().exits(0);
        let plan: serde_json::Value =
            serde_json::from_str(&folder.read("out/tournament.json")).unwrap();
        let secret = plan["seed"].as_str().unwrap();
        assert!(!json!(messages).to_string().contains(secret));
        let page = folder.read("out/report.html");
        assert!(page.contains("random") && !page.contains(secret));
        let seed = messages.last().unwrap()["seed"].as_str().unwrap().to_owned();
        assert_eq!(seed, folder.log(&logs(&folder, "out")[0])[0]["seed"]);
        seed
    };
    assert_ne!(told("out"), told("out"));
}
