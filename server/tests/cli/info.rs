//! A move's `info`, and `--log-info`.

use serde_json::{Value, json};

use crate::support::Folder;

/// What the log has of a first move that came with `info`, in which KEY stands for the seat's key.
fn logged_turn(info: &Value, flags: &str) -> Value {
    let folder = Folder::new();
    let seats = "--player remote --player random --seat-keys --retries 0 --port 0 --log log";
    let referee = folder.start(&format!("serve {seats} {flags}"));
    let (mut wire, key) = (referee.join(1), referee.seat(1).1.unwrap());
    let id = wire.until("turn")["id"].clone();
    let answer = json!({"type": "move", "id": id, "move": [1, 1], "info": info});
    wire.write(format!("{answer}\n").replace("KEY", &key));
    wire.play_on();
    referee.finish().exits(0);
    folder.run("verify log").exits(0);
    assert!(!folder.read("log").contains(&key));
    folder.games("log")[0]["turns"][0].clone()
}

#[test]
fn the_log_keeps_info_and_times_only_when_asked() {
    let info = json!({"score": -0.25, "depth": 3, "nodes": 12_000_000_000_u64, "comment": "é ]"});
    let turn = logged_turn(&info, "--log-info");
    assert!(turn["info"] == info && turn["ms"].is_number(), "{turn}");
    assert_eq!(logged_turn(&info, ""), json!({"seat": 1, "move": [1, 1]}));
    assert_eq!(logged_turn(&info, "--time 600").get("info"), None);
}

#[test]
fn what_cannot_be_used_of_info_is_passed_over_and_costs_nothing() {
    for (sent, kept) in [
        (json!("my own field"), Value::Null),
        (json!([1, 2]), Value::Null),
        (json!({"score": "high", "depth": -1, "nodes": 2.0, "pv": []}), json!({"nodes": 2})),
        (json!({"comment": "a\nb\u{1b}c"}), json!({"comment": "a b c"})),
        (json!({"comment": "é".repeat(9000)}), json!({"comment": "é".repeat(200)})),
        (json!({"depth": 1, "other": "KEY"}), json!({"depth": 1})),
    ] {
        let turn = logged_turn(&sent, "--log-info");
        assert_eq!((&turn["move"], &turn["info"]), (&json!([1, 1]), &kept), "{sent}");
    }
    let turn = logged_turn(&json!({"comment": "mine is KEY"}), "--log-info");
    assert!(turn["info"]["comment"].as_str().unwrap().starts_with("mine is "));
}

#[test]
fn alphabeta_says_how_it_stands_in_every_game() {
    for game in ["ttt1 --size 4", "gomoku", "connect4", "othello", "nim --piles 3,4,5"] {
        let folder = Folder::new();
        let players = "--player alphabeta:nodes=3000 --player random --seed s";
        folder.json(&format!("run {game} {players} --games 1 --log-info --log log"));
        let game = &folder.games("log")[0];
        assert_eq!(game["winner"], 1);
        let turns = game["turns"].as_array().unwrap();
        let ours: Vec<_> = turns.iter().filter(|turn| turn["seat"] == 1).collect();
        for info in ours.iter().map(|turn| &turn["info"]) {
            assert!(info["nodes"].as_u64().unwrap() <= 3000 && info["depth"].is_u64(), "{info}");
            assert!((-100..=100).contains(&info["score"].as_i64().unwrap()), "{info}");
        }
        assert_eq!(ours.last().unwrap()["info"]["score"], 100);
        assert!(turns.iter().all(|turn| turn["ms"].is_number()));
    }
}
