//! A hosted game's log: read with no Python, and checked by the rules that are named.

use std::process::Command;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{RANDOM, folder_with_games};
use crate::support::{Folder, REFEREE, Ran, root};

fn run_with_no_python(folder: &Folder, command: &str) -> Ran {
    folder.spawn(Command::new(REFEREE).args(command.split(' ')).env("PATH", "")).finish()
}

/// The header of `log` and its first game after an `edit`, with a digest that fits.
fn forge(log: &[Value], edit: impl Fn(&mut Value)) -> String {
    let mut game = log[1].clone();
    game.as_object_mut().unwrap().remove("digest");
    edit(&mut game);
    let text = game.to_string();
    let text = text.strip_suffix('}').unwrap();
    let commitment = games::Seed::new(log[0]["seed"].as_str().unwrap()).commitment();
    let digest = format!("{:x}", Sha256::digest(commitment + text));
    format!("{}\n{text},\"digest\":\"{digest:.16}\"}}\n", log[0])
}

#[test]
fn every_example_is_replayed_with_no_python_as_it_was_shown_live() {
    let folder = folder_with_games();
    for name in ["hex", "ataxx", "kalah", "pig"] {
        let command =
            format!("run {name}.py {RANDOM} --games 2 --max-moves 150 --log {name}.jsonl");
        let live = folder.run(&command).exits(0);
        let replayed = run_with_no_python(&folder, &format!("replay {name}.jsonl")).exits(0);
        assert_eq!(replayed.stdout, live.stdout);
        run_with_no_python(&folder, &format!("verify {name}.jsonl"))
            .exits(0)
            .prints("no rules were run");
        folder.run(&format!("verify {name}.jsonl --rules {name}.py")).exits(0).prints("every move");
    }
    let rows = run_with_no_python(&folder, "export kalah.jsonl --format csv").exits(0).stdout;
    assert!(rows.lines().nth(1).unwrap().contains("4 4 4 4 4 4"), "{rows}");
    run_with_no_python(&folder, "run hex.py").exits(2).says("install Python");
}

#[test]
fn a_thousand_moves_on_a_large_board_take_a_few_bytes_each() {
    let folder = folder_with_games();
    folder.json(&format!("run race.py --param wide=true --param goal=9999 {RANDOM} --log m.jsonl"));
    assert_eq!(folder.games("m.jsonl")[0]["turns"].as_array().unwrap().len(), 1000);
    assert!(folder.read("m.jsonl").len() < 1000 * 80);
    let rows = folder.run("export m.jsonl --format csv").exits(0).stdout;
    assert_eq!(rows.lines().last().unwrap().matches('X').count(), 999);
}

#[test]
fn only_the_rules_that_were_played_are_taken_and_they_catch_a_forgery() {
    let folder = folder_with_games();
    folder.write("game.py", "from loaded_die import LoadedDie\ngame = LoadedDie()\n");
    folder.json(&format!("run game.py {RANDOM} --seed forge --log m.jsonl"));
    let log = folder.log("m.jsonl");
    folder.write("same.jsonl", forge(&log, |_| {}));
    folder.run("verify same.jsonl --rules game.py").exits(0);
    type Edit = fn(&mut Value);
    let edits: [(Edit, &str); 3] = [
        (
            |game| game["rolls"] = json!([if game["rolls"][0] == "low" { "high" } else { "low" }]),
            "\"rolls\"",
        ),
        (|game| game["winner"] = json!(if game["winner"] == 1 { 2 } else { 1 }), "\"winner\""),
        (|game| game["turns"][0]["move"] = json!("cheat"), "is not one of the legal moves"),
    ];
    for (edit, words) in edits {
        folder.write("forged.jsonl", forge(&log, edit));
        folder.run("verify forged.jsonl --rules game.py").exits(1).says("game 1").says(words);
    }

    folder.write("loaded_die.py", folder.read("loaded_die.py") + "# An edit.\n");
    for command in ["verify m.jsonl", "replay m.jsonl"] {
        folder.run(&format!("{command} --rules game.py")).exits(1).says("its hash differs");
    }
    folder.run("review m.jsonl --rules game.py").exits(2).says("its hash differs");
    folder.json("run ttt1 --log ours.jsonl");
    folder.run("verify ours.jsonl --rules game.py").exits(1).says("leave out --rules");
}

#[test]
fn a_log_never_has_the_rules_file_that_it_names_run() {
    let folder = folder_with_games();
    folder.json(&format!("run race.py {RANDOM} --games 2 --log m.jsonl"));
    let lines: Vec<String> = folder.read("m.jsonl").lines().map(String::from).collect();
    folder.write("m.jsonl", lines[..2].join("\n") + "\n");
    folder.write("race.py", "open('ran', 'w')");
    for command in ["verify", "replay", "review", "resume --yes", "export --format csv"] {
        folder.run(&format!("{command} m.jsonl"));
    }
    assert!(!folder.path("ran").exists());
}

#[test]
fn review_names_the_move_that_lost() {
    let folder = folder_with_games();
    // Whoever leaves a multiple of 3 to go wins, so 1 keeps the win here and 2 throws it away.
    let command = "run race.py --param goal=7 --player human --player human --log m.jsonl";
    folder.run_with_input(command, "2\n2\n1\n2\n").exits(0);
    let review = folder.json("review m.jsonl --rules race.py");
    let mistake = json!({"ply": 0, "seat": 1, "move": 2, "better": 1, "before": "win",
        "after": "loss", "proven": true, "decisive": true});
    assert_eq!(review["games"][0]["mistakes"], json!([mistake]));
}

#[test]
fn the_samples_of_version_2_open_whole() {
    let folder = Folder::new();
    let samples = root().join("server/tests/samples");
    for (name, rules, games) in [("line", "", 2), ("dice", "--rules log-v2-dice.py", 2)] {
        let log = samples.join(format!("log-v2-{name}.jsonl"));
        let rules = rules.replace("log-", &format!("{}/log-", samples.display()));
        folder.run(&format!("verify {} {rules}", log.display())).exits(0);
        assert_eq!(folder.json(&format!("replay {}", log.display()))["games"], games);
    }
}
