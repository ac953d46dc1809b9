//! The games of a grading: alike for all, secret, and played once.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{EASY, GRADE, class, columns, grade, logs, problem, rows};
use crate::bots::example;
use crate::support::{Folder, REFEREE, eventually};

/// The games of each of the logs whose name has this `word`.
fn games_of(folder: &Folder, word: &str) -> Vec<Vec<Value>> {
    logs(folder).iter().filter(|log| log.contains(word)).map(|log| folder.games(log)).collect()
}

#[test]
fn every_student_meets_the_same_openings_coins_and_seats() {
    for rules in ["size = 4", "size = 5\nseats = 3"] {
        let assignment = format!("{rules}\nseed = 's'\nopenings = 2\nblock = 'best'\n{EASY}");
        let folder = class(&assignment.replace("games = 4", "games = 24"), &["aaa.py"]);
        grade(&folder);
        folder.write("class/zzz.py", example("player.py") + "# another");
        grade(&folder).says("random: 24 games to play");
        // The starter draws from the seed of each game, so like conditions give like games.
        let (first, later) = (games_of(&folder, "-aaa."), games_of(&folder, "-zzz."));
        assert!(first.len() > 1 && first[0] != first[1] && first == later, "{rules}");
    }
}

#[test]
fn the_seed_is_new_for_each_folder_and_no_bot_is_told_it() {
    let folder = class(EASY, &[]);
    let heard = format!("open({:?}, 'a').write(line); message =", folder.path("heard"));
    folder.write("class/spy.py", example("player.py").replace("message =", &heard));
    grade(&folder);
    let (heard, header) = (folder.read("heard"), folder.log(&logs(&folder)[0]).remove(0));
    let bye: Value = serde_json::from_str(heard.lines().last().unwrap()).unwrap();
    assert!(bye["type"] == "bye" && bye["seed"].is_null() && bye["summary"]["seed"].is_null());
    assert!(header["seed"].as_str().unwrap().split('+').all(|half| !heard.contains(half)));
    folder.run(&GRADE.replace("--out out", "--out other")).exits(0);
    assert_ne!(folder.read("out/grading.json"), folder.read("other/grading.json"));
}

#[test]
fn a_second_run_plays_only_what_is_new_or_changed() {
    let folder = class(EASY, &["kept.py", "changed.py", "gone.py"]);
    grade(&folder).says("random: 12 games to play");
    let kept = logs(&folder).into_iter().find(|log| log.contains("kept")).unwrap();
    let before = folder.read(&kept);
    grade(&folder).says("random: 0 games to play");

    folder.write("class/changed.py", "1 / 0");
    folder.write("class/new.py", example("player.py"));
    fs::remove_file(folder.path("class/gone.py")).unwrap();
    grade(&folder).says("random: 8 games to play");
    assert_eq!(columns(&folder, &["name"]), ["changed", "kept", "new"]);
    assert_eq!(columns(&folder, &["random"])[0], "0");
    assert_eq!(folder.names("out/feedback"), ["changed.html", "kept.html", "new.html"]);
    assert_eq!(folder.read(&kept), before);

    folder.write("task.toml", EASY.replace("marks = 10", "marks = 7"));
    grade(&folder).says("random: 0 games to play");
    assert_eq!(columns(&folder, &["marks"])[1], "7");
    // Nobody is marked under other conditions than the rest.
    folder.run(&format!("{GRADE} --retries 0")).exits(0).says("random: 12 games to play");
}

#[test]
fn a_game_is_reviewed_once() {
    let folder = class(&format!("seed = 's'\n{}", EASY.replace("random", "alphabeta")), &["a.py"]);
    grade(&folder);
    let kept = format!("out/reviews/{}", folder.names("out/reviews")[0]);
    let review = folder.read(&kept);
    folder.write(&kept, review.replace(r#""lost_by":null"#, r#""lost_by":4242"#));
    folder.write("task.toml", folder.read("task.toml").replace("marks = 10", "marks = 7"));
    grade(&folder);
    assert!(folder.read("out/feedback/a.html").contains(r#""lost_by":4242"#));
    folder.write(&kept, &review[..20]);
    grade(&folder);
    assert_eq!(folder.read(&kept), review);
}

#[test]
fn shards_and_a_killed_run_give_the_grades_of_one_run() {
    let task = EASY.replace("games = 4", "games = 30").replace("need = 0", "need = 0.4");
    let assignment = format!("seed = 's'\n{task}");
    let [whole, sharded, killed] = [(); 3].map(|()| class(&assignment, &["a.py", "b.py"]));
    grade(&whole);
    for shard in ["2/2", "1/2"] {
        sharded.run(&format!("{GRADE} --shard {shard}")).exits(0).says("30 games to play");
        assert!(!sharded.path("out/grades.csv").exists());
    }
    grade(&sharded).says("random: 0 games to play");

    let slow = killed.start(&format!("{GRADE} --pause 0.05"));
    eventually("a game", || {
        logs(&killed).iter().any(|log| killed.read(log).contains("turns")).then_some(())
    });
    drop(slow);
    assert!(!killed.path("out/grades.csv").exists());
    grade(&killed);
    for folder in [&sharded, &killed] {
        assert_eq!(folder.read("out/grades.csv"), whole.read("out/grades.csv"));
        assert_eq!(games_of(folder, ""), games_of(&whole, ""));
    }
}

#[test]
fn a_stored_folder_of_each_version_is_graded_with_no_game_played() {
    for sample in ["grading-v1", "grading-v1-openings", "grading-v2", "grading-v3"] {
        let folder = super::copy_of_sample(sample);
        let before = rows(&folder);
        grade(&folder).says(": 0 games to play\n");
        assert_eq!(rows(&folder).len(), before.len());
        for (now, then) in rows(&folder).iter().zip(&before) {
            assert!(then.iter().all(|(heading, cell)| now[heading] == *cell), "{then:?} {now:?}");
        }
    }
}

#[test]
fn an_opponent_is_known_by_its_files_and_its_forfeits_earn_no_mark() {
    let task =
        "[[opponent]]\nplayer = 'cmd:python3 house/bot.py'\ngames = 4\nneed = 0.1\nmarks = 10";
    let folder = class(&format!("seed = 's'\n{task}"), &["ann.py"]);
    folder.write(
        "house/bot.py",
        example("player.py").replacen("import json", "import book, json", 1),
    );
    folder.write("house/book.py", "");
    grade(&folder).says("4 games to play");
    grade(&folder).says("0 games to play");
    folder.write("house/book.py", "raise SystemExit(1)");
    folder.run(GRADE).exits(1).says("bot has changed (house/book.py)").says("4 games to play");
    assert_eq!(columns(&folder, &["marks"]), [""]);
    assert!(problem(&folder, "ann").contains("rest on games that bot forfeited"));
}

#[test]
fn a_missing_package_leaves_the_mark_empty_until_it_is_installed() {
    let task = EASY.replace("need = 0", "need = 0.01").replace("games = 4", "games = 20");
    let folder = class(&format!("seed = 's'\n{task}"), &[]);
    folder.write(
        "class/ann.py",
        example("player.py").replacen("import json", "import rare, json", 1),
    );
    let grade = || {
        let mut referee = Command::new(REFEREE);
        folder
            .spawn(referee.args(GRADE.split(' ')).env("PYTHONPATH", folder.path("packages")))
            .finish()
    };
    grade().exits(1).prints("it lacks a package").prints("No module named 'rare'");
    assert_eq!(columns(&folder, &["marks"]), [""]);
    folder.write("packages/rare.py", "");
    grade().exits(0).says("20 games to play");
    assert_eq!(columns(&folder, &["marks", "problem"]), ["10|"]);
}

#[cfg(target_os = "linux")]
#[test]
fn native_code_that_a_submission_needs_leaves_its_mark_empty_unless_it_is_allowed() {
    let folder = class(EASY, &["stray/player.py", "wrapped/helper.py"]);
    let native = fs::read("/bin/sh").unwrap();
    for name in ["stray/a.out", "wrapped/shell"] {
        folder.write(&format!("class/{name}"), &native);
    }
    folder.write("class/wrapped/bot.toml", "run = \"./shell -c 'python3 helper.py'\"");
    folder.run(GRADE).exits(1);
    assert_eq!(columns(&folder, &["name", "marks"]), ["stray|10", "wrapped|"]);
    assert!(problem(&folder, "wrapped").contains("native code that it brought with it (shell)"));
    folder.write("task.toml", format!("allow-binaries = true\n{EASY}"));
    grade(&folder);
    assert_eq!(columns(&folder, &["marks", "problem"]), ["10|", "10|"]);
}
