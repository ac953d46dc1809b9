//! Whole matches through the `gomocup:` and `prolog:` bridges.

use std::collections::HashSet;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, REFEREE};

const GOMOKU: &str = "run --size 10 --line 5 --seed s --log log";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("engine.py", include_str!("../programs/gomocup_engine.py"));
    folder.write("classic.pl", include_str!("../programs/classic.pl"));
    folder
}

/// Both test programs take the first empty cell, row by row. If rows and columns were swapped in
/// either direction, or a board were left over, the log would show another.
fn assert_plays_the_first_empty_cell(folder: &Folder, seat: u8, size: u8, games: usize) {
    let log = folder.games("log");
    assert_eq!(log.len(), games);
    for game in log {
        let mut empty: Vec<Value> = (0..size * size).map(|n| json!([n / size, n % size])).collect();
        let opening = game["opening"].as_u64().unwrap_or(0) as usize;
        let mut checked = 0;
        for (ply, turn) in game["turns"].as_array().unwrap().iter().enumerate() {
            if turn["seat"] == seat && ply >= opening {
                assert_eq!(turn["move"], empty[0], "{game}");
                checked += 1;
            }
            empty.retain(|cell| *cell != turn["move"]);
        }
        assert!(checked > 0, "seat {seat} never moved in {game}");
    }
}

/// How the first game ended: its reason, and the detail of its last turn.
fn forfeit(folder: &Folder) -> String {
    let game = &folder.games("log")[0];
    format!("{} {}", game["reason"], game["turns"].as_array().unwrap().last().unwrap()["detail"])
}

#[test]
fn a_gomocup_engine_plays_each_game_from_a_clean_board() {
    for (habits, starts) in [("drowsy", 1), ("cr stray", 1), ("suggest", 1), ("no-restart", 3)] {
        let folder = folder();
        let engine = format!("--player 'gomocup:python3 engine.py {habits}'");
        folder.json(&format!("{GOMOKU} --games 3 {engine} --player random"));
        assert_plays_the_first_empty_cell(&folder, 1, 10, 3);
        let told = folder.read("engine.txt");
        let count = |command| told.lines().filter(|line| line.starts_with(command)).count();
        let counts = ["START 10", "END", "BEGIN", "BOARD"].map(count);
        assert_eq!(counts, [starts, starts, 2, 0], "{habits}");
        assert_eq!(count("INFO rule 0"), 3, "{habits}");
        let seeds = folder.read("seeds.txt");
        assert_eq!(seeds.lines().collect::<HashSet<_>>().len(), starts, "{seeds}");
    }
}

#[test]
fn a_gomocup_engine_gets_the_same_commands_from_a_table_as_from_an_agent() {
    for habits in ["cr stray", "suggest", "no-restart", "illegal", "illegal no-restart"] {
        let (launched, by_hand) = (folder(), folder());
        let engine = format!("--player 'gomocup:python3 engine.py {habits}'");
        let flags = "--size 10 --line 5 --seed s --games 3 --move-time 0 --log log --player random";
        launched.json(&format!("run {flags} {engine} --trace trace"));
        let referee = by_hand.start(&format!("serve {flags} --port 0"));
        by_hand.run(&format!("agent --connect {} {engine}", referee.seat(2).0)).exits(0);
        referee.finish().exits(0);
        assert_eq!(launched.games("log"), by_hand.games("log"), "{habits}");
        let told = |folder: &Folder| {
            let told = folder.read("engine.txt");
            told.lines().filter(|line| !line.contains("timeout_turn")).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(told(&launched), told(&by_hand), "{habits}");
        for line in [r#"< {"type":"turn""#, r#"> {"type":"hello""#, r#"> {"type":"move""#] {
            assert!(launched.read("trace").contains(&format!("seat 2 {line}")), "{line}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_gomocup_engine_fills_its_table_before_the_match_starts() {
    let engine = "--player 'gomocup:python3 engine.py table'";
    for is_launched in [true, false] {
        let (folder, launched) = (folder(), if is_launched { engine } else { "" });
        let flags = "--size 10 --line 5 --port 0 --no-log --player remote";
        let referee = folder.start(&format!("serve {flags} {launched}"));
        let mut opponent = referee.join(1);
        let _agent = (!is_launched)
            .then(|| folder.start(&format!("agent --connect {} {engine}", referee.seat(2).0)));
        opponent.until("start");
        assert!(folder.read("engine.txt").contains("the table is filled"));
    }
}

#[test]
fn a_gomocup_engine_is_told_its_limits_after_ok_less_the_margin() {
    for (option, limit) in [("", 44_980), ("margin=1.5", 58_500)] {
        let folder = folder();
        let engine = format!("--player 'gomocup:{option} python3 engine.py'");
        folder.json(&format!("{GOMOKU} --move-time 60 {engine} --player random"));
        let expected = format!(
            "START 10\r\nINFO max_memory 367001600\r\nINFO timeout_match 1000000000\r\n\
             INFO timeout_turn {limit}\r\nINFO game_type 1\r\nINFO rule 0\r\n"
        );
        let told = folder.read("engine.txt");
        assert!(told.starts_with(&expected), "{told}");
    }
}

#[test]
fn a_gomocup_engine_is_told_its_game_clock_and_its_last_message_is_the_comment() {
    let (launched, by_hand) = (folder(), folder());
    let engine = "--player 'gomocup:python3 engine.py'";
    let flags = "--size 10 --line 5 --time 600+100 --log-info --log log --player random";
    launched.json(&format!("run {flags} {engine}"));
    let referee = by_hand.start(&format!("serve {flags} --port 0"));
    by_hand.run(&format!("agent --connect {} {engine}", referee.seat(2).0)).exits(0);
    referee.finish().exits(0);
    for folder in [launched, by_hand] {
        let told = folder.read("engine.txt");
        assert!(
            told.contains("INFO timeout_match 600000\r\nINFO timeout_turn 449980\r\n"),
            "{told}"
        );
        let left = told.lines().filter_map(|line| line.strip_prefix("INFO time_left "));
        let game = &folder.games("log")[0];
        let own = game["turns"].as_array().unwrap().iter().filter(|turn| turn["seat"] == 2);
        assert_eq!(left.clone().count(), own.clone().count());
        let mut clock = 600_000.0;
        for (left, turn) in left.zip(own) {
            let after = clock - turn["ms"].as_f64().unwrap();
            assert!((after - 1.0..=clock).contains(&left.parse::<f64>().unwrap()), "{left}");
            assert_eq!(turn["info"], serde_json::json!({"comment": "1,1"}));
            clock = after + 100_000.0;
        }
    }
}

#[test]
fn an_engine_that_needs_a_file_beside_it_is_advised_a_dir_that_works() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("my bot")).unwrap();
    folder.write("my bot/engine.py", include_str!("../programs/gomocup_engine.py"));
    folder.write("my bot/book.txt", "");
    let given = r#""gomocup:python3 'my bot/engine.py' book""#;
    let advised = r#""gomocup:dir='my bot' python3 engine.py book""#;
    let run = "run --size 10 --line 5 --player random --player";
    folder.run(&format!("{run} {given} --no-log")).exits(1).says("no book.txt").says(advised);
    folder.json(&format!("{run} {advised} --log log"));
    assert_plays_the_first_empty_cell(&folder, 2, 10, 1);
    assert!(folder.read("log").contains(advised));
}

#[test]
fn a_gomocup_engine_is_given_an_opening_as_a_board() {
    let folder = folder();
    let players = "--player 'gomocup:python3 engine.py' --player random";
    folder.json(&format!("{GOMOKU} --games 2 --openings 3 {players}"));
    assert_plays_the_first_empty_cell(&folder, 1, 10, 2);
    assert_eq!(folder.read("engine.txt").matches("BOARD").count(), 2);
}

#[test]
fn a_gomocup_engines_failures_are_told_apart() {
    for (habit, clock, reason, detail) in [
        ("illegal", 0, "illegal", "[99,-1]"),
        ("nonsense", 4, "illegal", "H8"),
        ("crash", 0, "disconnect", "status 3"),
        ("silent", 1, "timeout", "no answer"),
    ] {
        let folder = folder();
        let engine = format!("--player 'gomocup:python3 engine.py {habit}'");
        folder.json(&format!("{GOMOKU} --move-time {clock} {engine} --player random"));
        let forfeit = forfeit(&folder);
        assert!(forfeit.contains(reason) && forfeit.contains(detail), "{habit}: {forfeit}");
    }
}

#[test]
fn a_gomocup_engines_start_is_not_charged_and_its_refusal_stops_the_run() {
    let folder = folder();
    folder.json(&format!(
        "{GOMOKU} --move-time 2.5 --player 'gomocup:python3 engine.py slow' --player random"
    ));
    assert_plays_the_first_empty_cell(&folder, 1, 10, 1);
    let small = "run --no-log --size 6 --player 'gomocup:python3 engine.py'";
    folder.run(small).exits(2).says("--line 5");
    let refused = folder.run(&format!("{small} --line 5")).exits(1);
    assert_eq!(refused.says("refused a 6×6 board (ERROR too small)").stdout, "");
}

#[test]
#[ignore = "needs root, iproute2 and swipl"]
fn classic_prolog_clients_play_second_and_share_their_port() {
    let folder = folder();
    let players = "--player random --player 'prolog:swipl classic.pl'";
    let refused = folder.run(&format!("run --games 2 {players}")).exits(2);
    refused.says("--first 2 if it opens, or --first 1 if it answers");
    // In a network of its own, since here another test may be given the clients' fixed port.
    let script = format!(
        r#"ip link set lo up; hostname localhost
        exec "$0" run --games 8 --concurrency 2 --first 1 --log log {players}"#
    );
    let mut isolated = Command::new("unshare");
    folder
        .spawn(isolated.args(["--net", "--uts", "sh", "-ec", &script, REFEREE]))
        .finish()
        .exits(0);
    assert_plays_the_first_empty_cell(&folder, 2, 3, 8);
}

#[test]
#[ignore = "needs swipl"]
fn a_prolog_clients_start_is_not_charged_in_any_game() {
    // With no clock the bridge starts each client; with one, the referee does.
    for (habit, clock) in [("slow", 2.5), ("", 0.0)] {
        let folder = folder();
        let client = format!("--player 'prolog:port=0 swipl classic.pl {{port}} {habit}'");
        folder.json(&format!("run --games 2 --first 2 --move-time {clock} --log log {client}"));
        assert_plays_the_first_empty_cell(&folder, 1, 3, 2);
    }
}

#[test]
#[ignore = "needs swipl"]
fn a_prolog_clients_illegal_move_loses() {
    let folder = folder();
    folder
        .json("run --first 2 --log log --player 'prolog:port=0 swipl classic.pl {port} stubborn'");
    let forfeit = forfeit(&folder);
    assert!(forfeit.contains("illegal") && forfeit.contains("[8,8] is off the board"), "{forfeit}");
}

const OPENER: &str = "--player 'prolog:port=0 swipl classic.pl {port} opens'";
const ANSWERER: &str = "--player 'prolog:port=0 swipl classic.pl {port}'";

#[test]
#[ignore = "needs swipl"]
fn two_prolog_clients_play_when_the_first_opens() {
    // With no clock the bridge starts each client; with one, the referee does.
    for (flags, games) in [("", 1), ("--first 1", 2), ("--first 1 --move-time 0", 2)] {
        let folder = folder();
        folder.json(&format!("run --games {games} {flags} --log log {OPENER} {ANSWERER}"));
        assert_plays_the_first_empty_cell(&folder, 1, 3, games);
        assert_plays_the_first_empty_cell(&folder, 2, 3, games);
        assert!(folder.games("log").iter().all(|game| game["reason"] == "line"));
    }
}

#[test]
#[ignore = "needs swipl"]
fn a_prolog_client_that_only_answers_is_not_left_to_time_out_unexplained() {
    let ran = folder().run(&format!("run --no-log --move-time 2 {ANSWERER}"));
    ran.says("if it only answers, give the referee --first 2");
}

#[test]
#[ignore = "needs swipl"]
fn check_passes_a_prolog_client_that_answers_and_one_that_opens() {
    for rest in ["'", " opens' --opens"] {
        let ran = folder().run(&format!("check 'prolog:port=0 swipl classic.pl {{port}}{rest}"));
        ran.exits(0).prints("pass  seat 2");
    }
}
