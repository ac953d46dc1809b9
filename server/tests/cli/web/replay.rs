//! Logs over HTTP.

use serde_json::json;

use super::Site;
use crate::support::{Folder, eventually, field};

const MATCH: &str = "run --player random --player random --block winning --when-broke credit \
                     --on-draw carry --games 520 --seed replay --log a.jsonl";

#[test]
fn every_game_is_found_however_the_log_was_saved() {
    let folder = Folder::new();
    let summary = folder.json(MATCH);
    let saved_again = format!("\u{feff}{}", folder.read("a.jsonl").replace('\n', "\r\n\r\n"));
    folder.write("B.JSONL", &saved_again);
    let site = Site::start(&folder, "gui --no-open --http 0 --logs .");
    let dropped = site.send("/api/logs", &[], Some(saved_again.as_bytes())).json();
    let records = folder.games("a.jsonl");
    for name in ["a.jsonl", "B.JSONL", dropped["name"].as_str().unwrap()] {
        let overview = site.get(&format!("/api/logs/{name}")).json();
        assert_eq!(&overview["score"]["players"], field(&summary, "players"));
        for number in [1, 2, 256, 257, 258, 512, 513, 520] {
            let game = site.get(&format!("/api/logs/{name}/games/{number}")).json();
            let (record, frames) = (&records[number - 1], game["frames"].as_array().unwrap());
            assert_eq!(game["turns"], record["turns"]);
            assert_eq!(frames.len(), record["turns"].as_array().unwrap().len() + 1);
            assert_eq!(&frames.last().unwrap()["tokens"], field(record, "tokens"));
            assert_eq!(game["after"]["games"], number);
        }
        for number in [0, 521] {
            site.get(&format!("/api/logs/{name}/games/{number}"))
                .is_refused(404, "no verified game");
        }
    }
}

#[test]
fn a_log_that_changes_is_verified_again() {
    let folder = Folder::new();
    folder.json(MATCH);
    let site = Site::start(&folder, "gui --no-open --http 0 --logs .");
    let lines: Vec<_> = folder.read("a.jsonl").split_inclusive('\n').map(String::from).collect();
    let verdict = |text: String| {
        folder.write("a.jsonl", text);
        let log = site.get("/api/logs/a.jsonl").json();
        json!([log["verified"], log["score"]["games"], log["torn_line"], log["problem"]])
    };
    assert_eq!(verdict(lines[..4].concat() + "{\"ga"), json!([true, 3, 5, null]));
    assert_eq!(verdict(lines.concat()), json!([true, 520, null, null]));
    let problem = "line 301: game 300: it is missing; game 301 is here";
    assert_eq!(verdict(lines[..300].concat() + &lines[301]), json!([false, 299, null, problem]));
    assert_eq!(verdict(String::new())[0], false);
}

#[test]
fn the_list_counts_the_games_that_each_log_holds() {
    let folder = Folder::new();
    folder.json("run --player random --player random --games 300 --log whole.jsonl");
    let lines: Vec<_> =
        folder.read("whole.jsonl").split_inclusive('\n').map(String::from).collect();
    folder.write("empty.jsonl", &lines[0]);
    folder.write("torn.jsonl", lines[..4].concat() + &lines[4][..30]);
    folder.write("spaced.jsonl", lines[..3].concat() + &"\r\n".repeat(10_000));
    let list = Site::start(&folder, "gui --no-open --http 0 --logs .").get("/api/logs").json();
    for (name, games) in [("whole", 300), ("empty", 0), ("torn", 3), ("spaced", 2)] {
        let mut logs = list["logs"].as_array().unwrap().iter();
        let log = logs.find(|log| log["name"] == format!("{name}.jsonl")).unwrap();
        assert!(log["games"] == games && log["planned"] == 300, "{log}");
    }
}

#[test]
fn a_game_and_its_review_are_those_of_the_log_as_it_is_now() {
    let folder = Folder::new();
    let site = Site::start(&folder, "gui --no-open --http 0 --logs .");
    let mut reviews = Vec::new();
    for seed in ["a", "b"] {
        folder.json(&format!("run --player random --player random --seed {seed} --log new.jsonl"));
        std::fs::rename(folder.path("new.jsonl"), folder.path("a.jsonl")).unwrap();
        let review = site.get("/api/logs/a.jsonl/games/1/review").json();
        assert_eq!(review["ahead"], folder.json("review a.jsonl")["games"][0]["ahead"]);
        let game = site.get("/api/logs/a.jsonl/games/1").json();
        assert_eq!(game["turns"], folder.games("a.jsonl")[0]["turns"]);
        assert_eq!(review["commitment"], game["commitment"]);
        reviews.push(review["ahead"].clone());
    }
    assert_ne!(reviews[0], reviews[1]);
}

#[test]
fn a_running_match_that_takes_a_logs_name_is_not_taken_for_more_of_that_log() {
    let folder = Folder::new();
    folder.json("run --player random --player random --seed a --log a.jsonl");
    let site = Site::start(&folder, "gui --no-open --http 0 --logs .");
    let turns = || site.get("/api/logs/a.jsonl/games/1").json()["turns"].take();
    let before = turns();
    std::fs::remove_file(folder.path("a.jsonl")).unwrap();
    let _running = folder.start("run --games 100000 --pause 0.01 --log a.jsonl");
    eventually("games", || (folder.read("a.jsonl").lines().count() > 3).then_some(()));
    assert_ne!(turns(), before);
}
