//! Practice tables with pages, and with a trace.

use serde_json::{Value, json};

use super::Site;
use super::class::tile;
use crate::support::{Folder, eventually};

fn has_a_log(folder: &Folder) -> bool {
    folder.names("logs").iter().any(|name| name.ends_with(".jsonl"))
}

#[test]
fn tables_share_a_trace_and_a_page_shows_each_one_s_score_and_wire() {
    let folder = Folder::new();
    let site = Site::start(&folder, "serve --tables 2 --games 2 --port 0 --trace t.txt --http 0");
    // A caller that only tests the port opens a match, but nobody has dropped out of it.
    let caller = site.call_as("Table 1");
    site.shows("Table 1", "silent");
    drop(caller);
    site.shows("Table 1", "absent");
    for name in ["Table 1", "Table 2"] {
        site.join_as(name).play_on();
    }
    let state = site.until("/api/class/state", |all| tile(all, "Table 2")["results"]["games"] == 2);
    let id = tile(&state, "Table 2")["match"].as_str().unwrap().to_owned();
    assert!(site.socket(&format!("/api/matches/{id}/wire")).last().unwrap().contains("welcome"));
    let trace = folder.read("t.txt");
    assert!(trace.contains("table 1 seat 1 <") && trace.contains("table 2 seat 1 >"), "{trace}");
    eventually("a result", || site.referee.stdout().contains("table 2: ").then_some(()));
    assert!(!has_a_log(&folder));
}

#[test]
fn a_forfeit_at_a_table_can_be_stepped_through_though_nothing_is_logged() {
    let folder = Folder::new();
    let site = Site::gui(&folder).with_control_link();
    let settings = json!({ "preset": "ttt5", "games": 3, "players": [{ "kind": "random" }] });
    site.post("/api/class", json!({ "kind": "practice", "names": "Ann", "settings": settings }))
        .json();
    site.tell_class("add", "Bo").json();
    site.tell_class("add", "bo").is_refused(400, "has a table already");
    let mut bo = site.join_as("Bo");
    let turn = loop {
        let turn = bo.until("turn");
        if turn["game"] == 2 {
            break turn;
        }
        bo.answer(&turn);
    };
    for _ in 0..3 {
        bo.send(json!({ "type": "move", "id": turn["id"], "move": [99, 99] }));
    }
    let forfeit = site.until("/api/class/forfeits?name=Bo", |all| all[0].is_object())[0].clone();
    assert_eq!([&forfeit["cause"], &forfeit["opponents"][0]], ["illegal", "random"]);
    let game = site.get(&format!("/api/class/games/{}/2", forfeit["batch"])).json();
    assert!(game["players"] == json!(["Bo", "random"]) && game["winner"] == 2, "{game}");
    let own = site.socket("/api/class/student?name=Bo").next().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&own).unwrap()["results"]["forfeits"], 1);
    assert_eq!(site.get("/api/class/forfeits?name=Ann").json(), json!([]));

    site.tell_class("close", "").json();
    bo.until("bye");
    assert!(!has_a_log(&folder));
}
