//! What a log folder keeps from one class to the next: seats, scores, and the classes themselves.

use std::process::Command;

use serde_json::{Value, json};

use super::class::{STATE, row, tile};
use super::{Reply, Site, players};
use crate::support::{Folder, KeptPorts, REFEREE, Running, eventually, root};

/// A student's port, and their key if there is one.
type Seat = (u64, Option<String>);

impl Site {
    /// A site whose seats begin at `ports`. Dropping it kills the referee, as a crash would.
    fn of_course(folder: &Folder, ports: &KeptPorts) -> Site {
        let words = format!("gui --no-open --http 127.0.0.1:0 --port {}", ports.first);
        Site::start(folder, &words).with_control_link()
    }

    /// Opens a class in place of any that is open.
    fn open(&self, kind: &str, names: &str, settings: &Value) -> Reply {
        let request =
            json!({ "kind": kind, "names": names, "settings": settings, "replace": true });
        self.post("/api/class", request)
    }

    fn reopen(&self, folder: &Value) -> Reply {
        self.post("/api/class", json!({ "kind": "stored", "folder": folder, "replace": true }))
    }

    fn reopen_last(&self) {
        self.reopen(&self.get("/api/class/recent").json()[0]["folder"]).json();
    }

    fn seat_of(&self, name: &str) -> Seat {
        let key = self.get("/api/class/keys").json()[name].as_str().map(String::from);
        (self.tile(name)["port"].as_u64().unwrap(), key)
    }

    fn names(&self) -> Value {
        self.get("/api/class").json()["students"].clone()
    }

    fn practice_games(&self, name: &str) -> u64 {
        self.tile(name)["results"]["games"].as_u64().unwrap()
    }
}

fn with_keys() -> Value {
    json!({ "games": 2, "seat_keys": true, "players": players(&["random"]) })
}

/// The Python starter and `referee agent`, run as the pages of these students say.
fn programs(folder: &Folder, first: &Seat, second: &Seat) -> [Running; 2] {
    let (mut starter, mut agent) = (Command::new("python3"), Command::new(REFEREE));
    starter.arg(root().join("examples/player.py")).args(["127.0.0.1", &first.0.to_string()]);
    starter.args(&first.1).arg("--again");
    agent.args(["agent", "--player", "random", "--connect", &format!("127.0.0.1:{}", second.0)]);
    agent.args(second.1.iter().flat_map(|key| ["--key", key])).arg("--again");
    [folder.spawn(&mut starter), folder.spawn(&mut agent)]
}

#[test]
fn running_programs_carry_on_from_practice_to_a_tournament_and_back_and_through_a_crash() {
    let (folder, ports) = (Folder::new(), KeptPorts::new(4));
    let site = Site::of_course(&folder, &ports);
    site.open("practice", "Ann\nBo\nCy", &with_keys()).json();
    let [ann, bo, cy] = ["Ann", "Bo", "Cy"].map(|name| site.seat_of(name));
    assert!(ann.0 == u64::from(ports.first) && ann.1.is_some() && ann.1 != bo.1);
    let _programs = programs(&folder, &ann, &bo);
    let plays_past = |site: &Site, games| {
        for name in ["Ann", "Bo"] {
            eventually("a game", || (site.practice_games(name) > games).then_some(()));
        }
    };
    plays_past(&site, 0);
    let practice = site.get("/api/class/recent").json()[0]["folder"].clone();

    site.open("tournament", "Di\nbo\nAnn", &with_keys()).json();
    assert_eq!([site.seat_of("Ann"), site.seat_of("bo")], [ann.clone(), bo]);
    assert_eq!(site.seat_of("Di").0, u64::from(ports.first) + 3);
    site.tell_class("start", "").json();
    site.until(STATE, |state| state["report"]["games"] == 6);

    site.reopen(&practice).json();
    let shown = site.practice_games("Ann");
    assert!(shown > 0);
    drop(site);
    let site = Site::of_course(&folder, &ports);
    site.reopen_last();
    assert_eq!([site.seat_of("Ann"), site.seat_of("Cy")], [ann, cy]);
    assert!(site.practice_games("Ann") >= shown);
    plays_past(&site, site.practice_games("Ann").max(site.practice_games("Bo")));
}

#[test]
fn a_practice_score_is_kept_game_by_game_and_for_one_game_and_opponent() {
    let (folder, ports) = (Folder::new(), KeptPorts::new(2));
    let settings = |preset, opponent| json!({ "preset": preset, "games": 5, "move_time": 0, "players": players(&[opponent]) });
    let site = Site::of_course(&folder, &ports);
    site.open("practice", "Ann\nBo", &settings("ttt1", "random")).json();
    let mut ann = site.join_as("Ann");
    while let turn = ann.until("turn")
        && turn["game"] != 3
    {
        ann.answer(&turn);
    }
    eventually("two games", || (site.practice_games("Ann") == 2).then_some(()));
    let score = site.tile("Ann")["results"].clone();
    drop(site);

    let site = Site::of_course(&folder, &ports);
    for other in [settings("connect4", "random"), settings("ttt1", "alphabeta")] {
        site.open("practice", "Ann", &other).json();
        assert_eq!(site.practice_games("Ann"), 0);
    }
    site.open("practice", "Bo\nAnn", &settings("ttt1", "random")).json();
    assert_eq!(site.tile("Ann")["results"], score);

    let seat = site.seat_of("Ann");
    let mut ann = site.join_as("Ann");
    ann.until("turn");
    site.tell_class("remove", "Ann").json();
    ann.until("bye");
    assert_eq!(site.names(), json!(["Bo"]));
    site.tell_class("remove", "Bo").is_refused(400, "the only table");
    site.tell_class("add", "Ann").json();
    assert_eq!((site.seat_of("Ann"), &site.tile("Ann")["results"]), (seat, &score));

    site.tell_class("reset_scores", "").json();
    site.reopen_last();
    assert_eq!(site.practice_games("Ann"), 0);
}

#[test]
fn a_tournament_reopens_as_it_was_and_is_marked_until_it_is_finished() {
    let (folder, ports) = (Folder::new(), KeptPorts::new(3));
    let site = Site::of_course(&folder, &ports);
    let settings = json!({ "preset": "nim", "games": 2, "seat_keys": true, "pause": 0.5 });
    site.open("tournament", "Ann\nTypo", &settings).json();
    site.tell_class("remove", "Typo").is_refused(400, "at least 2 players");
    site.tell_class("add", "Bo").json();
    site.tell_class("remove", "Typo").json();
    site.post("/api/class/control", json!({ "action": "speed", "pause": 0.001 })).json();
    site.tell_class("start", "").json();
    let [ann, bo] = ["Ann", "Bo"].map(|name| site.seat_of(name));
    drop(site);

    let site = Site::of_course(&folder, &ports);
    let listed = || site.get("/api/class/stored").json()[0].clone();
    assert_eq!([&listed()["finished"], &listed()["open"]], [false, false]);
    site.reopen_last();
    let state = site.get(STATE).json();
    assert!(state["pause"] == 0.001 && state["has_keys"] == true, "{state}");
    assert_eq!(site.names(), json!(["Ann", "Bo"]));
    let _programs = programs(&folder, &ann, &bo);
    site.until(STATE, |state| state["stage"] == "over");
    assert_eq!([&listed()["finished"], &listed()["open"]], [true, true]);
    site.reopen_last();
    assert_eq!(site.get(STATE).json()["id"], state["id"]);
}

#[test]
fn a_request_that_is_refused_leaves_the_open_class_and_a_damaged_file_alone() {
    let folder = Folder::new();
    let site = Site::gui(&folder).with_control_link();
    site.open("practice", "Ann", &json!({})).json();
    let class = site.get("/api/class").json();
    for kind in ["practice", "tournament"] {
        site.open(kind, "Bo\nbo", &json!({})).is_refused(400, "repeats the name");
        site.open(kind, "", &json!({})).is_refused(400, "at least");
        site.open(kind, "Bo\nCy", &json!({ "time": "soon" })).is_refused(400, "--time");
        let human = json!({ "players": players(&["human"]) });
        assert_eq!(site.open(kind, "Bo\nCy", &human).status, 400);
        let request = json!({ "kind": kind, "names": "Bo\nCy", "settings": {} });
        site.post("/api/class/check", request).json();
    }
    site.reopen(&json!("..")).is_refused(404, "no such");
    assert!(!folder.names("logs").iter().any(|name| name.starts_with("class-")));

    let torn = &folder.read("logs/seats.json")[..70];
    folder.write("logs/seats.json", torn);
    site.open("practice", "Bo", &json!({})).is_refused(500, "seats.json is damaged");
    site.tell_class("add", "Bo").is_refused(500, "put back a copy");
    assert_eq!(folder.read("logs/seats.json"), torn);
    assert_eq!(site.get("/api/class").json(), class);
}

#[cfg(unix)]
#[test]
fn removing_a_student_ends_the_round_disturbs_no_other_game_and_can_be_undone() {
    let folder = Folder::new();
    let names = ["Ann", "Bo", "Cy", "Di"];
    let roster = names.map(|name| format!("--player {name}=remote")).join(" ");
    let flags = format!("tournament {roster} --games 2 --move-time 0 --port 0 --out out --json");
    let site = Site::start(&folder, &format!("{flags} --http 0 --stay")).with_control_link();
    site.tell_class("start", "").json();
    let early = ["Ann", "Bo"].map(|name| site.student(&folder, name));
    site.until(STATE, |state| state["report"]["games"] == 2);
    drop(early);
    site.shows("Ann", "absent");
    site.shows("Bo", "absent");

    // Cy and Di move up in the roster while they play.
    let (mut cy, di) = (site.join_as("Cy"), site.student(&folder, "Di"));
    let turn = cy.until("turn");
    site.tell_class("remove", "Ann").json();
    cy.answer(&turn);
    assert_eq!(cy.play_on().last().unwrap()["summary"]["games"], 2);
    let state = site.until(STATE, |state| row(&state["report"], "Cy")["games"] == 2);
    assert!(tile(&state, "Ann").is_null() && state["report"]["games"] == 2, "{state}");
    assert!(
        folder.names("out/retired").len() == 1 && !folder.read("out/seats.csv").contains("Ann")
    );

    // Bo is removed in the middle of a game, and with him the last games that were left.
    let mut bo = site.join_as("Bo");
    bo.until("turn");
    site.tell_class("remove", "Bo").json();
    let live = site.until(STATE, |state| state["stage"] == "over")["report"].clone();
    assert_eq!([&live["games"], &row(&live, "Di")["forfeits"]], [2, 0]);
    drop(di);
    site.referee.signal(nix::sys::signal::Signal::SIGINT);
    assert_eq!(site.referee.finish().exits(0).json(), live);
    folder.run("verify out").exits(0);
    assert_eq!(folder.json("standings out"), live);
    assert_eq!(
        folder.run(&flags).exits(0).says("left out until added there: Ann and Bo").json(),
        live
    );

    let site = Site::start(&folder, &format!("{flags} --http 0 --stay")).with_control_link();
    for name in ["ann", "Bo"] {
        site.tell_class("add", name).json();
    }
    site.until(STATE, |state| state["report"]["games"] == 4);
}

#[test]
fn two_referees_on_one_folder_lose_no_key_and_move_no_port() {
    let (folder, ports) = (Folder::new(), KeptPorts::new(24));
    let sites = [0, 1].map(|_| Site::of_course(&folder, &ports));
    sites[0].open("practice", "Ann", &with_keys()).json();
    sites[1].open("practice", "Ann", &with_keys()).json();
    let [ann, stand_in] = sites.each_ref().map(|site| site.seat_of("Ann"));
    assert!(ann.0 != stand_in.0 && ann.1 == stand_in.1);
    std::thread::scope(|scope| {
        for (site, letter) in sites.iter().zip(["a", "b"]) {
            scope.spawn(move || {
                (0..10).for_each(|n| _ = site.tell_class("add", &format!("{letter}{n}")).json())
            });
        }
    });
    let keys = sites.map(|site| site.get("/api/class/keys").json());
    let kept = folder.read("logs/seats.json");
    let mut keys = keys.iter().flat_map(|keys| keys.as_object().unwrap().values());
    assert!(keys.all(|key| kept.contains(key.as_str().unwrap())), "{kept}");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = folder.path("logs/seats.json").metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }

    let site = Site::of_course(&folder, &ports);
    assert_eq!(site.get("/api/logs").json()["total"], 0);
    site.open("practice", "Ann", &with_keys()).json();
    assert_eq!(site.seat_of("Ann"), ann);
}

#[test]
fn a_match_takes_no_student_s_port_and_another_first_port_moves_the_class() {
    let (folder, ports) = (Folder::new(), KeptPorts::new(4));
    let site = Site::of_course(&folder, &ports);
    site.open("practice", "Ann\nBo", &with_keys()).json();
    let (_, key) = site.seat_of("Bo");
    site.tell_class("close", "").json();
    let path = site.start_match(json!({ "players": players(&["remote", "random"]) }));
    assert!(site.get(&path).text.contains(&format!("127.0.0.1:{}", ports.first + 2)));

    let others = KeptPorts::new(2);
    let site = Site::of_course(&folder, &others);
    site.reopen_last();
    assert_eq!(site.seat_of("Bo"), (u64::from(others.first) + 1, key));
}

#[test]
fn a_match_at_the_terminal_leaves_the_usual_port_to_its_student() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("logs")).unwrap();
    let seat = |port| json!({ "name": format!("s{port}"), "port": port, "key": "abcd2345" });
    // Other tests use the usual ports, so the first that is left is far from those.
    let seats: Vec<_> = (7401..7777).map(seat).collect();
    let file = json!({ "format": "referee-seats", "version": 1, "seats": seats });
    folder.write("logs/seats.json", file.to_string());
    assert_eq!(folder.start("serve").seat(1).0, "127.0.0.1:7777");
}

#[test]
fn a_tournament_of_an_earlier_release_keeps_its_own_keys() {
    let (folder, ports) = (Folder::new(), KeptPorts::new(4));
    std::fs::create_dir_all(folder.path("logs/old")).unwrap();
    for file in ["tournament.json", "seats.json"] {
        let sample = root().join("server/tests/samples/tournament-v1").join(file);
        folder.write(&format!("logs/old/{file}"), std::fs::read(sample).unwrap());
    }
    folder.write("logs/old/seats.csv", "name,host,port,key\nAnn,127.0.0.1,27404,tf8e9hdw\n");
    let site = Site::of_course(&folder, &ports);
    site.open("practice", "Ann", &with_keys()).json();
    let of_course = site.seat_of("Ann");
    site.reopen(&json!("old")).json();
    assert_eq!(site.seat_of("Ann").1.unwrap(), "tf8e9hdw");
    site.referee.wait_until_it_says("the games of best and weak are played again");
    site.open("practice", "Ann", &with_keys()).json();
    assert_eq!(site.seat_of("Ann"), of_course);
}

#[test]
fn the_files_of_a_course_open_as_they_were_stored() {
    let folder = Folder::new();
    for file in ["seats.json", "practice-f63ca8e0/class.json", "practice-f63ca8e0/scores.json"] {
        let text =
            std::fs::read_to_string(root().join("server/tests/samples/course-v1").join(file));
        std::fs::create_dir_all(folder.path(&format!("logs/{file}")).parent().unwrap()).unwrap();
        let as_edited = format!("\u{feff}{}", text.unwrap().replace('\n', "\r\n"));
        folder.write(&format!("logs/{file}"), as_edited);
    }
    let site = Site::gui(&folder).with_control_link();
    site.reopen_last();
    assert_eq!(site.names(), json!(["Ann", "Zoë"]));
    assert_eq!(
        (site.seat_of("Zoë").1.unwrap(), site.practice_games("Zoë")),
        ("5sn82b6h".into(), 4)
    );
}

#[test]
fn commands_that_are_run_again_give_out_the_same_keys() {
    let (folder, ports) = (Folder::new(), KeptPorts::new(3));
    let seats = |command: &str| {
        let flags = format!("--seat-keys --port {} --http 0", ports.first);
        let site = Site::start(&folder, &format!("{command} {flags}")).with_control_link();
        let names = site.names();
        let names = names.as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        names.map(|name| site.seat_of(name)).collect::<Vec<_>>()
    };
    assert_eq!(seats("serve --tables 2"), seats("serve --tables 3")[..2]);
    let first = seats("tournament --player Ann=remote --player Bo=remote --out week1");
    let second =
        seats("tournament --player Cy=remote --player Bo=remote --player Ann=remote --out week2");
    assert_eq!([&second[2], &second[1]], [&first[0], &first[1]]);
    assert!(folder.read("week2/seats.csv").contains(first[0].1.as_ref().unwrap()));
}
