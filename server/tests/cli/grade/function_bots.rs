//! Grading bots that are one function.

use super::{EASY, GRADE, class, columns, grade, problem};
use crate::function_bots::{RANDOM, hex};

#[test]
fn a_borrowed_player_and_a_misspelt_function_are_left_to_the_teacher() {
    let folder = class(
        &format!("seed = 's'\npreset = 'hex.py'\nparam = {{ size = 3 }}\nopenings = 0\n{EASY}"),
        &[],
    );
    // A bot that plays at all earns this, and one that never does loses marks.
    folder.write(
        "task.toml",
        folder.read("task.toml").replace("games = 4\nneed = 0", "games = 20\nneed = 0.05"),
    );
    folder.write("hex.py", hex());
    let borrowing = "def best():\n    from open_spiel.python.algorithms import mcts";
    folder.write("class/ada/bot.py", RANDOM);
    folder.write("class/ada/compare.py", borrowing);
    folder.write("class/ben/bot.py", format!("import helper\n{RANDOM}"));
    folder.write("class/ben/helper.py", borrowing);
    folder.write("class/cy/bot.py", RANDOM.replace("choose_action", "chose_action"));
    folder.run(GRADE).exits(1);
    assert_eq!(columns(&folder, &["name", "status"]), ["ada|ok", "ben|look", "cy|look"]);
    assert!(problem(&folder, "ben").contains("helper.py uses open_spiel.python.algorithms"));
    assert!(problem(&folder, "cy").contains("defines no choose_action"));
}

#[test]
fn the_teachers_sample_is_never_taken_for_the_students_bot() {
    for keys in ["add = ['bot.py']", "add = ['bot.py']\nentry = 'mine.py'"] {
        let folder = class(&format!("{keys}\n{EASY}"), &[]);
        folder.write("bot.py", "def choose_action(game, state): exit(3)");
        folder.write("class/ada/mine.py", RANDOM);
        folder.write("class/ben/src/mine.py", RANDOM);
        grade(&folder);
        assert_eq!(columns(&folder, &["status", "problem"]), ["ok|", "ok|"], "{keys}");
    }
}
