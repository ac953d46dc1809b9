//! People read a forfeit and a result in the same words everywhere, while the log keeps its own.

use crate::support::{Folder, root};

/// It always plays the top of the fourth column.
const BOT: &str = r#"
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "welcome":
        print(json.dumps({"type": "hello", "protocol": 1}), flush=True)
    if message["type"] == "turn":
        print(json.dumps({"type": "move", "id": message["id"], "move": [0, 3]}), flush=True)
"#;

const SHOWN: &str = "column 4, sent as [0,3], has the wrong row: a disc there lands on [5,3]";
const LOGGED: &str = "[0,3] is not where a disc lands";

#[test]
fn a_forfeit_names_the_player_and_the_column_in_every_command() {
    let folder = Folder::new();
    folder.write("top/top.py", BOT);
    let bot = "stdio:python3 top/top.py";
    let players = format!("--player 'Ann={bot}' --player random");
    folder
        .run(&format!("run connect4 {players} --log m.jsonl"))
        .says(&format!("seat 1 (Ann) forfeits game 1 (illegal): {SHOWN}; it sent: {{"));
    assert!(folder.read("m.jsonl").contains(LOGGED));
    folder.run("replay m.jsonl").exits(0).prints(SHOWN);
    folder.run("review m.jsonl --nodes 10").exits(0).prints(SHOWN);
    folder.run(&format!("check '{bot}' --connect4 --no-sandbox")).exits(1).prints(SHOWN);
    folder
        .run(&format!("tournament connect4 {players} --games 2 --openings 0 --no-sandbox --out t"))
        .prints("Ann forfeited 2 games: illegal: column 4, sent as [0,3], has the wrong row");
    assert!(folder.read("t/standings.json").contains(&format!(r#""fault": "illegal: {LOGGED}"#)));
}

#[test]
fn a_released_log_reads_without_ids() {
    let folder = Folder::new();
    let released = root().join("server/tests/samples/log-v1-stopped.jsonl");
    let crash = "the program exited with status 1";
    let log = std::fs::read_to_string(released).unwrap();
    folder.write("m.jsonl", log.replace(crash, "no answer to id 1 within 2 s"));
    let printed = folder.run("replay m.jsonl").prints("no answer within 2 s").stdout;
    assert!(!printed.contains("id 1"), "{printed}");
}

#[test]
fn the_winners_count_comes_first() {
    let folder = Folder::new();
    let players = "--player random --player alphabeta:nodes=2000";
    folder.json(&format!("run othello --size 6 {players} --seed count --log m.jsonl"));
    let game = &folder.games("m.jsonl")[0];
    assert_eq!(game["winner"], 2);
    let count = format!("on the count of discs ({}–{})", game["scores"][1], game["scores"][0]);
    folder.run("replay m.jsonl").exits(0).prints(&count);
}
