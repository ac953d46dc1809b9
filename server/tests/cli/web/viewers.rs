//! A crowd on one match. What it costs is measured by the benchmark's `viewers` section.

use serde_json::{Value, json};
use tungstenite::Message;

use super::{Site, players};
use crate::support::{Folder, eventually};

#[test]
fn two_hundred_viewers_see_the_end_though_one_never_reads() {
    let folder = Folder::new();
    let site = Site::gui(&folder);
    let request = json!({ "games": 1_000_000_000, "size": 9, "players": players(&["random"; 9]) });
    let path = site.start_match(request);
    let viewers = || site.get("/api/matches").json()[0]["viewers"].clone();
    let _deaf = site.socket(&format!("{path}/live"));
    let readers: Vec<_> = (1..200)
        .map(|_| site.socket(&format!("{path}/live")))
        .map(|viewer| std::thread::spawn(|| viewer.last()))
        .collect();
    // Nothing is queued for the one that does not read: once its socket is full, it is dropped.
    eventually("the deaf viewer to be dropped", || (viewers() == 199).then_some(()));
    let played = site.get(&path).json()["score"]["games"].as_u64();
    site.until(&path, |state| state["score"]["games"].as_u64() > played.max(Some(300)));
    site.control(&path, "stop").json();
    let end = site.get(&path).text;
    for reader in readers {
        assert_eq!(reader.join().unwrap().as_ref(), Some(&end));
    }
    assert_eq!(site.socket(&format!("{path}/live")).collect::<Vec<_>>(), [end.as_str()]);
    let end: Value = serde_json::from_str(&end).unwrap();
    assert!((64..=128).contains(&end["chart"].as_array().unwrap().len()));
}

#[test]
fn each_ping_gets_one_pong_with_its_payload() {
    let folder = Folder::new();
    let site = Site::gui(&folder);
    let path = site.start_match(json!({ "players": players(&["human", "human"]) }));
    let mut socket = site.socket(&format!("{path}/live")).0;
    for payload in [&b"first"[..], &[0xff; 125], b"", b"last"] {
        socket.send(Message::Ping(payload.into())).unwrap();
        let pong = std::iter::repeat_with(|| socket.read().unwrap()).find(Message::is_pong);
        assert_eq!(pong, Some(Message::Pong(payload.into())));
    }
}

#[test]
fn a_match_is_the_same_with_a_page_as_without() {
    let folder = Folder::new();
    let words = "run ttt3M --player random --player random --games 300 --seed same";
    folder.json(&format!("{words} --log plain.jsonl"));
    folder.json(&format!("{words} --log shown.jsonl --http 0 --concurrency 2"));
    folder.json(&format!("{words} --log single.jsonl --http 0"));
    assert_eq!(folder.games("plain.jsonl"), folder.games("single.jsonl"));
    assert_eq!(folder.games("plain.jsonl"), folder.games("shown.jsonl"));
}
