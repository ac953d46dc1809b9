//! While a match runs, a player's `info` is for that player and for the control link.

use serde_json::json;

use super::Site;
use crate::support::{Folder, eventually};

#[test]
fn the_wire_and_the_log_show_thoughts_to_others_only_after_the_match() {
    let folder = Folder::new();
    folder.write("logs/.keep", "");
    let words =
        "serve --port 0 --http 0 --seat-keys --games 2 --move-time 0 --log-info --log logs/m.jsonl";
    let site = Site::start(&folder, &format!("{words} --stay"));
    let mut players = [1, 2].map(|seat| site.referee.join(seat));
    for (player, thought) in players.iter_mut().zip(["first plan", "second plan"]) {
        let turn = player.until("turn");
        player.write(format!("{{'info': 'broken {thought}'}}\n"));
        player.until("turn");
        player.send(json!({"type": "move", "id": turn["id"], "move": turn["legal"][0], "info": {"comment": thought}}));
    }
    let turn = players[0].until("turn");
    let path = format!("{}/wire", site.latest());
    let sees = |authority: Option<String>| {
        let wire = site.socket_with(&path, authority.as_deref()).next().unwrap();
        assert_eq!(wire.matches(r#"\"move\":["#).count(), 2, "{wire}");
        ["first plan", "second plan"].map(|thought| wire.contains(thought))
    };
    let key_of = |seat| site.referee.seat(seat).1.map(|key| format!("Bearer {key}"));
    assert_eq!(sees(None), [false, false]);
    assert_eq!(sees(Some("Bearer 23456789".into())), [false, false]);
    assert_eq!([sees(key_of(1)), sees(key_of(2))], [[true, false], [false, true]]);
    assert_eq!(sees(Some(site.authority())), [true, true]);

    players[0].send(json!({"type": "yield", "id": turn["id"]}));
    let turn = players[1].until("turn");
    let replay = Site::gui(&folder);
    let has_thoughts = |site: &Site| {
        site.get("/api/logs/m.jsonl/games/1").json().to_string().contains("first plan")
    };
    eventually("the first game", || {
        folder.read("logs/m.jsonl").contains("first plan").then_some(())
    });
    assert!(!has_thoughts(&replay) && has_thoughts(&replay.with_control_link()));

    players[1].send(json!({"type": "yield", "id": turn["id"]}));
    site.until(&site.latest(), |state| state["status"] == "over");
    assert_eq!(sees(None), [true, true]);
    assert!(has_thoughts(&Site::gui(&folder)));
}
