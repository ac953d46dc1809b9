//! `referee export`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, openspiel_python, root};

const HEADING: &str =
    "game,ply,seat,position,move,result,reason,opening,blocked,ms,score,depth,nodes,comment";

fn rows(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    assert_eq!(reader.headers().unwrap().iter().collect::<Vec<_>>().join(","), HEADING);
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn csv_has_a_row_for_each_move_with_the_position_before_it_and_the_movers_result() {
    let folder = Folder::new();
    folder.write("book", "0,0 1,0 0,1 1,1");
    folder.json("run --games 2 --book book --log log");
    let text = folder.run("export log --format CSV").exits(0).stdout;
    let short: Vec<String> = rows(&text).iter().map(|row| row[..9].join("|")).collect();
    assert_eq!(short.len(), 10);
    assert_eq!(short[0], "1|0|1|.../.../...|0 0|1|line|1|");
    assert_eq!(short[3], "1|3|2|11./2../...|1 1|0|line|1|");
    assert_eq!(short[9], "2|4|2|22./11./...|0 2|1|line|0|");
    let second = folder.run("export log --format csv --game 2").exits(0).stdout;
    assert_eq!(rows(&second), rows(&text)[5..]);

    folder.json("run --log drawn");
    let drawn = rows(&folder.run("export drawn --format csv").stdout);
    assert!(drawn.len() == 9 && drawn.iter().all(|row| row[5] == "0.5"));
    folder.json("run nim --piles 3,4,5 --games 1 --player alphabeta --log nim");
    assert_eq!(rows(&folder.run("export nim --format csv").stdout)[0][3..6], ["3 4 5", "0 2", "1"]);
}

/// A log of gomoku in which seat 1, of this name, makes one move with `comment` and then yields.
fn log_with_text(name: &str, comment: &str) -> Folder {
    let folder = Folder::new();
    let flags = "--player remote --player random --time 600+1 --log-info --port 0 --log log";
    let referee = folder.start(&format!("serve gomoku {flags}"));
    let mut wire = crate::support::Wire::connect(&referee.seat(1).0);
    wire.send(json!({"type": "hello", "protocol": 1, "name": name}));
    wire.until("turn");
    let info = json!({"score": -3, "comment": comment});
    wire.send(json!({"type": "move", "id": 1, "move": [0, 14], "info": info}));
    wire.until("turn");
    wire.send(json!({"type": "yield", "id": 2}));
    wire.until("bye");
    drop(wire);
    referee.finish().exits(0);
    folder
}

#[test]
fn a_comment_is_no_formula() {
    let folder = log_with_text("a", "=1+1, \"so\"");
    let rows = rows(&folder.run("export log --format csv").exits(0).stdout);
    assert_eq!(rows.len(), 2);
    assert_eq!(rows[0][10..], ["-3", "", "", "'=1+1, \"so\""]);
}

#[test]
fn what_cannot_be_exported_prints_nothing() {
    let folder = Folder::new();
    folder.json("run connect4 --player random --player random --games 2 --log log");
    folder.write("edited", folder.read("log").replacen(r#""game":2"#, r#""game":3"#, 1));
    for (words, code, why) in [
        ("log --format sgf", 2, "rules of gomoku and othello, but not those of Connect Four, 6×7"),
        ("log --format pgn", 2, "possible values: sgf, csv"),
        ("log --format csv --game 3", 1, "there is no game 3"),
        ("edited --format csv", 1, "line 3"),
    ] {
        assert_eq!(folder.run(&format!("export {words}")).exits(code).says(why).stdout, "");
    }
}

/// The nodes of each game of `log`, as sgfmill reads them.
fn read_by_sgfmill(folder: &Folder) -> Vec<Vec<Value>> {
    folder.write("games.sgf", folder.run("export log --format sgf").exits(0).stdout);
    let mut python = Command::new(openspiel_python());
    python.arg(root().join("server/tests/programs/sgf_reader.py")).arg("games.sgf");
    serde_json::from_value(folder.spawn(&mut python).finish().exits(0).json()).unwrap()
}

#[test]
#[ignore = "needs sgfmill, which .ci/players installs"]
fn an_outside_parser_reads_every_move_and_result_of_the_sgf() {
    for (preset, number, size) in [("gomoku", "4", "15"), ("othello", "2", "8")] {
        let folder = Folder::new();
        let players = "--player one=random --player two=random";
        folder.json(&format!("run {preset} {players} --games 30 --seed s --log log"));
        let (read, logged) = (read_by_sgfmill(&folder), folder.games("log"));
        assert_eq!(read.len(), 30);
        for (nodes, game) in read.iter().zip(&logged) {
            let colour = |seat: &Value| if *seat == game["first"] { "B" } else { "W" };
            let root = &nodes[0];
            assert_eq!([&root["GM"][0], &root["SZ"][0]], [number, size]);
            assert_eq!(root["PB"][0], if game["first"] == 1 { "one" } else { "two" });
            let margin = game["scores"].as_array().map(|both| {
                both[0].as_i64().unwrap().abs_diff(both[1].as_i64().unwrap()).to_string()
            });
            let won = format!("{}+{}", colour(&game["winner"]), margin.unwrap_or_default());
            assert_eq!(root["RE"][0], if game["winner"].is_null() { "0" } else { &won });
            let node = |turn: &Value| {
                let letter =
                    |at: usize| char::from(b'a' + turn["move"][at].as_u64().unwrap() as u8);
                let row = match preset {
                    "othello" => (turn["move"][0].as_u64().unwrap() + 1).to_string(),
                    _ => letter(0).to_string(),
                };
                json!({colour(&turn["seat"]): [format!("{}{row}", letter(1))]})
            };
            assert_eq!(
                nodes[1..],
                Vec::from_iter(game["turns"].as_array().unwrap().iter().map(node))
            );
            if preset == "othello" {
                assert_eq!(
                    [&root["AB"], &root["AW"]],
                    [&json!(["e4", "d5"]), &json!(["d4", "e5"])]
                );
            }
        }
    }
}

#[test]
#[ignore = "needs sgfmill, which .ci/players installs"]
fn names_and_comments_stay_text_in_the_sgf() {
    let nasty = "é];W[aa])(\\";
    let nodes = &read_by_sgfmill(&log_with_text(nasty, nasty))[0];
    assert_eq!(nodes.len(), 3);
    assert_eq!([&nodes[0]["PB"][0], &nodes[0]["RE"][0], &nodes[0]["TM"][0]], [nasty, "W+R", "600"]);
    let comment = nodes[1]["C"][0].as_str().unwrap();
    assert!(comment.starts_with("score -3, ") && comment.ends_with(nasty), "{comment}");
    assert!(nodes[1]["B"][0] == "oa" && nodes[1]["BL"].is_array());
}
