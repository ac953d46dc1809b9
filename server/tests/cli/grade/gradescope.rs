//! `results.json` is always there, and is true.

use std::process::Command;

use serde_json::{Value, json};

use super::{EASY, GRADE, class, starter_that};
use crate::bots::STDIO_BOT;
use crate::support::{Folder, REFEREE, eventually, root};

const TOUGH: &str = "[[opponent]]\nplayer = 'alphabeta'\ngames = 2\nneed = 1\nmarks = 5";

fn results(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read("out/results.json")).unwrap_or_default()
}

fn graded(folder: &Folder, status: i32) -> Value {
    folder.run(&format!("{GRADE} --gradescope --seed s")).exits(status);
    results(folder)
}

#[track_caller]
fn assert_says(results: &Value, words: &str) {
    assert!(results["output"].as_str().unwrap().contains(words), "{results}");
}

#[test]
fn it_has_the_marks_and_the_reasons_of_one_submission() {
    let folder = class(&format!("{EASY}\n{TOUGH}"), &[]);
    folder.write("class/bot.py", STDIO_BOT);
    folder.write("class/bot.toml", "protocol = 'stdio'");
    let good = graded(&folder, 0);
    let test =
        |at: usize| ["name", "score", "max_score", "status"].map(|key| &good["tests"][at][key]);
    assert_eq!(good["score"], 10.0);
    assert_eq!(good["output"], "What was run: bot.py");
    assert_eq!(json!(test(0)), json!(["Against random", 10.0, 10.0, "passed"]));
    assert_eq!(json!(test(1)), json!(["Against alphabeta", 0.0, 5.0, "failed"]));
    assert!(good["tests"][1]["output"].as_str().unwrap().contains("turns a draw into a loss"));
}

#[test]
fn it_has_the_cause_of_any_failure_and_never_an_earlier_runs_marks() {
    let folder = class(EASY, &["player.py"]);
    for (file, text, status, cause) in [
        ("task.toml", EASY.replace("need = 0", "need = 7"), 2, "an opponent is wrong: need is 7"),
        ("task.toml", "not TOML".into(), 2, "not valid TOML"),
        ("task.toml", EASY.replace("'random'", "'bot:gone.py'"), 2, "gone.py"),
        ("class/bot.toml", "run = 3".into(), 1, "bot.toml is wrong"),
    ] {
        folder.write("task.toml", EASY);
        assert_eq!(graded(&folder, 0)["score"], 10.0);
        folder.write(file, text);
        let failed = graded(&folder, status);
        assert_eq!(failed["score"].as_f64(), Some(0.0));
        assert_says(&failed, cause);
        assert_says(&failed, "Not graded yet");
    }
    folder.run(&format!("{GRADE} --gradescope --no-such-flag")).exits(2);
    assert_says(&results(&folder), "--no-such-flag");
}

#[test]
fn it_holds_the_marks_so_far_when_the_container_is_killed() {
    let endless = "[[opponent]]\nplayer = 'alphabeta'\ngames = 1000000\nneed = 1\nmarks = 5";
    let folder = class(&format!("{EASY}\n{endless}"), &["player.py"]);
    let referee = folder.start(&format!("{GRADE} --gradescope"));
    eventually("the first marks", || (results(&folder)["score"] == 10.0).then_some(()));
    drop(referee);
    assert_eq!(results(&folder)["score"], 10.0);
    assert_eq!(results(&folder)["tests"].as_array().unwrap().len(), 1);
    assert_says(&results(&folder), "your marks so far");
}

#[test]
fn a_submission_is_late_by_its_students_own_due_date() {
    let folder = class(&format!("late = 0.5\n{EASY}"), &["player.py"]);
    let due = |day: u8| json!({ "assignment": { "due_date": format!("2026-03-0{day}T23:00:00.000000-07:00") } });
    for (users, score) in [(json!([{}]), 5.0), (json!([due(3)]), 10.0)] {
        let mut metadata = due(1);
        (metadata["created_at"], metadata["users"]) = ("2026-03-02T08:00:00.5-07:00".into(), users);
        folder.write("submission_metadata.json", metadata.to_string());
        assert_eq!(graded(&folder, 0)["score"], score);
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Linux 6.7"]
fn the_example_autograder_grades_in_the_sandbox() {
    let (folder, example) = (Folder::new(), root().join("examples/gradescope"));
    folder.write("source/assignment.toml", std::fs::read(example.join("assignment.toml")).unwrap());
    let reads = format!("open({:?})", folder.path("source/assignment.toml"));
    folder.write("submission/player.py", starter_that(&reads));
    std::fs::create_dir_all(folder.path("referee/bin")).unwrap();
    std::os::unix::fs::symlink(REFEREE, folder.path("referee/bin/referee")).unwrap();
    let mut script = Command::new(example.join("run_autograder"));
    let ran = folder.spawn(script.env("AUTOGRADER", folder.path(""))).finish().exits(0);
    assert!(!ran.stdout.contains("no sandbox"), "{}", ran.stdout);
    let results = serde_json::from_str(&folder.read("results/results.json")).unwrap();
    assert_says(&results, "source/assignment.toml'");
}
