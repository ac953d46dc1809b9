//! Whole matches between built-in players.

use std::collections::HashSet;
use std::process::Command;

use serde_json::json;

use crate::support::{Folder, REFEREE};

#[test]
fn run_alone_shows_a_game_and_writes_a_log() {
    let folder = Folder::new();
    let ran = folder.run("run").exits(0).prints("Game 1: a draw").prints("Draws: 1 (100.0%)");
    assert!(!ran.stdout.contains('\x1b') && ran.stderr.is_empty(), "{ran:?}");
    let log = ran.stdout.lines().find_map(|line| line.strip_prefix("Log: ")).unwrap();
    assert!(log.starts_with("logs"));
    assert_eq!(folder.games(log)[0]["reason"], json!("full"));
}

#[test]
fn best_play_on_3x3_is_a_thousand_different_draws() {
    let folder = Folder::new();
    let summary = folder.json("run TTT2 --games 1000 --seed s --log m.jsonl");
    assert_eq!((&summary["draws"], &summary["draw_percent"]), (&json!(1000), &json!(100.0)));
    let games: HashSet<_> =
        folder.games("m.jsonl").iter().map(|g| g["turns"].to_string()).collect();
    assert!(games.len() > 500, "only {} different games", games.len());
}

#[test]
fn alphabeta_never_loses_to_random_on_3x3() {
    let summary = Folder::new().json("run --player alphabeta --player random --games 500");
    assert_eq!(summary["players"][0]["losses"], 0);
    assert!(summary["players"][0]["wins"].as_u64() > Some(350));
}

#[test]
fn with_three_in_a_line_the_opener_wins_on_its_third_move() {
    for size in 4..=6 {
        let summary = Folder::new().json(&format!("run tttNxN --size {size} --games 20"));
        assert_eq!((&summary["first_mover_wins"], &summary["moves"]), (&json!(20), &json!(100)));
        assert_eq!(summary["players"][0]["win_percent"], 50.0);
    }
}

#[test]
fn one_seed_gives_the_same_games_on_any_number_of_tables() {
    let folder = Folder::new();
    for (preset, count) in [("ttt4", 60), ("ttt7", 12)] {
        let play = |name: &str, flags: &str| {
            let log = format!("{preset}-{name}.jsonl");
            folder.json(&format!("run {preset} --games {count} --log {log} {flags}"));
            folder.games(&log)
        };
        let games = play("one", "--seed a");
        assert_eq!(games.len(), count);
        assert_eq!(games, play("three", "--seed a --concurrency 3"));
        assert_ne!(games, play("other", "--seed b"));
    }
}

#[test]
fn several_tables_show_their_games_in_order() {
    let run = |flags: &str| {
        let ran = Folder::new().run(&format!("run ttt3 --games 2 --seed s --no-log {flags}"));
        ran.exits(0).prints("Game 2: ").stdout.split("Seat  Player").next().unwrap().to_owned()
    };
    assert_eq!(run("--concurrency 2"), run(""));
}

#[test]
fn the_options_combine() {
    let folder = Folder::new();
    let flags = "--seats 5 --size 8 --line 4 --block best --betting --games 2 --move-time 2";
    let summary = folder.json(&format!("run {flags} --log m.jsonl"));
    let players = summary["players"].as_array().unwrap();
    assert_eq!(players.iter().map(|p| p["tokens"].as_i64().unwrap()).sum::<i64>(), 5 * 640);
    folder.run("verify m.jsonl").exits(0);
}

#[test]
fn going_broke_is_a_normal_end_that_says_so() {
    let folder = Folder::new();
    let players = "--player alphabeta --player random --first 1";
    let summary =
        folder.json(&format!("run ttt4x4 {players} --games 1000 --tokens 30 --log m.jsonl"));
    let stopped = "stopped after 2 of 1,000 games: seat 2 is broke; \
                   `--when-broke credit` plays them all";
    assert_eq!(summary["stopped"], stopped);
    assert!(summary["seed"].is_string());
    assert_eq!(folder.json("resume m.jsonl"), summary);
}

#[test]
fn alphabeta_wins_tokens_from_random_in_games_that_it_does_not_open() {
    let flags = "--player alphabeta --player random --first 2 --when-broke credit --seed s";
    let summary = Folder::new().json(&format!("run ttt5 {flags}"));
    assert!(summary["players"][0]["tokens"].as_i64() > Some(160), "{summary}");
}

#[test]
fn a_pause_is_not_charged_to_a_clock() {
    let folder = Folder::new();
    let referee = folder.start("serve --player random --port 0 --pause 0.05 --move-time 100");
    let messages = referee.join(2).play_on();
    let turns: Vec<_> = messages.iter().filter(|message| message["type"] == "turn").collect();
    assert!(turns.len() > 1 && turns.iter().all(|turn| turn["time_ms"] == 100_000), "{turns:?}");
    let summary = &messages.last().unwrap()["summary"];
    assert!(summary["seconds"].as_f64().unwrap() >= 0.05 * summary["moves"].as_f64().unwrap());
}

#[test]
fn a_closed_stdout_ends_the_run_quietly() {
    let folder = Folder::new();
    for words in ["run --games 1000000 --pause 0.001 --log m.jsonl", "replay m.jsonl", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(REFEREE);
        command.args(words.split(' ')).current_dir(folder.path("")).stdout(writer);
        let ended = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.success() && !stderr.contains("panicked"), "{words}: {stderr}");
    }
}

#[test]
fn colour_is_for_terminals_and_no_color_holds() {
    let folder = Folder::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = Command::new(REFEREE);
        command.args(["run", "--no-log"]).env_remove("NO_COLOR");
        command.envs(variables.iter().map(|name| (name, "1")));
        folder.spawn(&mut command).finish().exits(0).prints("a draw").stdout.contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}
