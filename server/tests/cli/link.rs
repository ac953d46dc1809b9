//! Degraded links: `--link`, live changes, what the log keeps of them, and what the wire shows.

use std::io::{BufRead, ErrorKind, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Folder, PATIENCE, Running, Wire, eventually};

/// The routes of the one match that a referee serves.
pub struct Pages {
    /// The match's address, without `http://`.
    address: String,
}

impl Pages {
    pub fn of(referee: &Running) -> Pages {
        let host = eventually("the address", || {
            Some(referee.stderr().split_once("http://")?.1.split_once('/')?.0.to_owned())
        });
        let mut list = client().get(format!("http://{host}/api/matches")).call().unwrap();
        let list: Value = serde_json::from_reader(list.body_mut().as_reader()).unwrap();
        Pages { address: format!("{host}/api/matches/{}", list[0]["id"].as_str().unwrap()) }
    }

    /// Gives the status and the text of the answer.
    fn post(&self, route: &str, body: Value) -> (u16, String) {
        let request = client().post(format!("http://{}/{route}", self.address));
        let mut answer = request.content_type("application/json").send(body.to_string()).unwrap();
        (answer.status().as_u16(), answer.body_mut().read_to_string().unwrap())
    }

    #[track_caller]
    pub fn must_post(&self, route: &str, body: Value) {
        assert_eq!(self.post(route, body), (204, String::new()));
    }

    /// Stops the match. The referee ends with it, and may do so before it has answered.
    pub fn stop(&self) {
        let request = client().post(format!("http://{}/control", self.address));
        let _ = request.content_type("application/json").send(r#"{"action":"stop"}"#);
    }

    #[track_caller]
    fn act(&self, seat: u8, action: &str) {
        self.must_post(&format!("seats/{seat}/link"), json!({ "action": action }));
    }

    /// The first message of the wire's stream that is as `wanted`.
    fn wire(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        let stream = TcpStream::connect(self.address.split_once('/').unwrap().0).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let url = format!("ws://{}/wire", self.address);
        let mut socket = tungstenite::client(url, stream).unwrap().0;
        let mut next = || serde_json::from_slice(&socket.read().unwrap().into_data()).ok();
        eventually("the wire", || next().filter(&wanted))
    }
}

fn client() -> ureq::Agent {
    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    config.timeout_global(Some(PATIENCE)).build().new_agent()
}

/// A match in which the test plays seat 1 against `random`.
fn serve(folder: &Folder, flags: &str) -> Running {
    let seats = "--player remote --player random --port 0 --log m.jsonl --move-time 100";
    folder.start(&format!("serve {seats} --json {flags}"))
}

/// A trace's comments on `seat`, without their times.
fn comments(trace: &str, seat: u8) -> Vec<&str> {
    let comments = trace.lines().filter(|line| line.starts_with('#'));
    comments.filter_map(|line| Some(line.split_once(&format!(" seat {seat} "))?.1)).collect()
}

#[test]
fn a_link_changes_no_move_and_is_in_the_log_of_every_game() {
    let folder = Folder::new();
    let run = "run --games 2 --seed s --player random --player random";
    folder.json(&format!("{run} --log plain.jsonl"));
    assert!(!folder.read("plain.jsonl").contains("link"));
    let links = "--link jitter=0.004,split=40 --link 2:delay=0.002,rate=100000 --concurrency 2";
    folder.json(&format!("{run} {links} --log m.jsonl"));
    let first = json!({"ply": 0, "seat": 1, "action": "set", "jitter": 0.004, "split": 40});
    let mut second = first.clone();
    (second["seat"], second["delay"], second["rate"]) = (json!(2), json!(0.002), json!(100_000));
    let mut expected = folder.games("plain.jsonl");
    for game in &mut expected {
        game["links"] = json!([first, second]);
    }
    assert_eq!(folder.games("m.jsonl"), expected);
    folder.run("verify m.jsonl").exits(0);
    let words = "Turn 1, X (random): the link has a jitter of 0.004 s and at most 40 bytes a write";
    let replayed = folder.run("replay m.jsonl --game 2").exits(0).stdout;
    assert_eq!(replayed.matches(words).count(), 1, "{replayed}");
}

#[test]
fn verify_finds_links_that_were_edited_or_cannot_be() {
    let folder = Folder::new();
    folder.json("run --link 1:split=100 --log m.jsonl");
    let (log, sound) = (folder.read("m.jsonl"), r#""ply":0,"seat":1,"action":"set","split":100"#);
    for (edited, complaint) in [
        (r#""ply":0,"seat":1,"action":"set","split":101"#, "game 1 was edited"),
        (r#""ply":0,"seat":1,"action":"added_later""#, "game 1 was edited"),
        (r#""ply":9,"seat":1,"action":"cut""#, "line 2: game 1: it has no turn 10"),
        (r#""ply":0,"seat":3,"action":"cut""#, "it has no seat 3"),
        (r#""ply":0,"seat":1,"action":"set","delay":-1"#, "delay is the seconds"),
        (r#""ply":"first""#, "line 2 is damaged"),
    ] {
        folder.write("edited.jsonl", log.replace(sound, edited));
        folder.run("verify edited.jsonl").exits(1).says(complaint);
    }
}

#[test]
fn a_file_gives_links_and_resume_keeps_or_replaces_them() {
    let folder = Folder::new();
    folder.write("lab.toml", "games = 2\nlink = ['split=90', '1:off']");
    folder.json("run lab.toml --log m.jsonl");
    let first_game: String = folder.read("m.jsonl").split_inclusive('\n').take(2).collect();
    let set = |seat, split| json!([{"ply": 0, "seat": seat, "action": "set", "split": split}]);
    for (flags, links) in
        [("", set(2, 90)), ("--link 1:split=80", set(1, 80)), ("--link off", json!(null))]
    {
        folder.write("r.jsonl", &first_game);
        folder.json(&format!("resume r.jsonl {flags}"));
        let games = folder.games("r.jsonl");
        assert_eq!((&games[0]["links"], &games[1]["links"]), (&set(2, 90), &links), "{flags}");
    }
}

#[test]
fn a_wrong_link_is_refused_with_its_fix() {
    let folder = Folder::new();
    for (link, fix) in [
        ("delay=50ms", "such as 0.05"),
        ("jitter=61", "from 0 to 60"),
        ("delay=nan", "from 0 to 60"),
        ("split=1.5", "from 1 to 65536"),
        ("rate=2000000000", "up to a billion"),
        ("dealy=1", "did you mean delay?"),
        ("0.05", "write it as in delay=0.05"),
        ("split=1,split=2", "given twice"),
        ("x:split=1", "a seat from 1 to 9"),
        ("3:split=1", "the match has 2 seats"),
    ] {
        folder.run(&format!("run --no-log --link {link}")).exits(2).says(fix);
    }
}

#[test]
fn a_program_on_pipes_is_behind_its_link_too() {
    let folder = Folder::new();
    folder.write("bot.py", include_str!("../programs/flawed.py"));
    folder.write("engine.py", include_str!("../programs/gomocup_engine.py"));
    let players = "--player 'stdio:python3 bot.py' --player 'gomocup:python3 engine.py'";
    let flags = "--size 15 --line 5 --link delay=0.002,split=20 --no-log --trace trace";
    let summary = folder.json(&format!("run {players} {flags}"));
    assert!(summary["players"].as_array().unwrap().iter().all(|one| one["forfeits"] == 0));
    let trace = folder.read("trace");
    assert_eq!(
        comments(&trace, 1)[1..3],
        ["connected by stdin and stdout", "read 20 bytes; 20 with no newline yet"]
    );
}

#[test]
fn bye_arrives_though_the_link_would_take_minutes() {
    let folder = Folder::new();
    let referee = serve(&folder, "--http 0");
    let mut player = referee.join(1);
    player.until("turn");
    let pages = Pages::of(&referee);
    pages.must_post("seats/1/link", json!({"action": "set", "delay": 60, "rate": 1}));
    pages.stop();
    player.until("bye");
    assert_eq!(player.receive(), Value::Null);
    referee.finish().exits(0);
}

#[test]
fn a_flood_waits_at_a_slow_link_and_is_not_stored() {
    let folder = Folder::new();
    let referee = serve(&folder, "--http 0");
    let mut player = referee.join(1);
    player.until("turn");
    Pages::of(&referee).must_post("seats/1/link", json!({"action": "set", "rate": 1}));
    let (socket, megabyte) = (player.0.get_mut(), vec![b'\n'; 1 << 20]);
    socket.set_write_timeout(Some(Duration::from_millis(300))).unwrap();
    assert!((0..100).any(|_| socket.write_all(&megabyte).is_err()));
}

#[test]
fn live_changes_are_logged_with_their_game_and_turn() {
    let folder = Folder::new();
    let referee = serve(&folder, "--games 2 --http 0");
    let (mut player, pages) = (referee.join(1), Pages::of(&referee));
    let turn = player.until("turn");
    pages.act(1, "freeze");
    pages.act(1, "freeze");
    player.answer(&turn);
    pages.must_post("seats/1/link", json!({"action": "set", "split": 50}));
    let wire = pages.wire(|wire| wire["seats"][0]["link"]["split"] == 50);
    assert_eq!(wire["seats"][0]["frozen"], true);
    assert!(!wire["lines"].to_string().contains("move\\\""), "{wire}");
    pages.act(1, "thaw");
    assert_eq!(player.until("turn")["ply"], 2);
    pages.act(1, "cut");
    assert_eq!(player.0.fill_buf().unwrap_err().kind(), ErrorKind::ConnectionReset);
    referee.wait_until_it_says("seat 1 is empty");
    referee.join(1).play_on();
    referee.finish().exits(0);

    let games = folder.games("m.jsonl");
    let set = json!({"ply": 0, "seat": 1, "action": "set", "split": 50});
    let at = |ply, action| json!({"ply": ply, "seat": 1, "action": action});
    assert_eq!(games[0]["links"], json!([at(0, "freeze"), set, at(0, "thaw"), at(2, "cut")]));
    assert_eq!(games[0]["turns"][2]["detail"], "the connection was cut from the Wire page");
    assert_eq!(games[1]["links"], json!([set]));
    folder.run("replay m.jsonl").exits(0).prints("Turn 3, X (remote): the connection is cut");
}

#[test]
fn a_game_lost_to_a_freeze_says_so() {
    let folder = Folder::new();
    let referee = serve(&folder, "--move-time 0.2 --http 0 --hold");
    let (_player, pages) = (referee.join(1), Pages::of(&referee));
    referee.wait_until_it_says("seat 1 taken");
    pages.act(1, "freeze");
    pages.must_post("control", json!({"action": "play"}));
    let detail = "no answer to id 1 within 0.2 s; its link was frozen from the Wire page";
    referee.finish().exits(0).says(&detail.replace(" to id 1", ""));
    assert_eq!(folder.games("m.jsonl")[0]["turns"][0]["detail"], detail);
}

#[test]
fn a_seat_that_is_freed_just_after_a_freeze_forfeits_no_second_game() {
    let folder = Folder::new();
    let referee = serve(&folder, "--games 2 --first 1 --move-time 3 --http 0 --hold");
    let (mut player, pages) = (referee.join(1), Pages::of(&referee));
    referee.wait_until_it_says("seat 1 taken");
    pages.act(1, "freeze");
    pages.must_post("control", json!({"action": "play"}));
    referee.wait_until_it_says("its game waits for it");
    pages.act(1, "thaw");
    let late = player.until("turn");
    player.answer(&late);
    while player.until("turn")["id"] != 3 {}
    pages.must_post("seats/1/free", json!({}));
    assert_eq!(player.until("error")["code"], "bad_key");
    referee.join(1).play_on();
    referee.finish().exits(0);
    let forfeits = |game: &Value| game.to_string().matches(r#""out":"#).count();
    assert_eq!(folder.games("m.jsonl").iter().map(forfeits).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn a_launched_player_that_is_cut_off_is_started_again() {
    for player in ["random", "'stdio:python3 bot.py'", "'gomocup:python3 engine.py'"] {
        let folder = Folder::new();
        folder.write("bot.py", include_str!("../programs/flawed.py"));
        folder.write("engine.py", include_str!("../programs/gomocup_engine.py"));
        let flags = "--size 15 --line 5 --games 2 --port 0 --http 0 --log m.jsonl --json";
        let referee = folder.start(&format!("run --player remote --player {player} {flags}"));
        let mut remote = referee.join(1);
        let turn = remote.until("turn");
        Pages::of(&referee).act(2, "cut");
        remote.answer(&turn);
        remote.play_on();
        assert_eq!(referee.finish().exits(0).json()["players"][1]["forfeits"], 1, "{player}");
        let detail = &folder.games("m.jsonl")[0]["turns"][1]["detail"];
        assert_eq!(detail, "the connection was cut from the Wire page", "{player}");
    }
}

#[test]
fn a_change_that_cannot_be_made_is_refused() {
    let folder = Folder::new();
    for (flags, seat, body, status, words) in [
        ("--http 0", 3, json!({"action": "cut"}), 400, "seats 1 to 2"),
        ("--http 0", 1, json!({"action": "set", "delay": 61}), 400, "from 0 to 60"),
        ("--http 0", 1, json!({"action": "set", "dealy": 1}), 422, "unknown field"),
        ("--http 0 --games 2 --concurrency 2", 1, json!({"action": "cut"}), 400, "several tables"),
        ("--http 0.0.0.0:0", 1, json!({"action": "cut"}), 403, "control link"),
    ] {
        let referee = serve(&folder, flags);
        let answer = Pages::of(&referee).post(&format!("seats/{seat}/link"), body);
        assert!(answer.0 == status && answer.1.contains(words), "{answer:?}");
    }
}

#[test]
fn the_wire_shows_each_read_and_who_closed_but_no_piece_of_a_key() {
    let folder = Folder::new();
    let referee = serve(&folder, "--games 2 --seat-keys --http 0 --trace trace");
    let (pages, (address, key)) = (Pages::of(&referee), referee.seat(1));
    // Reads are shown from when the table is open.
    pages.wire(|wire| wire["notes"].to_string().contains("joined"));
    let (key, mut player) = (key.unwrap(), Wire::connect(&address));
    let port = player.0.get_ref().local_addr().unwrap().port();
    player.write(format!(r#"{{"type":"hello","protocol":1,"key":"{}"#, &key[..4]));
    pages.wire(|wire| wire["seats"][0]["unfinished"] == 40);
    player.write(format!("{}\"}}\n{{\"type\":\"yield\",\"id\":1}}\n", &key[4..]));
    player.until("end");
    player.until("turn");
    drop(player);
    let wire = pages.wire(|wire| wire["notes"].to_string().contains("closed"));

    let lines = wire["lines"].as_array().unwrap().iter();
    let sent: Vec<_> = lines.filter(|l| l["seat"] == 1 && l["to_player"] == false).collect();
    let sizes = |line: &Value| -> Vec<Value> {
        line["parts"].as_array().unwrap().iter().map(|p| json!([p["bytes"], p["read"]])).collect()
    };
    assert_eq!(sizes(sent[0]), [json!([40, 40]), json!([7, 31])]);
    assert_eq!(sizes(sent[1]), [json!([24, 31])]);
    let trace = folder.read("trace");
    let (opened, closed) =
        (format!("connected from port {port}"), format!("closed by the player (port {port})"));
    let reads = ["read 40 bytes; 40 with no newline yet", "read 31 bytes"];
    assert_eq!(comments(&trace, 1), [&opened, reads[0], reads[1], "joined", &closed]);
    let shown = trace + &wire.to_string();
    assert!(!shown.contains(&format!("\"{}", &key[..4])) && !shown.contains(&key), "{shown}");
}
