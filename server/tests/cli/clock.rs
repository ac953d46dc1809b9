//! `--time`: a clock for the whole game.

use serde_json::{Value, json};

use crate::support::{Folder, field};

fn ms(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn each_turn_has_the_clocks_that_follow_from_the_logged_times() {
    let folder = Folder::new();
    let flags = "--player random --time 600+2.5 --openings 2 --games 2 --port 0 --log log";
    let referee = folder.start(&format!("serve connect4 {flags}"));
    let messages = referee.join(2).play_on();
    referee.finish().exits(0);
    let welcome = &messages[0];
    assert_eq!([&welcome["game_time_ms"], &welcome["increment_ms"]], [600_000, 2500]);
    assert!(field(welcome, "move_time_ms").is_null());
    assert_eq!(folder.log("log")[0]["time"], "600+2.5");
    let turns: Vec<_> = messages.iter().filter(|message| message["type"] == "turn").collect();
    assert!(turns.len() >= 4);
    for turn in turns {
        let (game, ply) = (ms(&turn["game"]) as usize, ms(&turn["ply"]) as usize);
        let mut micros = [600_000_000; 2];
        // The opening is free, and earns nothing.
        for earlier in &folder.games("log")[game - 1]["turns"].as_array().unwrap()[2..ply] {
            let spent = (ms(&earlier["ms"]) * 1000.0).round() as i64;
            micros[ms(&earlier["seat"]) as usize - 1] += 2_500_000 - spent;
        }
        assert_eq!(turn["clock_ms"], json!(micros.map(|left| left / 1000)));
        assert_eq!((&turn["time_ms"], ms(&turn["increment_ms"])), (&turn["clock_ms"][1], 2500.0));
        let again = folder.run(&format!("replay log --game {game} --ply {ply} --request"));
        assert_eq!(again.json(), *turn);
    }
}

#[test]
fn the_move_time_applies_only_if_it_is_given_and_debug_stops_both() {
    for (flags, time_ms, has_clock) in [
        ("--time 600", json!(600_000), true),
        ("--time 600 --move-time 100", json!(100_000), true),
        ("--time 600 --move-time 900", json!(600_000), true),
        ("--time 600 --debug", Value::Null, false),
        ("", json!(10_000), false),
    ] {
        let folder = Folder::new();
        let referee =
            folder.start(&format!("serve --player remote --player random --port 0 {flags}"));
        let turn = referee.join(1).until("turn");
        assert_eq!(*field(&turn, "time_ms"), time_ms, "{flags}");
        assert_eq!(turn.get("clock_ms").is_some(), has_clock, "{flags}");
        assert_eq!(turn.get("increment_ms").is_some(), has_clock, "{flags}");
    }
}

#[test]
fn a_mistake_does_not_restart_the_clock() {
    let folder = Folder::new();
    let flags = "--player remote --player random --time 600 --retries 100 --first 1 --port 0";
    let referee = folder.start(&format!("serve {flags}"));
    let mut wire = referee.join(1);
    let mut turn = wire.until("turn");
    // The time adds up over the mistakes. One would not show that, and a stall of the machine is
    // taken off the clock, so this goes on until ten pauses have been counted.
    while ms(&turn["time_ms"]) > 599_700.0 {
        std::thread::sleep(std::time::Duration::from_millis(30));
        wire.send(json!({"type": "move", "id": turn["id"], "move": [9, 9]}));
        turn = wire.until("turn");
        assert_eq!(turn["clock_ms"][0], turn["time_ms"]);
    }
}

#[test]
fn a_seat_whose_clock_runs_out_loses_that_game_and_starts_the_next_afresh() {
    let folder = Folder::new();
    let flags = "--player remote --player random --time 0.2 --games 2 --first 1 --port 0 --log log";
    let referee = folder.start(&format!("serve {flags}"));
    // Seat 1 opens both games and never answers, so no move has to beat the clock.
    let mut wire = referee.join(1);
    for game in 1..=2 {
        let turn = wire.until("turn");
        assert_eq!((&turn["game"], &turn["clock_ms"]), (&json!(game), &json!([200, 200])));
        let end = wire.until("end");
        assert_eq!((&end["reason"], &end["winner"]), (&json!("timeout"), &json!(2)));
    }
    drop(wire);
    referee.finish().says("that was all that it had left of --time 0.2+0");
    let turns = &folder.games("log")[0]["turns"];
    assert!(ms(&turns[0]["ms"]) >= 199.999, "{turns}");
    folder.run("verify log").exits(0);
}

#[test]
fn a_person_is_on_the_game_clock() {
    let folder = Folder::new();
    let mut referee = std::process::Command::new(crate::support::REFEREE);
    // The person opens, so it is never the opponent that runs out of time.
    referee.args("run --player human --first 1 --time 0.3 --log log".split(' '));
    folder.spawn(referee.stdin(std::process::Stdio::piped())).finish().exits(0);
    let game = &folder.games("log")[0];
    assert_eq!((&game["reason"], &game["winner"]), (&json!("timeout"), &json!(2)));
}

#[test]
fn a_tournament_keeps_its_clock_and_refuses_another() {
    let folder = Folder::new();
    let command = "tournament --player a=random --player b=random --games 2 --out cup --time";
    folder.json(&format!("{command} 600+1"));
    let header = &folder.log(&format!("cup/logs/{}", folder.names("cup/logs")[0]))[0];
    assert_eq!((&header["time"], ms(&header["settings"]["move_time"])), (&json!("600+1"), 0.0));
    folder.json(&format!("{command} 600.0+1"));
    let other = folder.run(&format!("{command} 300"));
    assert_ne!(other.says(r#"--time ("600+1" there, "300+0" here)"#).code, Some(0));
}

#[test]
fn a_time_is_text_or_a_number_in_a_file_and_nonsense_is_refused() {
    let folder = Folder::new();
    for (value, time) in [("\"600 + 0.25\"", "600+0.25"), ("600", "600+0")] {
        folder.write("m.toml", format!("time = {value}\nplayer = [\"random\", \"random\"]"));
        folder.json(&format!("run m.toml --log {time}"));
        assert_eq!(folder.log(time)[0]["time"], time);
    }
    for time in ["0", "0+1", "0.0001", "60+", "60+-1", "1:00", "nan", "inf", "60+1+1", "2e6"] {
        folder.run(&format!("run --time={time}")).exits(2).says("such as 60 or 60+0.5");
    }
}
