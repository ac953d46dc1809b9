//! A remote player that drops loses at most the game in progress.
//!
//! These tests need a move time that runs out, so a player must never need the test to answer in
//! time. It sends its answers before it is asked, and the referee reads each when its turn comes.

use std::io::Write;
use std::net::TcpStream;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::{check_against_logs, entry, faulty, logs, record};
use crate::support::{Folder, Running, Wire, eventually};
use crate::web::Site;

const PAIR: &str =
    "tournament --player a=remote --player b=remote --games 10 --port 0 --seed s --out out";

/// The lines that give up the turns with these `ids`. That is no forfeit, and it ends a game at
/// its first turn.
fn yields(ids: RangeInclusive<u64>) -> String {
    ids.map(|id| format!("{}\n", json!({"type": "yield", "id": id}))).collect()
}

/// Joins `seat`, and gives up its first so many `turns` in the same write as its `hello`.
fn join_and_yield(referee: &Running, seat: u8, turns: u64) -> Wire {
    let mut wire = Wire::connect(&referee.seat(seat).0);
    wire.write(format!("{}\n{}", json!({"type": "hello", "protocol": 1}), yields(1..=turns)));
    wire
}

/// Has both players of [`PAIR`] play four games, and returns their connections.
fn after_four_games(referee: &Running) -> [Wire; 2] {
    let mut wires = [1, 2].map(|seat| join_and_yield(referee, seat, 2));
    for wire in &mut wires {
        while wire.until("end")["game"] != 4 {}
    }
    wires
}

fn forfeits(report: &Value) -> u64 {
    record(report, "a")[3] + record(report, "b")[3]
}

#[test]
fn when_all_are_cut_off_the_finished_games_stand_and_the_same_command_plays_the_rest() {
    for is_silent in [true, false] {
        let (folder, command) = (Folder::new(), format!("{PAIR} --move-time 0.5 --json"));
        let referee = Site::start_round(&folder, &format!("{command} --join-time 3"));
        let _kept_open = is_silent.then_some(after_four_games(&referee));
        let ran = referee.finish().exits(0).says("the rest of its games wait for it");
        let report = ran.says("run the same command again").json();
        // A closed connection may be noticed before game 5 begins.
        let lost = forfeits(&report);
        assert!(lost <= 1 && lost >= u64::from(is_silent), "{report}");
        assert!(report["games"] == 4 + lost && report["complete"] == false, "{report}");
        check_against_logs(&folder, "out", &report, &[]);
        assert_eq!(folder.json("standings out"), report);

        let again = folder.start(&format!("{command} --join-time 0"));
        for mut wire in [1, 2].map(|seat| join_and_yield(&again, seat, 3)) {
            wire.until("bye");
        }
        let report = again.finish().exits(0).json();
        assert!(report["games"] == 10 && forfeits(&report) == lost, "{report}");
    }
}

#[test]
fn the_next_game_waits_for_a_silent_player_and_then_gives_it_a_whole_clock() {
    let folder = Folder::new();
    // The remote player opens every game, so its opponent is never on the clock.
    let players = "--player slow=remote --player random --first 1 --games 4 --port 0";
    let referee =
        folder.start(&format!("tournament {players} --move-time 0.5 --join-time 100 --json"));
    let mut wire = referee.join(1);
    let (lost, held) = (wire.until("turn"), wire.until("turn"));
    assert_eq!([&lost["id"], &held["id"]], [1, 2]);
    referee.wait_until_it_says("slow does not answer, so its game waits for it");
    // The late answer to the lost game, and then the answers for the other three.
    wire.write(yields(1..=1) + &yields(3..=5));
    let again = wire.until("turn");
    assert_eq!(
        [&again["game"], &again["ply"], &again["time_ms"]],
        [&json!(2), &held["ply"], &json!(500)]
    );
    wire.until("bye");
    drop(wire);
    let report = referee.finish().exits(0).json();
    assert!(report["games"] == 4 && record(&report, "slow")[3] == 1, "{report}");
}

#[test]
fn an_opponent_that_the_same_break_cut_off_loses_no_game_that_began_after_it() {
    let folder = Folder::new();
    let referee = folder.start(&format!("{PAIR} --move-time 0.5 --join-time 100 --json"));
    let [mut one, mut other] = after_four_games(&referee);
    referee.wait_until_it_says("does not answer, so its game waits for it");
    if referee.stderr().contains("b forfeits game 5") {
        std::mem::swap(&mut one, &mut other);
    }
    // The one that game 6 waits for is back first, and then the game waits for the other.
    let held = other.until("turn");
    assert_eq!([&held["game"], &held["id"]], [6, 3]);
    let first_move = json!({"type": "move", "id": 4, "move": held["legal"][0]});
    other.write(format!("{}{first_move}\n{}", yields(3..=3), yields(5..=6)));
    eventually("a second wait", || {
        (referee.stderr().matches("does not answer").count() == 2).then_some(())
    });
    one.write(yields(3..=7));
    for mut wire in [one, other] {
        wire.until("bye");
    }
    let report = referee.finish().exits(0).json();
    assert!(report["games"] == 10 && forfeits(&report) == 1, "{report}");
}

#[test]
fn remote_players_that_hang_and_keep_joining_again_do_not_keep_a_tournament_going() {
    let folder = Folder::new();
    let players = "--player a=remote --player b=remote --player random --seats 3 --size 4";
    // Both remote players are out before the third has to move.
    let flags = "--first 1 --games 60 --port 0 --move-time 0.2 --join-time 3 --json";
    let referee = Site::start_round(&folder, &format!("tournament {players} {flags}"));
    for (address, _) in [1, 2].map(|seat| referee.seat(seat)) {
        std::thread::spawn(move || {
            while let Ok(mut socket) = TcpStream::connect(&address) {
                let _ = socket.write_all(b"{\"type\":\"hello\",\"protocol\":1}\n");
                let _ = std::io::copy(&mut socket, &mut std::io::sink());
            }
        });
    }
    let report = referee.finish().exits(0).json();
    assert_eq!([record(&report, "a"), record(&report, "b")], [[0, 0, 3, 3]; 2]);
}

#[test]
fn one_that_is_there_but_always_late_is_suspended_after_three_games() {
    let folder = Folder::new();
    let players = "--player slow=remote --player random --first 1 --games 8 --batch 4";
    let referee = folder.start(&format!("tournament {players} --port 0 --move-time 0.5 --json"));
    let mut wire = referee.join(1);
    for _ in 0..3 {
        let turn = wire.until("turn");
        wire.until("end");
        wire.answer(&turn);
    }
    let report = referee.finish().exits(0).says("slow kept timing out").json();
    assert_eq!(record(&report, "slow"), [0, 0, 3, 3]);
    assert_eq!(entry(&report, "standings", "slow")["unplayed"], 5);
}

#[test]
fn leaving_after_a_few_wins_does_not_pay() {
    let folder = Folder::new();
    let players = format!("--player early=remote {} --player dice=random", faulty("illegal"));
    let flags = "--games 10 --port 0 --move-time 0 --join-time 3 --concurrency 1 --seed s";
    let referee = Site::start_round(&folder, &format!("tournament {players} {flags} --out out"));
    let mut wire = referee.join(1);
    loop {
        let message = wire.receive();
        match message["type"].as_str().unwrap() {
            "turn" => wire.answer(&message),
            "end" if message["game"] == 4 => break,
            _ => {}
        }
    }
    drop(wire);
    referee.finish().exits(0).prints("unranked: early");
    let report = folder.json("standings out");
    let last = &report["standings"][2];
    assert!(last["name"] == "early" && last["rank"] == 3 && last["ranked"] == false, "{report}");
    assert!(last["games"].as_u64() >= Some(4) && report["ranked_by"] == "rating", "{report}");
}

#[test]
fn a_log_that_was_closed_with_every_remote_seat_failed_is_carried_on() {
    let (folder, command) = (Folder::new(), format!("{PAIR} --move-time 0"));
    let referee = folder.start(&format!("{command} --join-time 0"));
    let _wires = after_four_games(&referee);
    drop(referee);
    let log = &logs(&folder, "out")[0];
    let stopped = "stopped after 4 of 10 games: every seat failed";
    let digest = crate::digests::digest_of(&folder.read(log));
    let closing = json!({"closed": true, "stopped": stopped, "failed": [1, 2], "digest": digest});
    folder.write(log, format!("{}{closing}\n", folder.read(log)));
    let ran = folder.run(&format!("{command} --join-time 0.1 --json")).exits(0);
    let report = ran.says("6 games left").json();
    assert!(report["games"] == 4 && forfeits(&report) == 0, "{report}");
}

/// Plays a batch, or if it `yields`, gives up every game of it.
#[cfg(unix)]
fn play_or_yield(mut wire: Wire, yields: bool) {
    loop {
        let message = wire.receive();
        match message["type"].as_str().unwrap() {
            "turn" if yields => wire.send(json!({"type": "yield", "id": message["id"]})),
            "turn" => wire.answer(&message),
            "bye" => return,
            _ => {}
        }
    }
}

#[cfg(unix)]
#[test]
fn a_player_who_leaves_before_meeting_the_winner_ranks_as_if_it_had_lost() {
    let folder = Folder::new();
    folder.write("gives-up/bot.py", "raise SystemExit(1)");
    let players = "--player leaver=remote --player winner=remote --player c=remote --player d=gives-up --player e=gives-up";
    let flags = "--games 2 --batch 2 --port 0 --move-time 0 --seed s --stay --out out --json";
    let referee = Site::start_round(&folder, &format!("tournament {players} {flags}"));
    let batch = |seat: u8, yields: bool| play_or_yield(referee.join(seat), yields);
    let with_c = |seat: u8| {
        std::thread::scope(|scope| {
            let wires = [referee.join(3), referee.join(seat)];
            for (wire, yields) in wires.into_iter().zip([true, false]) {
                scope.spawn(move || play_or_yield(wire, yields));
            }
        })
    };
    (0..2).for_each(|_| [1, 3].into_iter().for_each(|seat| batch(seat, false)));
    with_c(1);
    // The winner comes only now, and so never meets the leaver.
    (0..2).for_each(|_| batch(2, false));
    with_c(2);
    let _waiting = referee.join(2);
    referee.wait_until_it_says("has the results of 18 of 20 games");
    eventually("the leaver to be missed while the winner waits", || {
        let away = folder.read("out/departures.json");
        (away.contains("leaver") && !away.contains("winner")).then_some(())
    });
    referee.signal(nix::sys::signal::SIGINT);
    let report = referee.finish().exits(0).json();
    let [leaver, winner] = ["leaver", "winner"].map(|name| entry(&report, "standings", name));
    assert_eq!([&leaver["points"], &leaver["elo"]], [&winner["points"], &winner["elo"]]);
    assert_eq!(
        json!([winner["rank"], leaver["rank"], leaver["held_back"], leaver["unplayed_cause"]]),
        json!([1, 2, true, "left"])
    );
    assert_eq!(folder.json("standings out")["standings"], report["standings"]);
    let sample = crate::support::root().join("server/tests/samples/departures-v1.json");
    folder.write("out/departures.json", std::fs::read(sample).unwrap());
    assert_eq!(folder.json("standings out")["standings"], report["standings"]);
}
