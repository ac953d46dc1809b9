//! The protocol from a player's side of the socket: joining, and mistakes.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Folder, Running, Wire, eventually, field};

/// A match in which the test plays seat 1 against `random`.
fn serve(folder: &Folder, flags: &str) -> Running {
    let seats = "--player remote --player random --port 0 --log m.jsonl --json";
    folder.start(&format!("serve {seats} --move-time 100 {flags}"))
}

/// The one `error` that a connection gets for `line`, before it is closed.
fn refusal(address: &str, line: impl AsRef<[u8]>) -> Value {
    let mut wire = Wire::connect(address);
    wire.write(line);
    let error = wire.until("error");
    assert_eq!(wire.receive(), Value::Null);
    error
}

#[test]
fn a_player_can_check_every_coin_and_foresee_none() {
    let folder = Folder::new();
    let referee = serve(&folder, "ttt3M --games 6 --betting");
    let mut messages = referee.join(1).play_on();
    let bye = messages.pop().unwrap();
    let seed = bye["seed"].as_str().unwrap();
    let hash = |label: String| Sha256::digest(format!("{seed}/{label}"));
    assert_eq!(messages[0]["commitment"], format!("{:x}", hash("commit".into())));
    assert!(messages.iter().all(|message| !message.to_string().contains(seed)));
    let blocked: Vec<_> = messages.iter().filter(|turn| turn["blocked"].is_array()).collect();
    assert!(!blocked.is_empty());
    for turn in blocked {
        assert_eq!(hash(format!("coin/{}/{}", turn["game"], turn["ply"]))[7] % 2, 1);
        assert!(!turn["legal"].as_array().unwrap().contains(&turn["blocked"]));
    }
    let mut summary = referee.finish().exits(0).json();
    summary.as_object_mut().unwrap().remove("log").unwrap();
    assert_eq!(bye["summary"], summary);
}

#[test]
fn any_framing_is_fine_and_a_line_out_of_turn_waits_for_the_turn() {
    let folder = Folder::new();
    let referee = serve(&folder, "--first 2");
    let mut wire = Wire::connect(&referee.seat(1).0);
    let lines = "\u{feff}{\"type\":\"hello\",\"protocol\":1,\"key\":null,\"x\":[]}\r\n\r\n\
                 {\"type\":\"yield\",\"id\":1}\r\n";
    lines.bytes().for_each(|byte| wire.write([byte]));
    let end = wire.until("end");
    assert_eq!((&end["winner"], &end["reason"]), (&json!(2), &json!("yield")));
    assert_eq!(referee.finish().exits(0).json()["players"][0]["forfeits"], 0);
}

#[test]
fn strangers_are_told_why_and_never_take_the_seat() {
    let folder = Folder::new();
    let referee = serve(&folder, "");
    let address = referee.seat(1).0;
    let http = refusal(&address, "GET / HTTP/1.1\r\nHost: x\r\n\r\n");
    assert!(http["message"].as_str().unwrap().contains("this port is for players"));
    assert_eq!(refusal(&address, b"\xff\xfe\n")["code"], "bad_message");
    assert_eq!(refusal(&address, "{\"type\":\"hello\",\"protocol\":2}\n")["code"], "bad_protocol");
    let mut player = referee.join(1);
    let turn = player.until("turn");
    assert_eq!(refusal(&address, "{\"type\":\"hello\",\"protocol\":1}\n")["code"], "seat_taken");
    player.answer(&turn);
    player.play_on();
    assert_eq!(referee.finish().exits(0).json()["players"][0]["forfeits"], 0);
}

#[test]
fn five_hundred_idle_connections_do_not_keep_the_player_out() {
    let folder = Folder::new();
    let referee = serve(&folder, "");
    let address = referee.seat(1).0;
    let crowd = || (0..250).map(|_| Wire::connect(&address)).collect::<Vec<_>>();
    let (before, mut player, mut after) = (crowd(), Wire::connect(&address), crowd());
    after.last_mut().unwrap().until("welcome");
    player.send(json!({"type": "hello", "protocol": 1}));
    player.play_on();
    assert_eq!(referee.finish().exits(0).json()["games"], 1);
    drop(before);
}

#[test]
fn the_right_key_replaces_a_sleeping_connection_and_gets_its_turn() {
    let folder = Folder::new();
    let referee = serve(&folder, "--seat-keys --trace wire.txt");
    let (address, key) = referee.seat(1);
    let began = std::time::Instant::now();
    let wrong = refusal(&address, "{\"type\":\"hello\",\"protocol\":1,\"key\":\"guessing\"}\n");
    assert_eq!(wrong["code"], "bad_key");
    assert!(began.elapsed().as_millis() >= 500, "a wrong guess was not slowed");
    let mut asleep = referee.join(1);
    let turn = asleep.until("turn");
    let mut awake = referee.join(1);
    let again = awake.until("turn");
    assert_eq!((&again["id"], &again["board"]), (field(&turn, "id"), field(&turn, "board")));
    assert!(again["time_ms"].as_u64().unwrap() <= turn["time_ms"].as_u64().unwrap());
    assert_eq!(asleep.until("error")["code"], "seat_taken");
    awake.answer(&again);
    awake.play_on();
    assert_eq!(referee.finish().exits(0).json()["players"][0]["forfeits"], 0);

    let (trace, key) = (folder.read("wire.txt"), key.unwrap());
    assert!(trace.contains(r#"seat 1 < {"type":"turn""#) && trace.contains("seat 2 > "), "{trace}");
    assert!(!trace.contains(&key) && !trace.contains("guessing"), "{trace}");
    assert_eq!(folder.games("m.jsonl").len(), 1);
    assert!(!folder.read("m.jsonl").contains(&key));
}

#[test]
fn a_name_cannot_alter_the_terminal_or_the_log() {
    let folder = Folder::new();
    let referee =
        folder.start("serve --player remote --player given=remote --port 0 --log m.jsonl");
    let name = format!("\x1b[2Jevil\r\n\u{202e}{}", "x".repeat(100));
    let players = [1, 2].map(|seat| {
        let mut wire = Wire::connect(&referee.seat(seat).0);
        wire.send(json!({"type": "hello", "protocol": 1, "name": name}));
        std::thread::spawn(move || wire.play_on())
    });
    players.into_iter().for_each(|player| drop(player.join().unwrap()));
    let ran = referee.finish().exits(0).prints("[2Jevil");
    assert!(!(ran.stdout + &ran.stderr).contains(['\x1b', '\r', '\u{202e}']));
    let players = &folder.log("m.jsonl")[0]["players"];
    assert_eq!(players[0]["name"], format!("[2Jevil{}…", "x".repeat(92)));
    assert_eq!(players[1]["name"], "given");
}

#[test]
fn each_mistake_is_explained_and_the_last_is_a_loss_that_the_log_quotes() {
    let folder = Folder::new();
    let referee = serve(&folder, "--retries 3");
    let mut wire = referee.join(1);
    let deep = format!("{}\n", "[".repeat(10_000));
    let mistakes: [(&[u8], _, _); 4] = [
        (b"\xff\xfe\n", "bad_message", json!(2)),
        (deep.as_bytes(), "bad_message", json!(1)),
        (b"{\"type\":\"move\",\"move\":[0,0]}\n", "bad_message", json!(0)),
        (b"{\"type\":\"move\",\"id\":1,\"move\":[3,0]}\n", "illegal_move", Value::Null),
    ];
    for (line, code, retries_left) in mistakes {
        assert_eq!(wire.until("turn")["id"], 1);
        wire.write(line);
        let error = wire.receive();
        assert_eq!((&error["code"], &error["retries_left"]), (&json!(code), &retries_left));
    }
    assert_eq!(wire.receive()["reason"], "illegal");
    let summary = referee.finish().exits(0).says("forfeits game 1 (illegal)").json();
    assert_eq!((&summary["draws"], &summary["players"][0]["forfeits"]), (&json!(0), &json!(1)));
    assert!(folder.games("m.jsonl")[0]["turns"][0]["detail"].to_string().contains("[3,0]"));
}

#[test]
fn an_answer_after_its_timeout_is_never_played_in_the_next_game() {
    let folder = Folder::new();
    let referee = serve(&folder, "--games 2 --first 1 --move-time 2 --retries 0");
    let mut wire = referee.join(1);
    let late = wire.until("turn");
    assert_eq!(wire.until("end")["reason"], "timeout");
    let turn = wire.until("turn");
    wire.answer(&late);
    wire.answer(&late);
    wire.send(json!({"type": "move", "id": turn["id"], "move": [2, 2]}));
    let messages = wire.play_on();
    assert_eq!(messages.iter().filter(|message| message["code"] == "stale_id").count(), 1);
    referee.finish().exits(0);
    assert_eq!(folder.games("m.jsonl")[1]["turns"][0]["move"], json!([2, 2]));
}

#[test]
fn a_player_that_drops_out_loses_one_game_and_plays_the_next() {
    let folder = Folder::new();
    let referee = serve(&folder, "--games 2 --move-time 0");
    assert_eq!(field(&referee.join(1).until("turn"), "time_ms"), &Value::Null);
    eventually("the forfeit", || referee.stderr().contains("forfeits game 1").then_some(()));
    let messages = referee.join(1).play_on();
    assert!(messages.iter().any(|message| message["game"] == 2 && message["id"] == 2));
    assert_eq!(referee.finish().exits(0).json()["players"][0]["forfeits"], 1);
    assert_eq!(folder.games("m.jsonl")[0]["reason"], "disconnect");
}

#[test]
fn a_seat_that_stays_empty_stops_the_match_and_keeps_the_seed_secret() {
    let folder = Folder::new();
    let referee = folder.start("serve --games 5 --port 0 --join-time 3 --log m.jsonl --json");
    let (mut leaver, mut stayer) = (referee.join(1), referee.join(2));
    leaver.until("turn");
    drop(leaver);
    let bye = stayer.until("bye");
    assert_eq!([field(&bye, "seed"), field(&bye["summary"], "seed")], [&Value::Null; 2]);
    let summary = referee.finish().exits(1).says("seat 1 (remote) stayed empty").json();
    assert_eq!((&summary["games"], &summary["planned"]), (&json!(1), &json!(5)));
    folder.run("verify m.jsonl").exits(0).prints("stopped after 1 of 5 games");
}

#[test]
fn a_stop_blames_no_wrong_key_from_before_the_seat_became_empty() {
    let folder = Folder::new();
    let referee = serve(&folder, "--games 5 --seat-keys --join-time 5");
    let try_a_wrong_key = || {
        let mut stranger = Wire::connect(&referee.seat(1).0);
        stranger.send(json!({ "type": "hello", "protocol": 1, "key": "wrong" }));
        stranger.until("error");
    };
    try_a_wrong_key();
    let mut player = referee.join(1);
    player.until("turn");
    try_a_wrong_key();
    eventually("both", || (referee.stderr().matches("refused a").count() == 2).then_some(()));
    drop(player);
    let ran = referee.finish().exits(1);
    // Once before it joined, and once after it left.
    assert_eq!(ran.stderr.matches("the match stops in 5 s").count(), 2, "{}", ran.stderr);
    ran.says("stayed empty for the join time of 5 s (see --join-time)\n");
}

#[test]
fn a_player_that_leaves_before_the_match_frees_its_seat() {
    let folder = Folder::new();
    let referee = folder.start("serve --port 0 --json");
    let mut early = Wire::connect(&referee.seat(1).0);
    early.send(json!({"type": "hello", "protocol": 1, "name": "wrong port"}));
    eventually("the join", || referee.stderr().contains("seat 1 taken").then_some(()));
    drop(early);
    let players = [1, 2].map(|seat| {
        let mut wire = referee.join(seat);
        std::thread::spawn(move || wire.play_on())
    });
    players.into_iter().for_each(|player| drop(player.join().unwrap()));
    let player = &referee.finish().exits(0).json()["players"][0];
    assert_eq!((&player["name"], &player["forfeits"]), (&json!("remote"), &json!(0)));
}

#[test]
fn replay_gives_a_turn_exactly_as_it_was_sent() {
    let folder = Folder::new();
    let referee = serve(&folder, "ttt5 --games 3");
    let messages = referee.join(1).play_on();
    referee.finish().exits(0);
    let turns: Vec<_> = messages.iter().filter(|message| message["type"] == "turn").collect();
    assert!(turns.len() >= 3, "{messages:?}");
    for turn in turns {
        let words =
            format!("replay m.jsonl --game {} --ply {} --request", turn["game"], turn["ply"]);
        assert_eq!(&folder.run(&words).exits(0).json(), turn);
    }
    let both = folder.run("replay m.jsonl --game 1 --ply 0 --request --welcome").exits(0).stdout;
    assert_eq!(serde_json::from_str::<Value>(both.lines().next().unwrap()).unwrap(), messages[0]);
    folder.run("replay m.jsonl --game 1 --ply 99 --request").exits(1).says("has no turn 100");
    folder.run("replay m.jsonl --game 4").exits(1).says("there is no game 4");
}

#[test]
fn a_player_may_send_all_its_lines_and_close_its_half() {
    let folder = Folder::new();
    let referee = folder.start("serve --port 0 --log m.jsonl");
    let mut script = Wire::connect(&referee.seat(1).0);
    script.write("{\"type\":\"hello\",\"protocol\":1}\n{\"type\":\"yield\",\"id\":1}\n");
    script.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
    script.until("welcome");
    referee.join(2).play_on();
    assert_eq!(script.until("end")["reason"], "yield");
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_in_time_counts_even_if_the_referee_was_suspended() {
    use nix::sys::signal::Signal;
    let folder = Folder::new();
    let referee = serve(&folder, "--move-time 2");
    let mut wire = referee.join(1);
    let turn = wire.until("turn");
    referee.signal(Signal::SIGSTOP);
    std::thread::sleep(std::time::Duration::from_millis(200));
    wire.answer(&turn);
    std::thread::sleep(std::time::Duration::from_secs(2));
    referee.signal(Signal::SIGCONT);
    wire.play_on();
    let ran = referee.finish().exits(0);
    assert_eq!(ran.json()["players"][0]["forfeits"], 0, "{}", ran.stderr);
}
