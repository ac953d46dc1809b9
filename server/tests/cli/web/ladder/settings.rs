//! The files and the flags that a ladder takes, and those that it refuses.

use serde_json::json;

use super::{FIRST_MOVE, Ladder, QUICK, class, each};
use crate::support::root;

#[test]
fn an_assignment_gives_the_house_and_the_teachers_files_but_not_its_seed_or_its_folder() {
    let folder = class("Ann");
    folder.write("teacher/weak.py", FIRST_MOVE);
    folder.write("teacher/helper.py", "from random import choice\n");
    let opponents = "[[opponent]]\nplayer = 'weak=weak.py'\nneed = 0.5\nmarks = 1\n\
                     [[opponent]]\nplayer = 'weak=weak.py'\nneed = 0.9\nmarks = 1\n";
    let settings =
        "preset = 'ttt2'\nseed = 'hidden'\nout = 'grades'\nlate = 0.5\nadd = ['helper.py']\n";
    folder.write("teacher/a.toml", format!("{settings}{opponents}"));
    let ladder = Ladder::start(&folder, "teacher/a.toml");
    ladder.enter("Ann", "import helper\n\ndef choose_action(game, state):\n    return helper.choice(game.actions(state))\n");
    assert_eq!(each(&ladder.until_played(1, 2)["house"], "name"), json!(["weak"]));
    assert!(!folder.read("ladder/logs/000/000001.jsonl").contains("hidden"));
}

#[test]
fn one_assignment_serves_the_ladder_and_the_grading() {
    let folder = class("Ann");
    let ladders = "deadline = '2999-03-01 17:00'\nroster = 'absent.csv'\naliases = true\n\
                   http = '127.0.0.1:1'\nupload-size = 1\nuploads-a-day = 2\nstorage = 3\n";
    let opponent = "[[opponent]]\nplayer = 'random'\nneed = 0\nmarks = 1\n";
    folder.write("a.toml", format!("preset = 'ttt2'\ngames = 2\n{ladders}{opponent}"));
    folder.write("handed-in/ann.py", FIRST_MOVE);
    folder.run("grade a.toml handed-in --no-sandbox").exits(0);
    let run = folder.run("run a.toml --player handed-in/ann.py --no-sandbox").exits(0);
    assert!(!run.stderr.contains("http://"), "{}", run.stderr);
    folder.run("class-copy a.toml --out copy").exits(0);
    let copy = format!("class-copy = true\npreset = 'ttt2'\ngames = 2\n{opponent}");
    assert_eq!(folder.read("copy/a.toml"), copy);
    assert_eq!(Ladder::start(&folder, "a.toml").until(|_| true)["aliases"], true);
}

#[test]
fn any_other_settings_file_gives_the_game_and_the_usual_house() {
    let folder = class("Ann");
    folder.write("match.toml", "preset = 'nim'\nplayer = ['human', 'remote']\npause = 99\nsandbox = false\nlog = 'a.jsonl'");
    folder.write(
        "cup.toml",
        "preset = 'nim'\ngauntlet = true\ntables = 3\nshard = '1/2'\naliases = true",
    );
    let sample = root().join("server/tests/samples/settings-v1.toml");
    for (at, file) in ["match.toml", "cup.toml", sample.to_str().unwrap()].into_iter().enumerate() {
        let board = Ladder::start(&folder, &format!("{file} --out ladder{at}"))
            .until(|board| board["recent"] != json!([]));
        assert_eq!(board["house"].as_array().unwrap().len(), 4);
        assert_eq!(board["aliases"], file == "cup.toml");
    }
}

#[test]
fn what_cannot_work_is_refused_before_anything_is_stored() {
    let folder = class("Ann");
    folder.write("cup/tournament.json", "{}");
    folder.write("typo.toml", "preset = 'nim'\ndedline = '2030-01-01'");
    let readable = format!("--allow-read {}", folder.path("").display());
    for (words, why) in [
        ("--no-sandbox", "--no-sandbox is not for a ladder"),
        ("--move-time 0", "would keep its table for ever"),
        ("--deadline tomorrow", "write a date and a time"),
        ("--url https://host/path", "nothing after it"),
        ("--player human", "a house player is launched"),
        ("--out cup", "holds tournament.json but no ladder"),
        (&readable, "every student's key and code"),
    ] {
        folder
            .run(&format!("ladder {QUICK} --roster class.csv --http 127.0.0.1:0 {words}"))
            .exits(2)
            .says(why);
    }
    folder.run("ladder typo.toml --roster class.csv").exits(2).says("deadline");
    folder.run("ladder nim").exits(2).says("give --roster");
    assert!(!folder.path("ladder").exists());
}
