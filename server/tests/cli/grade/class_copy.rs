//! `referee class-copy`.

use crate::bots::example;
use crate::support::Folder;

const COPY: &str = "class-copy course/task.toml --out handout";
const OPPONENT: &str = "[[opponent]]\nplayer = 'random' # easy\ngames = 2\nneed = 0\nmarks = 10\n";

fn course(assignment: &str) -> Folder {
    let folder = Folder::new();
    folder.write("course/task.toml", assignment);
    folder
}

#[test]
fn the_seed_and_the_private_keys_go_and_the_other_comments_stay() {
    for seed in [
        "seed = 'Hunter2'",
        "# My cat, and her age.\nSEED='Hunter2' # do not tell",
        "\"\\u0073eed\" = \"\"\"\nHunter2\"\"\"",
        "  ' Seed ' = \"Hunter\\u0032\"",
    ] {
        let assignment = format!(
            "# Week 3\n# Last year's seed was\n# her brother.\n\nmove-time = 0 # hunter2\n{seed}\n\n\
             # Two tries.\nretries = 1\nout = '/home/teacher/marks'\nconcurrency = 2\n\n{OPPONENT}"
        );
        let expected = format!(
            "class-copy = true\n# Week 3\n\nmove-time = 0\n\n# Two tries.\nretries = 1\n\n{OPPONENT}"
        );
        for saved in [assignment.clone(), format!("\u{feff}{}", assignment.replace('\n', "\r\n"))] {
            let folder = course(&saved);
            folder.run(COPY).exits(0).says("left out").says("seed");
            assert_eq!(folder.read("handout/task.toml"), expected, "{seed}");
            assert_eq!(folder.read("course/task.toml"), saved);
        }
    }
}

#[test]
fn the_copy_works_anywhere_without_the_teachers_program() {
    let model =
        "[[opponent]]\nplayer = ['cmd:python3', 'model.py']\ngames = 2\nneed = 0\nmarks = 70\n";
    let folder = course(&format!("move-time = 0\nbook = '../books/b.txt'\n{OPPONENT}{model}"));
    folder.write("books/b.txt", "1,1\n");
    folder.write("course/model.py", example("player.py"));
    folder.run(COPY).exits(0).says("model is your own program, and is not copied");
    assert_eq!(folder.names("handout"), ["b.txt", "bot.py", "task.toml"]);
    assert!(folder.read("handout/task.toml").contains("is worth 70 marks"));

    for private in ["course", "books"] {
        std::fs::remove_dir_all(folder.path(private)).unwrap();
    }
    folder.write("class/ann.py", example("player.py"));
    folder.run("check handout/task.toml class/ann.py").exits(0).prints("against stand-in");
    folder.run("grade handout/task.toml class --out out --no-sandbox").exits(0);
    assert_eq!(super::columns(&folder, &["marks"]), ["10"]);
}

#[test]
fn nothing_is_overwritten_and_a_refusal_writes_nothing() {
    let assignment = format!("seed = 'a-long-secret'\nbook = 'b.txt'\n{OPPONENT}");
    let folder = course(&assignment);
    folder.run(COPY).exits(2).says("\"b.txt\" cannot be copied");
    folder.write("course/b.txt", "# made from a-long-secret\n1,1");
    folder.run(COPY).exits(2).says("b.txt would give the seed away");
    assert!(!folder.path("handout").exists());

    folder.write("course/b.txt", "1,1");
    folder.write("handout/notes.txt", "mine");
    for out in ["handout", "course", "course/task.toml"] {
        folder
            .run(&format!("class-copy course/task.toml --out {out}"))
            .exits(2)
            .says("is not overwritten");
    }
    assert_eq!(
        (folder.names("handout"), folder.read("course/task.toml")),
        (vec!["notes.txt".into()], assignment)
    );

    for (text, reason) in [("games = 2", "has no opponent"), ("sead = 'x'", "did you mean seed?")] {
        course(text).run(COPY).exits(2).says(reason);
    }
}

#[test]
fn the_starter_plays_by_its_own_command_unless_the_teacher_has_a_form_for_bots() {
    let folder = course(&format!("preset = 'othello'\nsize = 4\nopenings = 0\n{OPPONENT}"));
    folder.run(COPY).exits(0).says("handout has bot.py and task.toml");
    let starter = folder.read("handout/bot.py");
    assert!(
        starter.contains("Othello") && starter.contains("referee run task.toml --player bot.py")
    );
    let summary = folder.json("run handout/task.toml --player handout/bot.py");
    assert_eq!((&summary["games"], &summary["players"][0]["forfeits"]), (&2.into(), &0.into()));

    folder.run("class-copy handout/task.toml --out again").exits(0);
    assert_eq!(folder.read("again/task.toml"), folder.read("handout/task.toml"));

    let folder = course(&format!("entry = 'agent.py'\n{OPPONENT}"));
    folder.run(COPY).exits(0);
    assert_eq!(folder.names("handout"), ["task.toml"]);
}
