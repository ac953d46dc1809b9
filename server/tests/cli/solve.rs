//! `referee solve`.

use serde_json::{Value, json};

use crate::support::Folder;

#[test]
fn it_gives_the_value_for_the_mover_and_a_best_move() {
    let folder = Folder::new();
    for (flags, value, best) in [
        ("--moves '0,0'", "draw", Some([1, 1])),
        ("--moves '[0, 0] [1, 0]; 0,1  1 ,1'", "win", Some([0, 2])),
        ("--moves '0,0 0,1 1,1'", "loss", Some([2, 2])),
        ("--moves ''", "draw", None),
        ("--size 4", "win", None),
        ("--size 5 --line 4", "draw", None),
        ("--size 6 --line 4", "win", None),
        ("--size 15 --line 5 --nodes 1000", "unknown", None),
        ("--piles 3,4,5", "win", Some([0, 2])),
        ("--piles 3,4,5 --moves 0,2", "loss", None),
    ] {
        let answer = folder.json(&format!("solve {flags}"));
        assert_eq!(answer["value"], value, "{flags}");
        assert!(best.is_none_or(|best| answer["best"] == json!(best)), "{flags}: {answer}");
        assert!(
            answer["best"].is_array() && answer["nodes"].is_u64() && answer["seconds"].is_f64()
        );
    }
}

#[test]
fn it_answers_a_person_in_words() {
    let folder = Folder::new();
    folder.run("solve --moves 0,0").exits(0).prints("O to move: a draw. Best move: 1,1");
    folder.run("solve --piles 3,4,5").exits(0).prints("a win. Best move: take 2 from pile 0");
    folder.run("solve --size 9 --line 5 --nodes 10").exits(0).prints("a larger --nodes");
}

#[test]
fn a_bad_or_finished_position_is_refused_with_the_reason() {
    let folder = Folder::new();
    for (flags, reason) in [
        ("--moves '1,1 1,1'", "turn 2 of --moves: [1,1] is already taken"),
        ("--moves 3,0", "off the board"),
        ("--moves -1,0", "\"-1,0\" is not a move"),
        ("--moves '1,1 b2'", "turn 2 of --moves: \"b2\" is not a move"),
        ("--moves '0,0 1,0 0,1 1,1 0,2 2,2'", "turn 5 of --moves: [0,2] wins the game"),
        ("--moves '0,0 1,1 2,2 0,1 2,1 2,0 0,2 1,2 1,0'", "draws the game"),
        ("--line 4", "--line 4 does not fit"),
        ("--size 21", "3 to 20"),
        ("--piles 0,0,0", "not all 0"),
        ("--piles 1,2,3 --moves 0,2", "more stones"),
        ("--piles 1,2,3 --size 4", "cannot be used with"),
    ] {
        let ran = folder.run(&format!("solve {flags}")).exits(2).says(reason);
        assert_eq!((ran.stdout.as_str(), ran.stderr.lines().count()), ("", 1), "{flags}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_scores_in_the_order_of_the_file() {
    let folder = Folder::new();
    // The first takes far the longest, so the other threads finish theirs and then join it.
    folder.write("set", "4453\n4455\n\n44553\n4444433\n");
    let scores = |threads: &str| -> Vec<_> {
        let printed =
            folder.run(&format!("solve connect4 --positions set {threads}")).exits(0).stdout;
        let answers = printed.lines().map(|line| line.parse::<Value>().unwrap());
        answers.map(|one| (one["line"].as_u64().unwrap(), one["score"].as_i64().unwrap())).collect()
    };
    for threads in ["--threads 1", "--threads 3", ""] {
        assert_eq!(scores(threads), [(1, -2), (2, 18), (4, -18), (5, -1)], "{threads}");
    }
    assert_eq!(folder.json("solve connect4 --moves 4453 --threads 2")["score"], -2);
    folder.run("solve --threads 0").exits(2).says("--threads");
}
