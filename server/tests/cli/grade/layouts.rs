//! What runs by hand in the usual way for its language also plays.

use std::process::Command;

use super::{GRADE, class, columns, problem};
use crate::bots::{example, zipped};
use crate::support::{Folder, root};

/// Any bot that plays its games earns the marks, and one that forfeits does not. Whoever opens from
/// these piles wins.
pub const TASK: &str = "preset = 'nim'\npiles = [1, 1, 1]\nmove-time = 0\n\
                        [[opponent]]\nplayer = 'random'\ngames = 2\nneed = 0.5\nmarks = 10";

/// A submission's name, and its files.
type Layout = (&'static str, Vec<(&'static str, String)>);

/// The Python starter, which runs `code` first.
pub fn python(code: &str) -> String {
    example("player.py").replace("\nNAME =", &format!("\n{code}\nNAME ="))
}

/// The Java starter, in `package` unless that is empty, with one more field.
fn java(package: &str, field: &str) -> String {
    let package = if package.is_empty() { String::new() } else { format!("package {package};") };
    package + &example("Player.java").replace("class Player {", &format!("class Player {{ {field}"))
}

fn empty(name: &'static str) -> (&'static str, String) {
    (name, String::new())
}

fn python_layouts() -> Vec<Layout> {
    let by_name = || python("from mybot import util");
    let relative = || python("from . import util");
    let opens = |path: &str| python(&format!("open({path})"));
    let sample = "def hi():\n    print('hello')\nif __name__ == '__main__':\n    hi()".into();
    let (needs, util) = (|| empty("requirements.txt"), || empty("mybot/util.py"));
    vec![
        ("by-name", vec![("mybot/player.py", by_name()), util(), needs()]),
        ("by-name-alone", vec![("mybot/player.py", by_name()), util()]),
        ("contents", vec![("player.py", by_name()), empty("util.py"), empty("__init__.py")]),
        ("same-name", vec![("mybot/mybot.py", by_name()), util()]),
        ("dunder", vec![("mybot/__main__.py", relative()), util(), needs()]),
        ("dunder-alone", vec![("mybot/__main__.py", relative()), util()]),
        ("in-src", vec![("src/mybot/ai.py", relative()), empty("src/mybot/util.py"), needs()]),
        ("scripts", vec![("scripts/go.py", by_name()), empty("src/mybot/util.py")]),
        ("beside", vec![("src/player.py", opens("'w.txt'")), empty("src/w.txt"), needs()]),
        ("computed", vec![("src/player.py", opens("f'w{3}.txt'")), empty("src/w3.txt"), needs()]),
        ("venv", vec![("a.py", python("")), ("bot.toml", "run = '.venv/bin/python a.py'".into())]),
        ("above", vec![("src/player.py", opens("'../data/w.txt'")), empty("data/w.txt")]),
        ("from-top", vec![("src/player.py", opens("'data/w.txt'")), empty("data/w.txt")]),
        ("wrapper", vec![("src/player.py", opens("'src/w.txt'")), empty("src/w.txt")]),
        (
            "joined",
            vec![
                ("src/player.py", opens("os.path.join('..', 'data', 'w.txt')")),
                empty("data/w.txt"),
            ],
        ),
        (
            "like-a-library",
            vec![
                ("player.py", python("from xml import dom\nimport dom as own\ndom.Node")),
                empty("dom.py"),
                empty("__init__.py"),
            ],
        ),
        ("named-random", vec![("random/player.py", python("")), needs()]),
        (
            "sample",
            vec![
                ("connect4_ai.py", python("")),
                ("main.py", sample),
                ("train.py", "from connect4_ai import choose_move".into()),
            ],
        ),
    ]
}

fn other_layouts() -> Vec<Layout> {
    let loads =
        |name: &str| format!("static int n = Player.class.getResource({name:?}).hashCode();");
    let cpp = |code: &str| format!("{code}\n{}", example("player.cpp"));
    let only_c = || "int f(void) { int class = 1; return class; }".to_owned();
    let node = |code: &str| format!("{code}\n{}", example("player.mjs"));
    vec![
        ("resource", vec![("Player.java", java("", &loads("w.txt"))), empty("w.txt")]),
        (
            "packaged",
            vec![("my/bot/Player.java", java("my.bot", &loads("w.txt"))), empty("my/bot/w.txt")],
        ),
        (
            "maven",
            vec![
                ("src/main/java/my/Player.java", java("my", &loads("/w.txt"))),
                empty("src/main/resources/w.txt"),
                ("src/test/java/my/Checks.java", "import org.junit.Test;".into()),
                empty("pom.xml"),
            ],
        ),
        ("draft", vec![("Player.java", java("", "")), ("Old.java", "class Old { int }".into())]),
        (
            "extern-c",
            vec![("player.cpp", cpp("extern \"C\" int f(); int n = f();")), ("f.c", only_c())],
        ),
        (
            "c-as-cpp",
            vec![
                ("player.cpp", cpp("int f(); int n = f();")),
                ("f.c", "int f(void) { return 1; }".into()),
            ],
        ),
        (
            "included",
            vec![
                ("src/player.cpp", cpp("#include \"f.cpp\"\n#include <ai/g.h>")),
                ("src/f.cpp", "int f() { return 1; }".into()),
                ("src/draft.cpp", "int g() {".into()),
                empty("lib/include/ai/g.h"),
                ("src/util/time.h", "#error hides the system's".into()),
            ],
        ),
        (
            "node",
            vec![
                ("src/ai.mjs", node("import fs from 'node:fs'; fs.readFileSync('w.txt');")),
                empty("src/w.txt"),
                ("index.js", "console.log('hello')".into()),
            ],
        ),
    ]
}

pub fn write(folder: &Folder, layouts: &[Layout]) {
    for (name, files) in layouts {
        files.iter().for_each(|(path, text)| folder.write(&format!("class/{name}/{path}"), text));
    }
}

#[track_caller]
pub fn all_earn_the_marks(folder: &Folder, command: &str) {
    let ran = folder.run(command);
    let rows = columns(folder, &["name", "marks", "problem"]);
    assert!(!rows.is_empty() && rows.iter().all(|row| row.ends_with("|10|")), "{rows:#?}");
    ran.exits(0);
}

#[track_caller]
fn plays(folder: &Folder, path: &str, flags: &str) {
    let players = format!("--player bot:{path} --player random");
    let summary = folder.json(&format!("run --games 1 --move-time 0 --no-log {players} {flags}"));
    assert_eq!(summary["players"][0]["forfeits"], 0, "{path} {flags}");
}

#[test]
fn python_runs_as_its_author_ran_it() {
    let folder = class(TASK, &[]);
    write(&folder, &python_layouts());
    all_earn_the_marks(&folder, GRADE);
    folder.run(GRADE).exits(0).says(": 0 games to play");
}

#[test]
fn a_python_bot_of_ones_own_runs_so_too() {
    let folder = Folder::new();
    write(&folder, &python_layouts());
    let inside = ["by-name/mybot", "by-name/mybot/player.py", "dunder/mybot/__main__.py"];
    let paths = ["dunder", "beside", "sample", "wrapper/src"].into_iter().chain(inside);
    let paths: Vec<String> = paths.map(|path| format!("class/{path}")).collect();
    for (number, path) in paths.iter().enumerate() {
        plays(&folder, path, "");
        let players = format!("--player it={path} --player random --out cup{number}");
        let standings = folder.json(&format!("tournament {players} --games 2 --no-sandbox"));
        let conduct = standings["conduct"].as_array().unwrap();
        assert!(conduct.iter().all(|one| one["fault"].is_null()), "{path}: {conduct:?}");
    }
}

#[test]
#[ignore = "needs Linux 6.7"]
fn python_runs_so_in_the_sandbox() {
    let folder = class(TASK, &[]);
    write(&folder, &python_layouts());
    all_earn_the_marks(&folder, &GRADE.replace(" --no-sandbox", ""));
    plays(&folder, "class/by-name/mybot", "--sandbox");
}

#[test]
#[ignore = "needs Linux 6.7, a C and a C++ compiler, a JDK and node"]
fn every_other_language_runs_as_its_author_ran_it_in_the_sandbox() {
    let folder = class(TASK, &[]);
    write(&folder, &other_layouts());
    folder.write("Lib.java", "package lib; public class Lib {}");
    let javac =
        Command::new("javac").args(["-d", ".", "Lib.java"]).current_dir(folder.path("")).status();
    assert!(javac.unwrap().success());
    let compiled = std::fs::read(folder.path("lib/Lib.class")).unwrap();
    folder.write("class/jar/lib/lib.jar", zipped(&[("lib/Lib.class", &compiled)]));
    folder.write("class/compiled/lib/Lib.class", compiled);
    for name in ["jar", "compiled"] {
        let uses_it = java("", "static Object it = new lib.Lib();");
        folder.write(&format!("class/{name}/Player.java"), uses_it);
    }
    all_earn_the_marks(&folder, &GRADE.replace(" --no-sandbox", ""));
    for path in ["maven", "jar/Player.java", "packaged/my/bot/Player.java"] {
        plays(&folder, &format!("class/{path}"), "");
        plays(&folder, &format!("class/{path}"), "--sandbox");
    }
}

#[test]
fn a_file_that_it_has_is_no_package_to_install() {
    let folder = class(TASK, &[]);
    let layouts = [
        ("case", vec![("player.py", python("import board")), empty("lib/Board.py")]),
        ("data", vec![("player.py", python("open('w' + '.txt')")), empty("data/w.txt")]),
    ];
    write(&folder, &layouts);
    folder.run(GRADE).exits(1);
    assert_eq!(columns(&folder, &["marks"]), ["", ""]);
    assert!(problem(&folder, "case").contains("did not find board, though it has lib/Board.py"));
    assert!(problem(&folder, "data").contains("did not find w.txt, though it has data/w.txt"));
}

#[test]
fn a_typo_in_bot_toml_is_named_and_stops_nobody_else() {
    let folder = class(TASK, &["ann.py", "bob/p.py"]);
    folder.write("class/bob/bot.toml", "run = 'pyhton3 p.py'");
    folder.run(GRADE).exits(1);
    assert_eq!(columns(&folder, &["name", "marks"]), ["ann|10", "bob|"]);
    let problem = problem(&folder, "bob");
    assert!(problem.contains("did you mean python3?") && !problem.contains("install"), "{problem}");
    folder.write("class/cy/bot.toml", "run = 'no-such-runtime p.py'");
    folder.write("class/di/player.py", python(""));
    folder.write("class/di/my_ai.py", python(""));
    let cup = folder.run("tournament --bots class --games 2 --no-sandbox --out cup").exits(0);
    cup.says("bob forfeits its games")
        .says("cy forfeits its games")
        .says("di plays with player.py, though it also has my_ai.py");
}

#[test]
#[cfg(unix)]
fn only_a_plain_error_in_its_own_source_earns_zero_and_is_not_built_again() {
    let folder = class(TASK, &[]);
    for (name, printed) in [
        ("header", "a.c:1:10: fatal error: omp.h: No such file or directory"),
        ("link", "undefined reference to f"),
        ("plain", "a.c:1:2: error: expected a semicolon"),
    ] {
        let build = format!("echo >> {:?}; echo {printed}; false", folder.path(name));
        folder.write(&format!("class/{name}/bot.toml"), format!("build = '{build}'\nrun = './a'"));
        folder.write(&format!("class/{name}/a.c"), "");
    }
    for _ in 0..2 {
        folder.run(GRADE).exits(1);
        assert_eq!(columns(&folder, &["name", "marks"]), ["header|", "link|", "plain|0"]);
        assert!(problem(&folder, "plain").ends_with("expected a semicolon"));
    }
    assert_eq!([folder.read("header"), folder.read("plain")], ["\n\n", "\n"]);
}

#[test]
#[ignore = "needs a C compiler"]
fn a_plain_error_earns_zero_only_in_a_file_that_the_bot_needs() {
    let folder = class(TASK, &[]);
    let main = || ("main.c", "int f(void); int main(void) { return f(); }".to_owned());
    let layouts = [
        ("draft", vec![main(), ("draft.c", "int g(void) { return 1 }".into())]),
        ("needed", vec![main(), ("other.c", "int f(void) { return 1 }".into())]),
    ];
    write(&folder, &layouts);
    folder.run(GRADE).exits(1);
    assert_eq!(columns(&folder, &["name", "marks"]), ["draft|", "needed|0"]);
    assert!(problem(&folder, "draft").contains("undefined reference"));
}

#[test]
fn a_stored_grading_plays_again_only_what_is_now_run_in_another_way() {
    let (folder, stored) = (Folder::new(), root().join("server/tests/samples/grading-v2-layouts"));
    for entry in walkdir::WalkDir::new(&stored).into_iter().map(Result::unwrap) {
        if let Ok(bytes) = std::fs::read(entry.path()) {
            folder.write(entry.path().strip_prefix(&stored).unwrap().to_str().unwrap(), bytes);
        }
    }
    assert_eq!(columns(&folder, &["name", "marks"]), ["beside|0", "from-top|10", "sample|0"]);
    let unchanged = super::logs(&folder).into_iter().find(|log| log.contains("fromtop")).unwrap();
    let before = folder.read(&unchanged);
    folder.run(GRADE).exits(0);
    assert_eq!(columns(&folder, &["marks"]), ["10", "10", "10"]);
    assert_eq!(folder.read(&unchanged), before);
}
