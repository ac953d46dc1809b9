//! A tournament's pages: opening one, its lobby, latecomers, and staying up.

use std::process::Command;

use serde_json::{Value, json};

use super::{Reply, Site};
use crate::support::{Folder, Running, Wire, eventually, root};

pub(super) const STATE: &str = "/api/class/state";

impl Site {
    /// Starts the tournament of `command` with pages, and starts its round from there. Until its
    /// first game, it then waits for remote players however long they take to connect.
    pub fn start_round(folder: &Folder, command: &str) -> Running {
        let site = Site::start(folder, &format!("{command} --http 0")).with_control_link();
        site.tell_class("start", "").json();
        site.referee
    }

    pub(super) fn tell_class(&self, action: &str, name: &str) -> Reply {
        self.post("/api/class/control", json!({ "action": action, "name": name }))
    }

    /// A state can be a moment old, and so lack a latecomer.
    pub(super) fn tile(&self, name: &str) -> Value {
        tile(&self.until(STATE, |all| tile(all, name).is_object()), name)
    }

    /// Waits until the lobby shows `name` in `state`, and returns the page's whole state.
    pub(super) fn shows(&self, name: &str, state: &str) -> Value {
        self.until(STATE, |all| tile(all, name)["state"] == state)
    }

    pub(super) fn call_as(&self, name: &str) -> Wire {
        Wire::connect(&format!("127.0.0.1:{}", self.tile(name)["port"]))
    }

    pub(super) fn join_as(&self, name: &str) -> Wire {
        let mut wire = self.call_as(name);
        wire.send(json!({ "type": "hello", "protocol": 1 }));
        wire
    }

    /// Starts the Python starter, to play as `name` again and again.
    pub(super) fn student(&self, folder: &Folder, name: &str) -> Running {
        let mut python = Command::new("python3");
        python.arg(root().join("examples/player.py")).arg("127.0.0.1");
        folder.spawn(python.args([&self.tile(name)["port"].to_string(), "--again"]))
    }

    fn open_tournament(&self, names: &str, settings: Value) -> Reply {
        self.post(
            "/api/class",
            json!({ "kind": "tournament", "names": names, "settings": settings }),
        )
    }
}

pub(super) fn tile(state: &Value, name: &str) -> Value {
    let mut tiles = state["lobby"].as_array().unwrap().iter();
    tiles.find(|tile| tile["name"] == name).cloned().unwrap_or_default()
}

pub(super) fn row(report: &Value, name: &str) -> Value {
    report["standings"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap().clone()
}

fn tournament(folder: &Folder, flags: &str) -> Site {
    Site::start(folder, &format!("tournament --port 0 --http 0 --out out --json {flags}"))
        .with_control_link()
}

#[test]
fn no_request_can_make_a_class_run_a_command() {
    let folder = Folder::new();
    let touch = format!("\"x=cmd:touch '{}'\"", folder.path("ran").display());
    folder
        .run(&format!("tournament --player random --player {touch} --out logs/old --no-sandbox"))
        .exits(0);
    std::fs::remove_file(folder.path("ran")).unwrap();
    std::fs::remove_dir_all(folder.path("logs/old/logs")).unwrap();
    folder.run("tournament --player random --player random --out outside").exits(0);
    let site = Site::gui(&folder).with_control_link();
    for program in [
        "cmd:touch ran",
        "stdio:touch ran",
        "gomocup:touch ran",
        "gtp:touch ran",
        "y=cmd:touch ran",
    ] {
        let roster = format!("name,player\nAnn,remote\nBo,{program}");
        site.send("/api/class/roster", &[], Some(roster.as_bytes())).is_refused(400, "no command");
        for kind in ["tournament", "practice"] {
            let request = json!({ "kind": kind, "names": roster, "settings": {} });
            site.post("/api/class", request).is_refused(400, "no command");
            let settings = json!({ "players": [{ "kind": program }] });
            let request = json!({ "kind": kind, "names": "Ann\nBo", "settings": settings });
            site.post("/api/class", request).is_refused(400, "cannot start the player");
        }
    }
    site.open_tournament("Ann\nBo", json!({ "out": "ran" })).is_refused(400, "cannot set");
    let stored = |name: &str| {
        site.post("/api/class", json!({ "kind": "stored", "folder": name, "settings": {} }))
    };
    stored("old").is_refused(400, "no command");
    stored("../outside").is_refused(404, "no such tournament");
    assert_eq!(site.get("/api/class/stored").json(), json!([]));
    assert_eq!(site.get("/api/class").json(), json!(null));
    assert!(!folder.path("ran").exists());
}

#[test]
fn a_guest_can_follow_a_class_but_not_control_it_or_learn_a_key() {
    check_a_guest("0.0.0.0:0");
    check_a_guest("127.0.0.1:0");
}

fn check_a_guest(address: &str) {
    let folder = Folder::new();
    let site = Site::start(&folder, &format!("gui --no-open --http {address} --port 0"));
    let as_teacher = |path: &str, body: Option<Value>| {
        let body = body.map(|body| body.to_string().into_bytes());
        site.send(path, &[("authorization", &site.authority())], body.as_deref()).json()
    };
    let request = json!({ "kind": "practice", "names": "Ann", "settings": { "seat_keys": true } });
    site.post("/api/class", request.clone()).is_refused(403, "control link");
    as_teacher("/api/class", Some(request));
    let key = as_teacher("/api/class/keys", None)["Ann"].as_str().unwrap().to_owned();
    for action in ["start", "free", "add", "remove", "reset_scores", "close"] {
        site.tell_class(action, "Ann").is_refused(403, "control link");
    }
    for path in
        ["/api/class/keys", "/api/tournament/keys", "/api/class/stored", "/api/class/recent"]
    {
        site.get(path).is_refused(403, "control link");
    }
    let check =
        |key: &str| site.post("/api/class/keys", json!({ "name": "Ann", "key": key })).json();
    assert_eq!([&check(&key)["right"], &check("23456789")["right"]], [true, false]);

    // A bare connection opens a match with a free seat, which a browser must not get.
    let _caller = site.call_as("Ann");
    let state = site.until(STATE, |state| tile(state, "Ann")["match"].is_string());
    let path = format!("/api/matches/{}", tile(&state, "Ann")["match"].as_str().unwrap());
    site.post(&format!("{path}/seats/1"), json!({})).is_refused(409, "a class's");
    site.control(&path, "stop").is_refused(403, "control link");
    for (route, body) in [("free", json!({})), ("link", json!({ "action": "cut" }))] {
        site.post(&format!("{path}/seats/1/{route}"), body).is_refused(403, "control link");
    }
    let own = site.socket("/api/class/student?name=Ann").next().unwrap();
    assert!(![state.to_string(), site.get(&path).text, own].concat().contains(&key));
}

#[test]
fn a_dropped_roster_is_read_as_a_file_is() {
    let folder = Folder::new();
    let site = Site::gui(&folder).with_control_link();
    let text = "\u{feff}ID\tName\r\n1\tZoë\r\n\r\n2\tBo\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, b"Zo\xeb\rBo"] {
        let players = site.send("/api/class/roster", &[], Some(bytes)).json();
        assert_eq!([&players[0]["name"], &players[1]["name"]], ["Zoë", "Bo"]);
    }
    site.open_tournament("Ann", json!({})).is_refused(400, "at least 2 players");
    site.open_tournament("Ann\nann", json!({})).is_refused(400, "repeats the name");
    assert!(!folder.path("logs").exists());
}

#[test]
fn the_lobby_tells_a_bare_connection_and_a_dead_bot_from_a_player() {
    let folder = Folder::new();
    let site = tournament(&folder, "--player Ann=remote --player Bo=remote --move-time 0");
    let bare = site.call_as("Ann");
    site.shows("Ann", "silent");
    drop(bare);
    site.shows("Ann", "absent");

    let (mut ann, mut bo) = (site.join_as("Ann"), site.join_as("Bo"));
    site.shows("Bo", "connected");
    site.tell_class("start", "").json();
    let seat = tile(&site.shows("Ann", "playing"), "Ann")["seat"].clone();
    let (mover, name, other) = if seat == 1 { (&mut ann, "Bo", bo) } else { (&mut bo, "Ann", ann) };
    mover.until("turn");
    drop(other);
    assert_eq!(site.shows(name, "dropped")["waiting_for"], json!([name]));
}

#[test]
fn a_round_that_is_started_with_nobody_there_waits() {
    let folder = Folder::new();
    let players = "--player Ann=remote --player random --player alphabeta";
    let site = tournament(&folder, &format!("{players} --join-time 1"));
    site.post("/api/tournament/start", json!({})).json();
    let state = site.until(STATE, |state| state["idle"] == true && state["report"]["games"] == 2);
    assert_eq!(state["waiting_for"], json!(["Ann"]));
    let _ann = site.student(&folder, "Ann");
    assert_eq!(site.referee.finish().exits(0).says("--stay keeps them up").json()["games"], 6);
}

#[test]
fn a_bot_that_kept_timing_out_plays_once_it_is_run_again() {
    let folder = Folder::new();
    let site =
        tournament(&folder, "--player Ann=remote --player random --games 6 --move-time 1.5 --stay");
    let mut slow = site.join_as("Ann");
    site.tell_class("start", "").json();
    for _ in 0..3 {
        let turn = slow.until("turn");
        slow.until("end");
        slow.answer(&turn);
    }
    // The same program, joining again by itself, is not taken for a corrected one.
    slow.until("bye");
    let again = site.join_as("Ann");
    let state = site.until(STATE, |state| state["idle"] == true);
    assert!(tile(&state, "Ann")["state"] == "stuck" && state["report"]["games"] == 3, "{state}");

    drop(again);
    let _corrected = site.student(&folder, "Ann");
    let state = site.until(STATE, |state| state["stage"] == "over");
    assert_eq!(row(&state["report"], "Ann")["games"], 6);
    let forfeits = site.get("/api/class/forfeits?name=Ann").json();
    assert_eq!([&forfeits[2]["cause"], &forfeits[2]["opponents"][0]], ["timeout", "random"]);
    let game = site.get(&format!("/api/class/games/{}/3", forfeits[2]["batch"])).json();
    assert_eq!(game["reason"], "timeout");
    site.get("/api/class/games/99/1").is_refused(404, "not kept");
}

#[cfg(unix)]
#[test]
fn a_latecomer_disturbs_no_game_catches_up_and_is_still_there_in_the_next_run() {
    let folder = Folder::new();
    let flags = "--player random --player alphabeta --player Ann=remote --games 3 --move-time 0";
    let site = tournament(&folder, &format!("{flags} --stay --concurrency 2"));
    let mut ann = site.join_as("Ann");
    site.tell_class("start", "").json();
    let turn = ann.until("turn");
    site.tell_class("add", " ann ").is_refused(400, "already");
    site.tell_class("add", " ").is_refused(400, "needs a name");
    for name in ["Cy", "Bo"] {
        site.tell_class("add", name).json();
    }
    ann.answer(&turn);
    assert_eq!(ann.play_on().last().unwrap()["summary"]["games"], 3);
    let _students = ["Ann", "Bo", "Cy"].map(|name| site.student(&folder, name));
    let live = site.until(STATE, |state| state["stage"] == "over")["report"].clone();
    assert_eq!(live["games"], 30);
    assert!(folder.read("out/seats.csv").contains("Cy,"));
    eventually("the report", || {
        folder.read("out/standings.json").contains(r#""games": 30"#).then_some(())
    });
    site.referee.signal(nix::sys::signal::Signal::SIGINT);
    assert_eq!(site.referee.finish().exits(0).json(), live);
    assert_eq!(folder.json("standings out"), live);
    folder.run("verify out").exits(0);

    let again = format!("tournament --port 0 --http 0 --out out --json {flags}");
    assert_eq!(folder.run(&again).exits(0).says("with --stay they show").json(), live);
    let site = tournament(&folder, &format!("{flags} --stay"));
    let state = site.get("/api/tournament").json();
    assert!(state["stage"] == "over" && state["report"] == live, "{state}");
}

#[test]
fn a_page_s_tournament_can_be_closed_and_opened_again() {
    let folder = Folder::new();
    let site = Site::gui(&folder).with_control_link();
    let settings = json!({ "preset": "nim", "games": 2, "players": [{ "kind": "s1" }] });
    assert_eq!(site.open_tournament("Ann\nBo", settings.clone()).status, 201);
    site.open_tournament("Cy\nDi", settings).is_refused(409, "close it first");
    let ann = site.student(&folder, "Ann");
    site.tell_class("start", "").json();
    let state = site.until(STATE, |state| state["idle"] == true && state["report"]["games"] == 2);
    assert_eq!(row(&state["report"], "Bo")["unplayed_cause"], "never_connected");
    site.tell_class("close", "").json();
    site.get(STATE).is_refused(404, "no class");
    drop(ann);

    let name = site.get("/api/class/stored").json()[0]["folder"].as_str().unwrap().to_owned();
    assert!(folder.read(&format!("logs/{name}/report.html")).contains("Never connected"));
    site.post("/api/class", json!({ "kind": "stored", "folder": name, "settings": {} })).json();
    let _students = ["Ann", "Bo"].map(|name| site.student(&folder, name));
    site.tell_class("start", "").json();
    assert_eq!(site.until(STATE, |state| state["stage"] == "over")["report"]["games"], 6);
}

#[test]
fn freeing_a_student_s_seat_scores_nothing_and_lets_another_program_in() {
    let folder = Folder::new();
    let site = tournament(&folder, "--player Ann=remote --player random --move-time 0");
    let mut waiting = site.join_as("Ann");
    site.shows("Ann", "connected");
    site.tell_class("free", "Bo").is_refused(404, "nobody of that name");
    site.tell_class("free", "Ann").json();
    assert_eq!(waiting.receive()["code"], "bad_key");

    let mut playing = site.join_as("Ann");
    site.tell_class("start", "").json();
    playing.until("turn");
    site.tell_class("free", "Ann").json();
    assert_eq!(playing.until("error")["code"], "bad_key");
    site.join_as("Ann").play_on();
    let ann = row(&site.referee.finish().exits(0).json(), "Ann");
    assert_eq!([&ann["games"], &ann["forfeits"]], [2, 0]);
}

#[test]
fn a_starter_that_always_joins_again_stays_away_from_a_freed_seat() {
    for (kind, idle) in [("practice", "playing"), ("tournament", "connected")] {
        let folder = Folder::new();
        let site = Site::gui(&folder).with_control_link();
        let settings = json!({ "games": 1000, "pause": 0.05, "players": [{ "kind": "random" }] });
        let request = json!({ "kind": kind, "names": "Ann\nBo", "settings": settings });
        site.post("/api/class", request).json();
        let free_ann = |state: &str| {
            let ann = site.student(&folder, "Ann");
            site.shows("Ann", state);
            site.tell_class("free", "Ann").json();
            assert!(ann.finish().exits(1).stderr.contains("has freed this seat"));
            site.shows("Ann", "absent");
        };
        free_ann(idle);
        if kind == "tournament" {
            site.tell_class("start", "").json();
            let mut ann = site.join_as("Ann");
            ann.until("turn");
            site.tell_class("free", "Ann").json();
            let cause = |state: &Value, name| row(&state["report"], name)["unplayed_cause"].clone();
            let state = site.until(STATE, |state| cause(state, "Ann") == "left");
            assert_eq!(cause(&state, "Bo"), "never_connected");
        }
    }
}

#[test]
fn the_wire_does_not_show_a_seat_s_own_seed_to_its_opponent() {
    let folder = Folder::new();
    let site = tournament(&folder, "--player Ann=remote --player random --move-time 0");
    let mut ann = site.join_as("Ann");
    site.tell_class("start", "").json();
    let start = ann.until("start");
    let id = tile(&site.shows("Ann", "playing"), "Ann")["match"].as_str().unwrap().to_owned();
    let mut wire = site.socket(&format!("/api/matches/{id}/wire"));
    let shown = wire.find(|lines| lines.contains(r#"\"type\":\"turn\""#)).unwrap();
    assert_eq!(shown.matches(r#"\"seed\":\"********\""#).count(), 2, "{shown}");
    assert!(!shown.contains(start["seed"].as_str().unwrap()));
}

#[test]
fn a_page_s_tournament_has_a_secret_seed_and_does_without_a_port_that_is_taken() {
    let folder = Folder::new();
    let site = Site::gui(&folder).with_control_link();
    let settings = json!({ "players": [{ "kind": "random" }, { "kind": "alphabeta" }] });
    for _ in 0..2 {
        site.open_tournament("", settings.clone()).json();
        site.tell_class("add", "Ann").json();
        site.tell_class("close", "").json();
    }
    let stored = site.get("/api/class/stored").json();
    let [first, second] = [0, 1].map(|at| stored[at]["folder"].as_str().unwrap().to_owned());
    let read = |name: &str, file: &str| -> Value {
        serde_json::from_str(&folder.read(&format!("logs/{name}/{file}"))).unwrap()
    };
    assert_ne!(read(&first, "tournament.json")["seed"], read(&second, "tournament.json")["seed"]);

    let holder = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (mut seats, taken) = (read(".", "seats.json"), holder.local_addr().unwrap().port());
    seats["seats"][0]["port"] = taken.into();
    folder.write("logs/seats.json", seats.to_string());
    site.post("/api/class", json!({ "kind": "stored", "folder": first, "settings": {} })).json();
    assert_ne!(tile(&site.shows("Ann", "absent"), "Ann")["port"], taken);
    let _ann = site.join_as("Ann");
    site.shows("Ann", "connected");
}
