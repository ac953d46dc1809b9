//! What players are sent, and who wins.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{RANDOM, folder_with_games};
use crate::support::{Folder, Wire};

fn of_type<'a>(messages: &'a [Value], kind: &'a str) -> impl Iterator<Item = &'a Value> {
    messages.iter().filter(move |message| message["type"] == kind)
}

#[test]
fn a_turn_has_legal_history_and_board_and_the_opener_gets_the_first_label() {
    let folder = folder_with_games();
    let game = "hex.py --param size=3 --games 2 --log m.jsonl";
    let referee = folder.start(&format!("serve {game} --player remote --player random --port 0"));
    let messages = referee.join(1).play_on();
    referee.finish().exits(0);
    let rules = &messages[0]["rules"];
    assert_eq!([&rules["game"], &rules["file"]], ["Hex", "hex.py"]);
    assert_eq!((&rules["params"], &rules["max_moves"]), (&json!({"size": 3}), &json!(1000)));
    let games = folder.games("m.jsonl");
    for turn in of_type(&messages, "turn") {
        let (game, ply) = (turn["game"].as_u64().unwrap(), turn["ply"].as_u64().unwrap());
        let turns = games[game as usize - 1]["turns"].as_array().unwrap();
        let moves: Vec<_> = turns[..ply as usize].iter().map(|turn| &turn["move"]).collect();
        assert_eq!(turn["history"], json!(moves));
        assert_eq!(turn["label"], if game == 1 { "X" } else { "O" });
        assert_eq!(turn["legal"].as_array().unwrap().contains(&json!("swap")), ply == 1);
    }
    assert_eq!(of_type(&messages, "turn").next().unwrap()["board"], json!(["...", "...", "..."]));
}

#[test]
fn in_our_own_games_a_turn_has_history_only_on_request() {
    let folder = Folder::new();
    let referee = folder.start("serve ttt1 --port 0 --no-log");
    let (mut plain, mut asking) = (referee.join(1), Wire::connect(&referee.seat(2).0));
    asking.send(json!({"type": "hello", "protocol": 1, "history": true}));
    for history in [json!([[0, 0]]), json!([[0, 0], [0, 1], [0, 2]])] {
        let turn = plain.until("turn");
        assert_eq!(turn.get("history"), None);
        plain.answer(&turn);
        let turn = asking.until("turn");
        assert_eq!(turn["history"], history);
        asking.answer(&turn);
    }
}

#[test]
fn dice_follow_from_the_seed_as_documented_and_the_highest_utility_wins() {
    let folder = folder_with_games();
    let game = "loaded_die.py --games 30 --seed dice --log m.jsonl";
    let referee = folder.start(&format!("serve {game} --player remote --player random --port 0"));
    let messages = referee.join(1).play_on();
    referee.finish().exits(0);
    let games = folder.games("m.jsonl");
    for game in &games {
        let turns = game["turns"].as_array().unwrap();
        let mut points = [0, 0];
        for (count, (before, turn)) in [game].into_iter().chain(turns).zip(turns).enumerate() {
            let hash = Sha256::digest(format!("dice/dice/{}/{count}", game["game"]));
            let number = u64::from_be_bytes(hash[..8].try_into().unwrap()) % (1 << 53);
            assert_eq!(before["rolls"], json!([if number < 1 << 51 { "low" } else { "high" }]));
            let gain = if turn["move"] == json!(["call", "high"]) { 3 } else { 0 };
            points[turn["seat"].as_u64().unwrap() as usize - 1] += gain;
        }
        let winner = (points[0] != points[1]).then(|| if points[0] > points[1] { 1 } else { 2 });
        assert_eq!((&game["winner"], &game["reason"]), (&json!(winner), &json!("utility")));
        assert!(points == [0, 0] || game["scores"] == json!(points), "{game}");
    }
    assert!(games.iter().any(|game| game["winner"].is_null()));
    for turn in of_type(&messages, "turn") {
        let history = turn["history"].as_array().unwrap();
        assert_eq!(history.len() as u64, 2 * turn["ply"].as_u64().unwrap() + 1);
        assert_eq!(history.last(), Some(&turn["legal"][0][1]));
    }
}

#[test]
fn a_game_of_three_goes_on_without_a_seat_that_is_out_which_cannot_win() {
    let folder = folder_with_games();
    let game = "race.py --param seats=3 --param goal=12 --games 12 --seed out --log m.jsonl";
    let referee = folder.start(&format!("serve {game} --player remote {RANDOM} --port 0"));
    let mut quitter = referee.join(1);
    for _ in 0..12 {
        let turn = quitter.until("turn");
        quitter.send(json!({"type": "yield", "id": turn["id"]}));
    }
    referee.finish().exits(0);
    let games = folder.games("m.jsonl");
    assert!(games.iter().all(|game| game["winner"] != 1 && game["reason"] == "utility"));
    assert!(games.iter().any(|game| game["winner"].is_null()), "it never made the last move");
    assert_eq!(games[1]["start"]["labels"], json!(["C", "A", "B"]));
    folder.run("verify m.jsonl --rules race.py").exits(0);
    folder.run("replay m.jsonl").exits(0).prints("Played at random for seat 1");
}

#[test]
fn a_game_is_a_draw_at_max_moves_and_betting_clocks_and_openings_work() {
    let folder = folder_with_games();
    folder.json(&format!("run race.py --param goal=99 --max-moves 7 {RANDOM} --log long.jsonl"));
    let game = &folder.games("long.jsonl")[0];
    assert_eq!(game["turns"].as_array().unwrap().len(), 7);
    assert_eq!((&game["winner"], &game["reason"]), (&Value::Null, &json!("max_moves")));

    let extras = "--betting --tokens 500 --time 100+1 --openings 3 --games 4 --log bets.jsonl";
    let summary = folder.json(&format!("run hex.py --param size=4 {RANDOM} {extras}"));
    let tokens = [0, 1].map(|seat| summary["players"][seat]["tokens"].as_i64().unwrap());
    assert_eq!(tokens[0] + tokens[1], 1000);
    assert!(folder.games("bets.jsonl").iter().all(|game| game["opening"] == 3 && game["pot"] == 0));
    for check in
        ["long.jsonl", "long.jsonl --rules race.py", "bets.jsonl", "bets.jsonl --rules hex.py"]
    {
        folder.run(&format!("verify {check}")).exits(0);
    }
}

#[test]
fn a_person_types_a_move_by_its_cells_its_text_or_its_json() {
    let folder = folder_with_games();
    let command = "run hex.py --param size=2 --player human --player human --log m.jsonl";
    folder
        .run_with_input(command, "z9\nB1\nswap\n[0,0]\n0 1\n")
        .exits(0)
        .says("moves: a1, b1, a2, b2");
    let turns = folder.games("m.jsonl")[0]["turns"].as_array().unwrap().clone();
    let moves: Vec<_> = turns.iter().map(|turn| &turn["move"]).collect();
    assert_eq!(json!(moves), json!([[0, 1], "swap", [0, 0], [0, 1]]));
}

#[test]
fn a_settings_file_finds_its_rules_beside_it_and_a_flag_overrides_one_parameter() {
    let folder = folder_with_games();
    folder.write(
        "course/Own.PY",
        format!("\u{feff}{}", folder.read("race.py").replace('\n', "\r\n")),
    );
    let settings = "preset = 'Own.PY'\nmax-moves = 50\nparam = { goal = 9, fault = 'print' }";
    folder.write("course/match.toml", settings);
    let command = format!("run course/match.toml --param goal=4 {RANDOM} --log m.jsonl --json");
    assert_eq!(folder.run(&command).exits(0).says("hello from the rules").json()["games"], 1);
    let rules = &folder.log("m.jsonl")[0]["rules"];
    assert_eq!((&rules["params"]["goal"], &rules["max_moves"]), (&json!(4), &json!(50)));
    // Neither the file's name nor its line endings make it another game.
    folder.run("verify m.jsonl --rules race.py").exits(0);
    assert_eq!(folder.names("course"), ["Own.PY", "match.toml"]);
}

#[test]
fn what_a_hosted_game_cannot_do_is_refused_with_the_fix() {
    let folder = folder_with_games();
    folder.write("book.txt", "a1\n");
    folder.write("empty.py", "");
    folder.json(&format!("run hex.py --param size=3 {RANDOM} --log m.jsonl"));
    for (command, words) in [
        ("run hxe.py", "there is no rules file"),
        ("run empty.py", "cannot load empty.py"),
        ("run hex.py --size 7", "--param size=VALUE"),
        ("run hex.py --param sise=7", "size"),
        ("run hex.py --param size", "NAME=VALUE"),
        ("run hex.py --param size=1", "size must be 2 or more"),
        ("run hex.py --seats 3", "use --seats 2"),
        ("run hex.py --block best", "leave out --block"),
        ("run hex.py --book book.txt", "--openings"),
        ("run ttt1 --param size=4", "--param is for a rules file"),
        ("run ttt1 --max-moves 4", "--max-moves is for a rules file"),
        ("export m.jsonl --format sgf", "use --format csv"),
        ("review m.jsonl", "add --rules hex.py"),
        ("replay m.jsonl --game 1 --ply 0 --request", "add --rules hex.py"),
        ("solve hex.py", "built-in"),
        ("book hex.py", "built-in"),
    ] {
        folder.run(command).exits(2).says(words);
    }
}

#[test]
fn the_terminal_tells_the_labels_and_the_rules_once_in_each_game() {
    let words = format!("run hex.py --param size=2 {RANDOM} --games 2 --no-log");
    let ran = folder_with_games().run(&words).exits(0);
    let ran = ran.prints("Seat 1 (random) is X and Seat 2 (random) is O.");
    let ran = ran.prints("Seat 1 (random) is O and Seat 2 (random) is X.");
    assert_eq!(ran.stdout.matches("X joins the top to the bottom").count(), 2);
}

#[test]
fn a_move_that_is_a_fraction_reaches_a_function_bot_exactly() {
    let folder = folder_with_games();
    let steps = "[step / 997 + 1 for step in range(1, 200)]";
    folder.write("race.py", folder.read("race.py").replace("[1, 2]", steps));
    folder.write("bot.py", "def choose_action(game, state):\n    return game.actions(state)[-1]\n");
    let summary =
        folder.json("run race.py --param goal=30 --player bot.py --player random --no-log");
    assert_eq!(summary["players"][0]["forfeits"], 0);
}

#[test]
fn a_player_that_is_loading_gets_its_welcome_but_no_seat_until_it_says_hello_again() {
    let folder = Folder::new();
    let referee = folder.start("serve ttt1 --player remote --player random --port 0 --no-log");
    let mut loading = Wire::connect(&referee.seat(1).0);
    loading.send(json!({"type": "hello", "protocol": 1, "loading": true}));
    loading.until("welcome");
    let mut ready = referee.join(1);
    ready.until("turn");
    loading.send(json!({"type": "hello", "protocol": 1}));
    assert_eq!(loading.until("error")["code"], "seat_taken");
}
