//! Connect Four from the command line.

use serde_json::json;

use crate::support::Folder;

#[test]
fn the_rules_and_a_turn_are_as_the_protocol_says() {
    let folder = Folder::new();
    folder.json("run connect4 --player random --player random --log m.jsonl");
    let header = folder.read("m.jsonl");
    let rules =
        r#"{"game":"connect4","seats":2,"rows":6,"cols":7,"line":4,"block":"off","betting":null}"#;
    assert!(header.contains(rules), "{header}");
    let turn = folder.run("replay m.jsonl --game 1 --ply 0 --request").exits(0).json();
    assert_eq!(turn["board"], json!(vec!["......."; 6]));
    assert_eq!(turn["legal"], json!((0..7).map(|col| [5, col]).collect::<Vec<_>>()));
}

#[test]
fn two_people_type_columns_and_a_slip_costs_nothing() {
    let folder = Folder::new();
    let players = "--player human --player human --retries 0";
    let typed = "x\n0\n8\n1\n1\n1\n1\n[0,1]\n[2,1]\n3\n2\n3\n2\n";
    folder
        .run_with_input(&format!("run connect4 --rows 3 --line 3 {players} --no-log"), typed)
        .exits(0)
        .says("type the number of a column, such as 1")
        .says("there is no column 8: they are 1 to 7")
        .says("column 1 is full")
        .prints(" 1 2 3 4 5 6 7\n . . . . . . .\n + . . . . . .\n X + + + + + +\n")
        .prints("O (human) plays column 2")
        .prints("wins with a line");
}

#[test]
fn solve_gives_the_score_and_a_move_that_gets_it() {
    let folder = Folder::new();
    let answer = folder.json("solve connect4 --moves 4455");
    assert_eq!((&answer["value"], &answer["score"]), (&json!("win"), &json!(18)));
    assert!([json!([5, 2]), json!([5, 5])].contains(&answer["best"]), "{answer}");
    let shown = "O to move: a loss, with a score of -18. Best move: column";
    folder.run("solve connect4 --moves 44553").exits(0).prints(shown);
    assert_eq!(folder.json("solve --rows 4 --cols 4")["score"], 0);
    let unsolved = folder.json("solve connect4 --nodes 100");
    assert_eq!((&unsolved["value"], &unsolved["score"]), (&json!("unknown"), &json!(null)));
    assert_eq!(folder.json("solve connect4 --nodes 2")["best"], json!([5, 3]));
    folder.run("solve --moves 4453").exits(2).says("for another game, name it");
    for (moves, reason) in [
        ("4453 --cols 12", "put commas between moves"),
        ("48", "turn 2 of --moves: there is no column 8"),
        ("4444444", "turn 7 of --moves: column 4 is full"),
        ("4a", "\"a\" is not a move; give columns from 1, such as 4453"),
        ("1212121", "turn 7 of --moves: column 1 wins the game"),
    ] {
        folder.run(&format!("solve connect4 --moves {moves}")).exits(2).says(reason);
    }
}

#[test]
fn a_file_of_positions_is_solved_a_line_at_a_time_or_refused_whole() {
    let folder = Folder::new();
    folder.write("set", "\u{feff}4455 18\r\n\r\n# no score\r\n 44553\r\n");
    let printed = folder.run("solve connect4 --positions set").exits(0).stdout;
    let answers = printed.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
    let scores: Vec<_> = answers.map(|one| json!([one["line"], one["score"]])).collect();
    assert_eq!(scores, [json!([1, 18]), json!([4, -18])]);
    for (text, reason) in [
        ("4455\n449 1", "set, line 2, read as connect4: turn 3: there is no column 9"),
        ("4 4 5 5", "with no space between them"),
        ("\n", "set holds no position"),
    ] {
        folder.write("set", text);
        let ran = folder.run("solve connect4 --positions set").exits(2).says(reason);
        assert_eq!(ran.stdout, "");
    }
    folder.write("set", "10 11 3");
    folder.run("solve --cols 12 --positions set").exits(2).says("with commas between them");
    folder.run("solve connect4 --positions none").exits(2).says("cannot read none");
}

#[test]
fn alphabeta_beats_random_at_any_table_and_with_the_coin() {
    let folder = Folder::new();
    for (flags, least) in [("", 10), ("--rows 8 --cols 9 --player random", 9), ("--block best", 8)]
    {
        let players = "--player alphabeta:nodes=3000 --player random";
        let summary =
            folder.json(&format!("run connect4 {players} {flags} --games 10 --seed s --no-log"));
        assert!(summary["players"][0]["wins"].as_u64() >= Some(least), "{flags}: {summary}");
    }
}

#[test]
#[ignore = "needs open_spiel, which .ci/players installs"]
fn openspiel_agrees_with_every_turn_and_result_of_1000_random_games() {
    let seen = Folder::new().judged_by_openspiel("connect4", "connect_four");
    assert!(seen["games"] == 1000 && seen["draws"].as_u64() > Some(0), "{seen}");
}
