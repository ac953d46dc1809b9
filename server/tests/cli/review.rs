//! `referee review`, and the levels of `alphabeta`, whose games give it mistakes to find.

use games::core::GAMES;
use serde_json::{Value, json};

use crate::support::{Folder, root};

fn list(value: &Value) -> &Vec<Value> {
    value.as_array().unwrap()
}

/// Plays a match, and gives each game beside its review.
fn reviewed(folder: &Folder, rules: &str, more: &str) -> Vec<(Value, Value)> {
    let _ = std::fs::remove_file(folder.path("m.jsonl"));
    folder.json(&format!("run {rules} --seed review --move-time 0 --log m.jsonl"));
    let reviews = folder.json(&format!("review m.jsonl {more}"));
    assert_eq!(list(&reviews["games"]).len(), folder.games("m.jsonl").len());
    folder.games("m.jsonl").into_iter().zip(list(&reviews["games"]).clone()).collect()
}

#[test]
fn on_3x3_the_mistakes_are_exactly_the_moves_that_solve_says_lose_something() {
    let folder = Folder::new();
    let rank = |value: &str| ["loss", "draw", "win"].iter().position(|one| *one == value).unwrap();
    // What `mv` is worth to its mover after `moves`.
    let worth = |moves: &str, mv: &Value| {
        let ran = folder.run(&format!("solve --json --moves '{moves} {},{}'", mv[0], mv[1]));
        (ran.code == Some(0)).then(|| 2 - rank(ran.json()["value"].as_str().unwrap()))
    };
    let mut found = 0;
    for (game, review) in reviewed(&folder, "--games 6 --player random --player random", "") {
        let (mut moves, mut before, mut due) = (String::new(), rank("draw"), Vec::new());
        for (ply, turn) in list(&game["turns"]).iter().enumerate() {
            let result = rank(if game["winner"].is_null() { "draw" } else { "win" });
            let after = worth(&moves, &turn["move"]).unwrap_or(result);
            if after < before {
                let mistake = &review["mistakes"][due.len()];
                assert_eq!(worth(&moves, &mistake["better"]).unwrap_or(2), before, "{mistake}");
                due.push(json!([ply, turn["seat"], turn["move"], before, after, true]));
            }
            (before, moves) =
                (2 - after, format!("{moves} {},{}", turn["move"][0], turn["move"][1]));
        }
        let facts = |one: &Value| {
            let [before, after] = ["before", "after"].map(|key| rank(one[key].as_str().unwrap()));
            json!([one["ply"], one["seat"], one["move"], before, after, one["proven"]])
        };
        assert_eq!(list(&review["mistakes"]).iter().map(facts).collect::<Vec<_>>(), due);
        found += due.len();
    }
    assert!(found >= 6);
}

#[test]
fn every_game_and_rule_is_reviewed_and_only_a_proof_is_called_one() {
    let folder = Folder::new();
    let plain = GAMES
        .iter()
        .filter(|game| game.has_position())
        .map(|game| (format!("{} --openings 2", game.presets[0].name), true));
    let others =
        ["--size 15 --line 5", "connect4 --block best", "ttt5", "ttt7", "connect4 --seats 3"];
    for (rules, is_exact) in plain.chain(others.map(|rules| (rules.into(), rules.contains("15")))) {
        let players = "--games 4 --player alphabeta:level=3 --player random";
        let mut found = 0;
        for (game, review) in reviewed(&folder, &format!("{rules} {players}"), "--nodes 3000") {
            let (turns, ahead) = (list(&game["turns"]), list(&review["ahead"]));
            assert_eq!(ahead.len(), turns.len() + 1);
            assert!(
                ahead.iter().flat_map(list).all(|one| (0.0..=1.0).contains(&one.as_f64().unwrap()))
            );
            if let Some(winner) = game["winner"].as_u64() {
                assert_eq!(ahead[turns.len()][winner as usize - 1], 1.0);
            }
            for mistake in list(&review["mistakes"]) {
                let ply = mistake["ply"].as_u64().unwrap();
                let turn = &turns[ply as usize];
                assert!(ply >= game["opening"].as_u64().unwrap_or(0));
                assert_eq!((&mistake["seat"], &mistake["move"]), (&turn["seat"], &turn["move"]));
                assert!(mistake["better"] != turn["move"] && mistake["better"] != turn["blocked"]);
                let has_two_proofs = mistake["before"].is_string() && mistake["after"].is_string();
                assert_eq!(mistake["proven"], has_two_proofs, "{rules}: {mistake}");
                assert!(is_exact || !has_two_proofs, "{rules}: {mistake}");
                found += 1;
            }
        }
        assert!(found > 0, "{rules}");
    }
}

#[test]
fn a_proven_mistake_in_connect_four_is_one_to_the_solver_too() {
    let folder = Folder::new();
    let rules = "connect4 --rows 4 --cols 5 --games 4 --player alphabeta:level=2 --player random";
    let mut found = 0;
    for (game, review) in reviewed(&folder, rules, "") {
        let column = |turn: &Value| (turn["move"][1].as_u64().unwrap() + 1).to_string();
        for mistake in list(&review["mistakes"]).iter().filter(|one| one["proven"] == true) {
            let turns = &list(&game["turns"])[..mistake["ply"].as_u64().unwrap() as usize];
            let moves: String = turns.iter().map(column).collect();
            let solved =
                folder.json(&format!("solve connect4 --rows 4 --cols 5 --moves '{moves}'"));
            assert_eq!(solved["value"], mistake["before"], "{moves}");
            found += 1;
        }
    }
    assert!(found > 0);
}

#[test]
fn one_game_is_told_in_words_and_a_bad_log_is_refused() {
    let folder = Folder::new();
    reviewed(&folder, "--games 3 --player bo=random --player alphabeta", "");
    let ran =
        folder.run("review m.jsonl --game 2").exits(0).prints("Game 2: alphabeta (seat 2) wins");
    let ran = ran.prints("bo (seat 1) plays").prints("turns a draw into a loss (proven). Better:");
    assert_eq!(ran.stdout.matches("Game").count(), 1);
    assert_eq!(folder.json("review m.jsonl --game 2")["games"][0]["game"], 2);
    folder.run("review m.jsonl --game 4").exits(1).says("there is no game 4");
    folder.write("forged.jsonl", folder.read("m.jsonl").replace(r#""winner":2"#, r#""winner":1"#));
    assert_eq!(folder.run("review forged.jsonl --json").exits(1).says("winner").stdout, "");
    let won = root().join("logs/nim.jsonl");
    folder
        .run(&format!("review {won:?}"))
        .prints("no mistake was found: it was won from the start");
    folder.write("empty.jsonl", folder.read("m.jsonl").lines().next().unwrap().to_owned() + "\n");
    assert_eq!(folder.json("review empty.jsonl"), json!({"games": []}));
}

#[test]
fn in_every_game_a_higher_level_wins_and_the_highest_is_alphabeta() {
    let folder = Folder::new();
    for preset in GAMES.iter().filter(|game| game.has_position()).map(|game| game.presets[0].name) {
        let play = |games: u32, one: &str, other: &str| {
            let players = format!("--player alphabeta:nodes=500,{one} --player {other}");
            let _ = std::fs::remove_file(folder.path("m.jsonl"));
            let rules = format!("{preset} --games {games} --seed levels --move-time 0");
            let summary = folder.json(&format!("run {rules} {players} --log m.jsonl"));
            [0, 1].map(|seat| summary["players"][seat]["wins"].as_u64().unwrap())
        };
        for (high, low) in [("level=2", "random"), ("level=5", "alphabeta:level=2")] {
            let [wins, losses] = play(60, high, low);
            assert!(wins > losses, "{preset}: {high} won {wins} and lost {losses}");
        }
        play(2, "level=8", "random");
        let highest = folder.games("m.jsonl");
        play(2, "", "random");
        assert_eq!(highest, folder.games("m.jsonl"));
    }
}

#[test]
fn a_lost_game_has_one_decisive_move_and_is_not_called_lost_sooner_than_is_known() {
    let folder = Folder::new();
    let rules = "othello --games 4 --player alphabeta:level=3 --player alphabeta:nodes=3000";
    let mut unproven = 0;
    for (game, review) in reviewed(&folder, rules, "--nodes 3000") {
        let decisive: Vec<_> =
            list(&review["mistakes"]).iter().filter(|one| one["decisive"] == true).collect();
        assert!(decisive.len() == 1 && decisive[0]["seat"] != game["winner"], "{review}");
        assert!(
            list(&review["mistakes"]).iter().all(|one| one["proven"] == true || one == decisive[0])
        );
        let Some(turn) = review["lost_by"].as_u64() else { continue };
        assert!(decisive[0]["proven"] == false && decisive[0]["ply"].as_u64() < Some(turn));
        let told = folder.run(&format!("review m.jsonl --nodes 3000 --game {}", game["game"]));
        let told =
            told.prints(&format!("already lost at turn {}", turn + 1)).prints("most decided");
        assert!(!told.stdout.contains("into a loss (an estimate)"));
        unproven += 1;
    }
    assert!(unproven > 0);
}
