//! A launched player is known by its files, and plays from a snapshot of them.

use std::process::Command;

use serde_json::Value;

use super::folders::copy_of_sample;
use super::{logs, record};
use crate::bots::example;
use crate::support::{Folder, REFEREE, eventually};

/// The Python starter, which first imports `helper`.
fn with_helper() -> String {
    example("player.py").replacen("import json", "import helper\nimport json", 1)
}

fn forfeits(report: &Value, name: &str) -> u64 {
    record(report, name)[3]
}

#[test]
fn after_an_edit_of_any_of_its_files_the_same_command_plays_it_again() {
    for (player, sandbox) in [
        ("me=bot/player.py", ""),
        ("me=bot", "--no-sandbox"),
        ("'me=cmd:python3 bot/player.py'", "--no-sandbox"),
        ("'me=cmd:dir=bot python3 player.py'", ""),
    ] {
        let folder = Folder::new();
        folder.write("bot/player.py", with_helper());
        folder.write("bot/helper.py", "");
        let cup = format!(
            "tournament --player {player} --player a=random --player b=random {sandbox} --json"
        );
        assert_eq!(forfeits(&folder.run(&cup).exits(0).json(), "me"), 0);
        folder.run(&cup).exits(0).says("nothing was played");

        folder.write("bot/helper.py", "raise SystemExit(1)");
        let ran = folder.run(&cup).exits(0).says("helper.py), so its games are played again");
        assert_eq!(
            record(&ran.says("moved 2 logs").says("after 2 games").json(), "me"),
            [0, 0, 4, 4]
        );

        folder.write("bot/helper.py", "");
        assert_eq!(forfeits(&folder.run(&cup).exits(0).says("nothing was played").json(), "me"), 0);
    }
}

#[test]
fn a_passed_test_does_not_outlive_its_program() {
    let folder = Folder::new();
    folder.write("player.py", example("player.py"));
    let test = "tournament connect4 --sprt=-900,-800 --seed s --player player.py --player random";
    assert_eq!(folder.json(test)["sprt"]["verdict"], "H1");
    folder.write("player.py", "raise SystemExit(1)");
    let after = folder.json(&format!("{test} --concurrency 4"));
    assert!(after["sprt"]["verdict"] != "H1" && record(&after, "player")[0] == 0, "{after}");
}

#[test]
fn an_edit_in_mid_run_changes_no_game() {
    let folder = Folder::new();
    folder.write("player.py", with_helper());
    folder.write("helper.py", "");
    let cup = "tournament --player 'cmd:python3 player.py' --player random --games 8 --batch 2";
    let running = folder.start(&format!("{cup} --concurrency 1 --pause 0.03 --out cup --json"));
    eventually("a log", || logs(&folder, "cup").pop());
    folder.write("helper.py", "raise SystemExit(1)");
    assert_eq!(forfeits(&running.finish().exits(0).json(), "player"), 0);
}

#[test]
fn our_output_and_the_other_players_are_none_of_its_files() {
    let folder = Folder::new();
    for name in ["ann.py", "bo.py", "cy.py", "di/player.py"] {
        folder.write(name, example("player.py"));
    }
    let cup = |more: &str| {
        let ran =
            folder.run(&format!("tournament --player ann.py --player random {more} --out cup"));
        let said = ran.exits(0).stderr;
        assert!(!said.contains("ann has changed"), "{more}: {said}");
        said
    };
    cup("--player bo.py --player di");
    folder.run("run --games 2").exits(0);
    folder.run("tournament --player random --player random --out other").exits(0);
    folder.write("di/notes.txt", "new");
    folder.write("bo.py", example("player.py") + "# better");
    assert!(cup("--player bo.py --player di").contains("bo has changed (bo.py)"));
    cup("--player cy.py");
    assert!(cup("").contains("nothing was played"));
}

#[test]
fn a_player_that_imports_another_has_it_too() {
    let folder = Folder::new();
    folder.write("old.py", example("player.py"));
    folder.write("new.py", "import old\nold.main()");
    assert_eq!(forfeits(&folder.json("tournament --player new.py --player old.py"), "new"), 0);
}

#[test]
fn a_folder_that_is_not_one_bot_s_is_refused() {
    let folder = Folder::new();
    folder.write("alone.py", example("player.py"));
    folder.write("player.py", with_helper());
    folder.write("helper.py", "");
    let at_home = |player: &str| {
        let mut referee = Command::new(REFEREE);
        referee.args(["tournament", "--player=random", "--player", player]);
        folder.spawn(referee.env("HOME", folder.path(""))).finish()
    };
    for player in ["cmd:python3 player.py", "cmd:dir=. python3 alone.py", "player.py", "bot:."] {
        at_home(player).exits(2).says("is a home folder").says("dir=");
    }
    at_home("alone.py").exits(0);
}

#[test]
fn a_bot_plays_again_once_the_package_that_it_lacked_is_installed() {
    let folder = Folder::new();
    folder.write("bot/player.py", with_helper());
    let cup = || {
        let mut referee = Command::new(REFEREE);
        referee.args("tournament --player bot --player random --json --no-sandbox".split(' '));
        folder.spawn(referee.env("PYTHONPATH", folder.path("packages"))).finish().exits(0)
    };
    assert_eq!(forfeits(&cup().json(), "bot"), 2);
    folder.write("packages/helper.py", "");
    assert_eq!(forfeits(&cup().says("playing 1 batch again").json(), "bot"), 0);
    cup().says("nothing was played");
}

#[test]
fn a_stored_folder_keeps_its_games_until_its_program_changes() {
    for (sample, is_confined) in [("tournament-v2-program", false), ("tournament-v3", true)] {
        let folder = copy_of_sample(sample);
        folder.write("bot/first.py", folder.read("old/first.py"));
        let stored: Value = serde_json::from_str(&folder.read("old/standings.json")).unwrap();
        let cup = "tournament connect4 --player 'cmd:python3 bot/first.py' --player random --out old --json";
        for _ in 0..2 {
            let ran = folder.run(cup).exits(0).says("nothing was played");
            assert_eq!(ran.stderr.contains("began with no sandbox"), !is_confined);
            assert_eq!(ran.json()["digest"], stored["digest"]);
        }
        folder.write("bot/first.py", folder.read("old/first.py") + "# changed");
        folder.run(cup).exits(0).says("first has changed").says("moved 1 log");
        let game = &folder.games(&logs(&folder, "old")[0])[0];
        assert_eq!(game["opening"].is_number(), is_confined);
    }
}
