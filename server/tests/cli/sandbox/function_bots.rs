//! A function bot in the sandbox: what it can read, and rules that do not work there.

use crate::function_bots::{RANDOM, assert_no_forfeit, hex, run_with_cache, with_hex};
use crate::support::{Folder, openspiel_python};

const ASSIGNMENT: &str = "preset = 'hex.py'\nparam = { size = 3 }\nopenings = 0\nmove-time = 0\n\
                          [[opponent]]\nplayer = 'mcts:level=1'\ngames = 2\nneed = 0\nmarks = 10";

/// It raises, and so forfeits, unless it can read just what it should. `TEACHER` is their folder.
const LOOKS_AROUND: &str = "import glob, os, sys

def can_read(path):
    try:
        open(path).close()
        return True
    except OSError:
        return False

def choose_action(game, state):
    rules = sys.modules[type(game).__module__].__file__
    ours = os.path.dirname(sys.modules['__main__'].__file__)
    assert can_read(rules) and can_read(ours + '/games/nim.py')
    assert os.listdir(os.path.dirname(rules)) == ['hex.py']
    assert not glob.glob(ours + '/**/mcts.py', recursive=True)
    for path in [open('opponent.txt').read(), 'TEACHER/task.toml', 'TEACHER/hex.py', 'TEACHER/class/ben/bot.py']:
        assert not can_read(path), path
    return game.actions(state)[0]
";

fn with_assignment() -> Folder {
    let folder = with_hex();
    folder.write("task.toml", ASSIGNMENT);
    folder.write("class/ben/bot.py", RANDOM);
    folder
}

#[test]
#[ignore = "needs Linux 6.12"]
fn it_reads_the_rules_and_neither_our_opponents_nor_the_assignment() {
    let folder = with_assignment();
    let run = |arguments| run_with_cache(&folder, "cache", &[], arguments);
    run("run hex.py --param size=3 --no-log --move-time 0").exits(0);
    let whole = &folder.names("cache/referee/python")[0];
    let opponent =
        folder.path(&format!("cache/referee/python/{whole}/pyreferee/opponents/mcts.py"));
    assert!(opponent.is_file());
    folder.write("class/ada/opponent.txt", opponent.to_str().unwrap());
    folder.write(
        "class/ada/bot.py",
        LOOKS_AROUND.replace("TEACHER", folder.path("").to_str().unwrap()),
    );

    run("grade task.toml class --out confined").exits(0);
    assert!(!folder.read("confined/grades.csv").contains("forfeited"));
    run("grade task.toml class --out free --no-sandbox");
    assert!(folder.read("free/grades.csv").contains("AssertionError"));
}

#[test]
#[ignore = "needs Linux 6.12"]
fn rules_that_fail_only_there_cost_no_student_a_game() {
    let folder = with_assignment();
    folder.write("elsewhere/site-packages/course.py", "");
    let library = format!("PYTHONPATH={}", folder.path("elsewhere/site-packages").display());
    folder.write("table.txt", "");
    let opens = format!("open({:?}).close()", folder.path("table.txt"));
    let late = format!(
        "\nplain = Hex.result\ndef result(*all):\n    {opens}\n    return plain(*all)\nHex.result = result"
    );
    for (more, flags, cause) in [
        ("import course", "", "the rules import course"),
        (&late, "", "the rules raised"),
        ("BALLAST = b'x' * (200 << 20)", " --memory 100", "memory limit of 100 MB"),
    ] {
        folder.write("hex.py", hex() + more);
        let grade = format!("grade task.toml class --out out{flags}");
        let ran = run_with_cache(&folder, "cache", &[&library], &grade).exits(1);
        ran.says("do not work in the sandbox").says(cause);
        assert!(!folder.path("out/grades.csv").exists());
    }
}

#[test]
#[ignore = "needs Linux 6.12, and OpenSpiel"]
fn it_plays_an_openspiel_game() {
    let folder = with_hex();
    let programs = openspiel_python().parent().unwrap().display().to_string();
    let path = format!("PATH={programs}:{}", std::env::var("PATH").unwrap());
    let players = "--player bot.py --player mcts:level=1 --games 2 --move-time 0";
    let arguments = format!("run openspiel:tic_tac_toe {players} --sandbox --no-log --json");
    assert_no_forfeit(&run_with_cache(&folder, "cache", &[&path], &arguments).exits(0).json());
}
