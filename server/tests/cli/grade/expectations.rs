//! An assignment's `requires`, `add` and `entry`.

use std::process::Command;

use super::layouts::{TASK, all_earn_the_marks, python, write};
use super::{GRADE, class, columns, problem};
use crate::bots::{STDIO_BOT, example};
use crate::support::{Folder, REFEREE, root};

const AGENT: &str = "def choose_move(turn):\n    return turn['legal'][0]\n";

/// An assignment whose students hand in `agent.py`.
fn with_harness() -> Folder {
    let folder = class(&format!("add = ['own/harness.py']\nentry = 'harness.py'\n{TASK}"), &[]);
    folder.write("own/harness.py", example("function-assignment/harness.py"));
    folder
}

#[test]
fn the_harness_runs_beside_the_students_code_whatever_else_is_handed_in() {
    let folder = with_harness();
    let agent = |path| (path, AGENT.to_owned());
    let stops = |path| (path, "raise SystemExit(1)".to_owned());
    let layouts = [
        ("plain", vec![agent("agent.py")]),
        ("nested", vec![agent("hw/src/agent.py"), stops("hw/main.py"), stops("hw/harness.py")]),
        ("own-harness", vec![agent("agent.py"), stops("harness.py"), stops("old/agent.py")]),
        ("own-manifest", vec![agent("agent.py"), ("bot.toml", "run = 'pyhton3 a.py'".into())]),
        ("package-alone", vec![agent("agent/__init__.py")]),
        ("package", vec![agent("agent/__init__.py"), stops("main.py")]),
    ];
    write(&folder, &layouts);
    all_earn_the_marks(&folder, GRADE);
    let standings = folder.json("tournament --bots class --add own/harness.py --entry harness.py --games 2 --no-sandbox --out cup");
    assert!(standings["conduct"].as_array().unwrap().iter().all(|one| one["fault"].is_null()));
}

#[test]
fn a_file_of_another_name_is_for_the_teacher_to_look_at() {
    let folder = with_harness();
    for path in ["case/Agent.py", "other/minimax.py"] {
        folder.write(&format!("class/{path}"), AGENT);
    }
    folder.run(GRADE).exits(1);
    assert_eq!(columns(&folder, &["marks"]), ["", ""]);
    assert!(problem(&folder, "case").contains("rename Agent.py to agent.py"));
    assert!(problem(&folder, "other").contains("no file that harness.py loads; it has minimax.py"));
}

#[test]
fn an_entry_may_be_the_students_file_and_the_added_files_its_library() {
    let folder = class(&format!("add = ['course']\nentry = 'ai.py'\n{TASK}"), &[]);
    folder.write("course/rules.py", "");
    let layouts = [
        ("ann", vec![("src/ai.py", python("import course.rules")), ("player.py", "1/0".into())]),
        ("bob", vec![("ai.py", STDIO_BOT.into()), ("bot.toml", "protocol = 'stdio'".into())]),
        ("cy", vec![("AI.py", python(""))]),
    ];
    write(&folder, &layouts);
    folder.run(GRADE).exits(1);
    assert_eq!(columns(&folder, &["marks"]), ["10", "10", ""]);
    assert!(problem(&folder, "cy").contains("no ai.py, which the assignment runs; it has AI.py"));
}

#[test]
fn a_change_in_the_teachers_files_plays_the_games_again() {
    let folder = with_harness();
    folder.write("class/ann/agent.py", AGENT);
    let is_replayed = || !folder.run(GRADE).exits(0).stderr.contains(": 0 games to play");
    assert_eq!([is_replayed(), is_replayed()], [true, false]);
    folder.write("own/harness.py", folder.read("own/harness.py") + "# mended");
    assert_eq!([is_replayed(), is_replayed()], [true, false]);
    folder.write("task.toml", format!("add = ['own/harness.py']\n{TASK}"));
    assert!(is_replayed());
}

#[test]
fn a_fault_in_the_assignment_is_refused_before_any_game() {
    let folder = class(TASK, &["ann.py", "bob.py"]);
    folder.write("own/harness.py", "def main(:");
    folder.write("own/fine.py", "");
    folder.write("more/fine.py", "");
    let cup = "tournament --bots class --no-sandbox --out cup";
    for (flags, words) in [
        ("--add harnes.py", "cannot add harnes.py"),
        ("--add own/harness.py", "an added file has an error"),
        ("--add own/fine.py --add more/fine.py", "fine.py is added twice"),
        ("--add own/fine.py --entry Fine.py", "did you mean fine.py?"),
        ("--entry run.sh", "no source file"),
        ("--add task.toml", "every bot could read its seed"),
        ("--add .", "holds the results"),
        ("--requires numpy==2", "with no version"),
    ] {
        folder.run(&format!("{cup} {flags}")).exits(2).says(words);
        assert!(!folder.path("cup").exists(), "{flags}");
    }
    folder
        .run("tournament --player random --player alphabeta --entry a.py")
        .exits(2)
        .says("--bots");
}

#[test]
fn what_is_required_is_found_by_any_of_its_names_or_named_with_the_fix() {
    let folder = class(TASK, &["ann.py", "bob.py"]);
    folder.write("packages/rare.py", "");
    folder.write("packages/rare_kit-1.dist-info/METADATA", "Name: rare-kit");
    folder.write("packages/torn.py", "import gone");
    let with = |names: &str| {
        let mut referee = Command::new(REFEREE);
        referee.args("tournament --bots class --games 2 --no-sandbox --out cup".split(' '));
        referee.args(names.split(' ').map(|name| format!("--requires={name}")));
        folder.spawn(referee.env("PYTHONPATH", folder.path("packages"))).finish()
    };
    with("rare absent torn").exits(1).says("-m pip install absent").says("importing torn fails");
    assert!(!folder.path("cup").exists());
    with("rare rare-kit os.path python3").exits(0);
}

#[test]
fn the_example_has_students_hand_in_one_function() {
    let (folder, example) = (Folder::new(), root().join("examples/function-assignment"));
    let mut referee = Command::new(REFEREE);
    referee.args(["grade", "assignment.toml", "submissions", "--no-sandbox", "--seed=s"]);
    referee.args(["--move-time=0", "--out"]).arg(folder.path("out")).current_dir(example);
    assert_eq!(referee.output().unwrap().status.code(), Some(1));
    assert_eq!(columns(&folder, &["name", "marks"]), ["ada|100", "ben|100", "cy|"]);
}

#[test]
#[ignore = "needs Linux 6.7 and a JDK"]
fn a_compiled_harness_blames_a_student_only_for_an_error_in_their_own_file() {
    let folder = class(&format!("add = ['Player.java']\nentry = 'Player.java'\n{TASK}"), &[]);
    let uses_agent = "class Player { static int depth = Agent.depth();";
    folder.write("Player.java", example("Player.java").replace("class Player {", uses_agent));
    let agent = "public class Agent { static int depth() { return 1; } }";
    folder.write("class/fine/src/Agent.java", agent);
    folder.write("class/fine/Player.java", "class Player {");
    folder.write("class/misnamed/Mine.java", agent.replace("Agent", "Mine"));
    folder.write("class/other-method/Agent.java", agent.replace("depth", "plies"));
    folder.write("class/typo/Agent.java", agent.replace(';', ""));
    folder.run(&GRADE.replace(" --no-sandbox", "")).exits(1);
    let expected = ["fine|10", "misnamed|", "other-method|", "typo|0"];
    assert_eq!(columns(&folder, &["name", "marks"]), expected);
}

#[test]
fn a_crash_earns_zero_only_if_it_is_in_the_students_own_code() {
    let folder = with_harness();
    folder.write("class/ann/agent.py", AGENT.replace("[0]", "[99]"));
    folder.run(GRADE).exits(0);
    assert_eq!(columns(&folder, &["marks"]), ["0"]);
    let harness = folder.read("own/harness.py");
    folder.write("own/harness.py", harness.replace("choose_move(message)", "choose_move(mesage)"));
    folder.run(GRADE).exits(1).prints("it failed in your harness.py");
    assert_eq!(columns(&folder, &["marks"]), [""]);
}
