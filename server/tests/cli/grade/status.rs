//! A 0 is earned. Any other failure leaves the mark empty, and says what to do.

use super::{GRADE, class, columns, problem, starter_that};
use crate::bots::{STDIO_BOT, example};

/// The starter gets the marks, and a bot that forfeits does not.
const TASK: &str = "seed = 's'\nmove-time = 0\n[[opponent]]\nplayer = 'random'\ngames = 10\n\
                    floor = 0\nneed = 0.1\nmarks = 10";

#[test]
fn only_a_program_that_was_found_and_ran_gets_a_zero() {
    let folder = class(TASK, &["fine.py"]);
    let own_port = example("player.py").replace("REFEREE_PORT\", \"7401", "NO_PORT\", \"0");
    let zeros = [
        ("crashes.py", starter_that("1 / 0"), "ZeroDivisionError"),
        ("illegal.py", starter_that("return [9, 9]"), "illegal"),
        ("unparsed.py", "def (".into(), "SyntaxError"),
    ];
    let doubts = [
        ("essay.pdf", "words".into(), "no program to start"),
        ("function.py", "def choose(turn): pass".into(), "defines no choose_action"),
        ("helper.py", "import socket".into(), "whether the right file was run"),
        ("later.py", starter_that("from typing import of_python_4"), "a later Python"),
        ("own-port.py", own_port, "could not reach"),
        ("prints.py", STDIO_BOT.into(), r#"needs protocol = "stdio" in a bot.toml"#),
        (
            "protocol/bot.toml",
            "run = 'python3 c.py'\nprotocol = 'gomocup'".into(),
            "five in a line",
        ),
        ("reads.py", starter_that("open('/home/me/weights.txt')"), "weights.txt"),
        ("typo/bot.toml", "run = 'pyhton3 p.py'".into(), "pyhton3"),
    ];
    for (file, text, _) in zeros.iter().chain(&doubts) {
        folder.write(&format!("class/{file}"), text);
    }
    let ran = folder.run(GRADE).exits(1);
    let rows = columns(&folder, &["name", "marks", "status"]);
    assert!(rows.contains(&"fine|10|ok".into()));
    let to_do = ran.stdout.split_once("9 submissions with no mark").unwrap().1;
    assert!(to_do.lines().next().unwrap().contains("`override`") && to_do.lines().count() == 10);
    for (cases, cells) in [(&zeros[..], "0|ok"), (&doubts, "|look")] {
        for (file, _, cause) in cases {
            let name = file.split(['.', '/']).next().unwrap();
            assert!(rows.contains(&format!("{name}|{cells}")), "{name}: {rows:?}");
            assert!(problem(&folder, name).contains(cause), "{}", problem(&folder, name));
            assert_eq!(to_do.contains(&format!("\n{name}: ")), cells == "|look");
            let page = folder.read(&format!("out/feedback/{name}.html"));
            assert_eq!(page.contains("Not graded yet"), cells == "|look");
        }
    }
}

#[test]
fn a_guess_at_the_entry_point_stands_only_if_it_earns_every_mark() {
    let folder = class(TASK, &["lucky/player.py", "lucky/mine.py", "unlucky/mine.py"]);
    folder.write("class/unlucky/player.py", starter_that("raise NotImplementedError"));
    folder.run(GRADE).exits(1).prints("player.py was run, but the bot could as well be mine.py");
    assert_eq!(columns(&folder, &["marks", "status"]), ["10|ok", "|look"]);
}
