//! The starters, the players in the manual and the OpenSpiel example, each in real matches.

use std::process::Command;

use games::core::GAMES;
use serde_json::Value;

use crate::support::{Folder, openspiel_python, root};

#[track_caller]
fn assert_no_forfeit(summary: &Value) {
    assert_eq!(summary["games"], summary["planned"].as_u64().unwrap(), "{summary}");
    let players = summary["players"].as_array().unwrap();
    assert!(players.len() >= 2 && players.iter().all(|p| p["forfeits"] == 0), "{summary}");
}

/// Launched by the referee: every game, and every rule at once.
fn plays_every_game(folder: &Folder, player: &str) {
    let everything = "--size 5 --line 4 --seats 3 --block best --betting --games 3 --seat-keys";
    let of_each =
        GAMES.iter().map(|game| format!("{} --games 2 --openings 2", game.presets[0].name));
    for rules in of_each.chain(["--games 2", "nim", everything].map(String::from)) {
        let players = format!("--player random --player '{player}'");
        assert_no_forfeit(&folder.json(&format!("run {rules} {players} --no-log --move-time 0")));
    }
}

/// Started by hand: it waits with `--again`, and stays from one match to the next.
fn joins_by_its_arguments(folder: &Folder, command: &str) {
    let start = |address: &str, more: &str| {
        let words =
            shlex::split(&format!("{command} {} {more}", address.replace(':', " "))).unwrap();
        folder.spawn(Command::new(&words[0]).args(&words[1..]))
    };
    let serve = "serve --player remote --player random --no-log --json --move-time 0 --port";
    let keyed = folder.start(&format!("{serve} 0 --seat-keys"));
    let (address, key) = keyed.seat(1);
    start(&address, "wrong --again").finish().exits(1).says("not this seat's key");
    let _player = start(&address, &format!("{} --again", key.unwrap()));
    assert_no_forfeit(&keyed.finish().exits(0).json());
    let port = address.rsplit(':').next().unwrap();
    assert_no_forfeit(&folder.run(&format!("{serve} {port}")).exits(0).json());
}

fn works(folder: &Folder, command: &str) {
    plays_every_game(folder, &format!("cmd:{command}"));
    joins_by_its_arguments(folder, command);
    let check = format!("check 'cmd:{command}' --move-time 60 --join-time 100");
    folder.run(&check).exits(0).prints("12 passed");
}

fn starter(language: &str, file: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("starter {language} --out {file}")).exits(0);
    folder
}

#[test]
fn python() {
    works(&starter("python", "player.py"), "python3 player.py");
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    works(&starter("java", "Player.java"), "java Player.java");
}

#[test]
#[ignore = "needs node"]
fn javascript() {
    works(&starter("JS", "player.mjs"), "node player.mjs");
}

#[test]
#[ignore = "needs swipl"]
fn prolog_which_never_loses_on_3x3() {
    let folder = starter("prolog", "player.pl");
    works(&folder, "swipl player.pl");
    let summary =
        folder.json("run --games 6 --no-log --move-time 0 --player 'cmd:swipl player.pl'");
    assert_eq!(summary["draws"], 6);
}

#[test]
#[ignore = "needs a cargo build of its own"]
fn rust_built_as_its_first_lines_say() {
    let folder = Folder::new();
    let target = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust-starter");
    let cargo = |words: &[&str]| {
        let mut command = Command::new(env!("CARGO"));
        command.args(words).arg("--offline").env("CARGO_TARGET_DIR", &target);
        let built = command.current_dir(folder.path("")).output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    };
    cargo(&["init", "--name", "my-bot"]);
    folder.write("src/main.rs", folder.run("starter rust").exits(0).stdout);
    cargo(&["add", "--path", root().join("protocol").to_str().unwrap()]);
    cargo(&["build"]);
    works(&folder, &format!("{:?}", target.join("debug/my-bot")));
}

#[test]
#[ignore = "needs open_spiel, which .ci/players installs"]
fn openspiel_mcts_plays_every_game_and_beats_random() {
    let folder = Folder::new();
    let python = openspiel_python();
    let player = format!("cmd:{python:?} {:?}", root().join("examples/openspiel_mcts.py"));
    plays_every_game(&folder, &format!("{player} --seconds 0.02"));
    let players = format!("--player '{player}' --player random");
    let summary = folder.json(&format!("run --games 20 --seed s --no-log {players}"));
    assert!(summary["players"][0]["wins"].as_u64() >= Some(15), "{summary}");
}

#[test]
fn the_players_in_the_manual_are_short_and_play() {
    let page = std::fs::read_to_string(root().join("docs/writing-a-player.md")).unwrap();
    let programs: Vec<_> = page.split("```").filter_map(|b| b.strip_prefix("python")).collect();
    assert_eq!(programs.len(), 2);
    for (program, kind) in programs.into_iter().zip(["cmd", "stdio"]) {
        assert!(program.trim().lines().count() <= 15);
        let folder = Folder::new();
        folder.write("bot.py", program);
        plays_every_game(&folder, &format!("{kind}:python3 bot.py"));
    }
}

#[test]
fn a_starter_is_the_example_and_never_overwrites() {
    let folder = starter("Python", "mine.py");
    let example = std::fs::read_to_string(root().join("examples/player.py")).unwrap();
    assert_eq!(folder.read("mine.py"), example);
    folder.run("starter java --out mine.py").exits(1).says("mine.py already exists");
    assert_eq!(folder.read("mine.py"), example);
    folder.run("starter java --out no/such.java").exits(1).says("cannot write no/such.java");
    folder.run("starter pyton").exits(2).says("did you mean python?");
}
