//! Resuming a stopped match, from the site and at the terminal.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::{Site, players};
use crate::support::{Folder, KeptPorts, Running, root};

/// The address and the key of each seat.
fn seats(site: &Site, path: &str) -> Vec<(Value, Value)> {
    let (state, keys) = (site.get(path).json(), site.get(&format!("{path}/keys")).json());
    let seats = state["seats"].as_array().unwrap().iter().zip(keys.as_array().unwrap());
    seats.map(|(seat, key)| (seat["address"].clone(), key.clone())).collect()
}

/// Leaves `logs/NAME` unfinished, with seat 1 remote. Returns that seat's address and key.
fn interrupt(folder: &Folder, name: &str, flags: &str) -> (String, Option<String>) {
    std::fs::create_dir_all(folder.path("logs")).unwrap();
    let referee = folder.start(&format!("serve --player remote --log logs/{name} {flags}"));
    let mut player = referee.join(1);
    player.until("turn");
    kill(referee)
}

fn kill(referee: Running) -> (String, Option<String>) {
    let seat = referee.seat(1);
    referee.signal(Signal::SIGKILL);
    referee.finish();
    seat
}

#[test]
fn resume_keeps_the_ports_and_the_keys_or_the_lack_of_them() {
    let (folder, kept) = (Folder::new(), KeptPorts::new(4));
    let flags = |port, keys| format!("--player random --seed same --port {port} {keys}");
    let with_key = interrupt(&folder, "a.jsonl", &flags(kept.first, "--seat-keys"));
    let without = interrupt(&folder, "b.jsonl", &flags(kept.first + 2, ""));
    assert_eq!(kill(folder.start("resume logs/b.jsonl")), without);
    std::fs::rename(folder.path("logs/a.jsonl"), folder.path("logs/renamed.jsonl")).unwrap();
    let referee = folder.start("resume logs/renamed.jsonl");
    assert_eq!(referee.seat(1), with_key);
    referee.join(1).play_on();
    referee.finish().exits(0);
    let key = with_key.1.unwrap();
    assert!(!folder.read("logs/renamed.jsonl").contains(&key));
    assert!(!folder.read("logs/seats.json").contains(&key), "a finished match is forgotten");
}

#[test]
fn a_match_that_never_began_is_resumed_once_after_a_restart() {
    let folder = Folder::new();
    let site = Site::gui(&folder).with_control_link();
    let request = json!({ "players": players(&["remote", "human"]), "seat_keys": true });
    let path = site.start_match(request);
    let (id, before) = (site.get(&path).json()["id"].clone(), seats(&site, &path));
    assert_eq!(site.get("/api/stopped").json(), json!([]));
    drop(site);

    let site = Site::gui(&folder).with_control_link();
    assert_eq!(site.get("/api/stopped").json()[0]["id"], id);
    let resumed = site.post("/api/stopped", json!({ "id": id })).json();
    assert_eq!(site.post("/api/stopped", json!({ "id": id })).json(), resumed);
    let keys =
        |seats: Vec<(Value, Value)>| seats.into_iter().map(|seat| seat.1).collect::<Vec<_>>();
    assert_eq!(keys(seats(&site, &site.latest())), keys(before));
}

#[test]
fn a_seat_whose_port_was_taken_meanwhile_moves_and_says_so() {
    let (folder, kept) = (Folder::new(), KeptPorts::new(2));
    let (address, _) =
        interrupt(&folder, "m.jsonl", &format!("--player random --port {}", kept.first));
    let _squatter = std::net::TcpListener::bind(&address).unwrap();
    folder.run("resume logs/m.jsonl").exits(1).says("already in use");
    let site = Site::gui(&folder);
    site.post("/api/stopped", json!({ "log": "m.jsonl" })).json();
    let note = site.get(&site.latest()).json()["notes"][0].to_string();
    assert!(note.contains(&format!("since {} is in use", kept.first)), "{note}");
}

#[test]
fn the_site_resumes_no_log_that_asks_for_more_than_a_page_may() {
    let folder = Folder::new();
    folder.write("player.py", include_str!("../../../../examples/player.py"));
    interrupt(&folder, "command.jsonl", "--player 'cmd:python3 player.py' --port 0");
    interrupt(&folder, "network.jsonl", "--player random --port 0 --bind 0.0.0.0");
    folder.write("outside.jsonl", folder.read("logs/network.jsonl"));
    folder.write("hex.py", include_str!("../../../../examples/games/hex.py"));
    interrupt(&folder, "hosted.jsonl", "hex.py --player random --port 0");
    folder.run("run --log logs/finished.jsonl").exits(0);

    let site = Site::gui(&folder);
    for (name, status, words) in [
        ("command.jsonl", 400, "a page runs no command"),
        ("hosted.jsonl", 400, "start `referee gui hex.py`"),
        ("network.jsonl", 400, "open to the network"),
        ("finished.jsonl", 409, "the match is over"),
        ("../outside.jsonl", 404, "has left the log folder"),
    ] {
        site.post("/api/stopped", json!({ "log": name })).is_refused(status, words);
    }
    assert_eq!(site.get("/api/matches").json(), json!([]));

    let site = Site::start(&folder, "gui hex.py --no-open --http 0.0.0.0:0");
    site.get("/api/stopped").is_refused(403, "control link");
    site.post("/api/stopped", json!({ "log": "hosted.jsonl" })).is_refused(403, "control link");
    site.with_control_link().post("/api/stopped", json!({ "log": "hosted.jsonl" })).json();
}

#[test]
fn stopped_matches_of_version_1_resume_with_their_keys_and_pace() {
    let folder = Folder::new();
    for file in ["seats.json", "m.jsonl"] {
        let sample = root().join("server/tests/samples/stopped-v1").join(file);
        folder.write(&format!("logs/{file}"), std::fs::read(sample).unwrap());
    }
    let kept: Value = serde_json::from_str(&folder.read("logs/seats.json")).unwrap();
    let site = Site::gui(&folder).with_control_link();
    assert_eq!(site.get("/api/stopped").json().as_array().unwrap().len(), 2);
    for entry in kept["matches"].as_array().unwrap() {
        site.post("/api/stopped", json!({ "id": entry["id"] })).json();
        let path = site.latest();
        assert_eq!(seats(&site, &path)[0].1, entry["seats"][0]["key"]);
        assert_eq!(site.get(&path).json()["pause"], 0.25);
    }
}
