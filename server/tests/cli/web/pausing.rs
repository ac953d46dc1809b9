//! Pause and Step, and the clocks that must stop meanwhile.
//!
//! A test that something does not happen first waits for a sign that it could have happened.

use std::io::{BufRead, ErrorKind};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Site, players};
use crate::support::{Folder, Wire};

/// Longer than the limits of one second below. A slow machine only makes the wait longer.
const PAST_THE_LIMIT: Duration = Duration::from_millis(1500);

/// A match between two remote players that starts paused, and the match's path.
fn paused_match(folder: &Folder, flags: &str) -> (Site, String) {
    let seats = "--player remote --player remote --first 1 --port 0";
    let site = Site::start(folder, &format!("serve {seats} --hold --http 0 {flags}"));
    let path = site.latest();
    (site, path)
}

/// Connects to `seat`, and waits until the table has seated us.
fn take_seat(site: &Site, path: &str, seat: u8) -> Wire {
    let player = site.referee.join(seat);
    site.until(path, |state| state["seats"][usize::from(seat) - 1]["taken"] == true);
    player
}

#[test]
fn a_pause_stops_the_clock_of_an_open_turn_and_play_starts_it_again() {
    let folder = Folder::new();
    let (site, path) = paused_match(&folder, "--move-time 1");
    let [mut first, mut second] = [1, 2].map(|seat| take_seat(&site, &path, seat));
    site.control(&path, "step").json();
    let turn = first.until("turn");
    sleep(PAST_THE_LIMIT);
    first.answer(&turn);
    let state = site.until(&path, |state| state["turns"][0].is_object());
    assert_eq!(state["turns"][0]["move"], turn["legal"][0]);

    // This turn also opens during the pause, so only Play can make it time out.
    site.control(&path, "step").json();
    second.until("turn");
    site.control(&path, "play").json();
    let end = second.until("end");
    assert_eq!((&end["reason"], &end["winner"]), (&json!("timeout"), &json!(1)));
}

#[test]
fn a_pause_stops_the_wait_for_an_empty_seat() {
    let folder = Folder::new();
    let (site, path) = paused_match(&folder, "--join-time 1");
    // The table has seated one player, so it is already waiting for the other.
    let mut first = take_seat(&site, &path, 1);
    sleep(PAST_THE_LIMIT);
    let _second = take_seat(&site, &path, 2);
    site.control(&path, "step").json();
    assert_eq!(first.until("turn")["ply"], 0);
}

#[test]
fn play_starts_the_wait_for_an_empty_seat_again() {
    let folder = Folder::new();
    let (site, path) = paused_match(&folder, "--join-time 1");
    let _first = take_seat(&site, &path, 1);
    site.control(&path, "play").json();
    site.referee.finish().exits(1).says("stayed empty");
}

#[test]
fn steps_that_are_asked_for_during_one_turn_are_one_step() {
    let folder = Folder::new();
    let (site, path) = paused_match(&folder, "--move-time 0");
    let [mut first, mut second] = [1, 2].map(|seat| take_seat(&site, &path, seat));
    site.control(&path, "step").json();
    let turn = first.until("turn");
    for _ in 0..5 {
        site.control(&path, "step").json();
    }
    first.answer(&turn);
    let turn = second.until("turn");
    second.answer(&turn);
    site.until(&path, |state| state["frame"]["ply"] == 2);

    // A table refuses a caller only while it waits. With a step left over, it would have sent the
    // next turn before that.
    assert_eq!(site.referee.join(2).until("error")["code"], "seat_taken");
    first.0.get_ref().set_nonblocking(true).unwrap();
    let unread = first.0.fill_buf().map(String::from_utf8_lossy).map_err(|error| error.kind());
    assert_eq!(unread, Err(ErrorKind::WouldBlock));
    first.0.get_ref().set_nonblocking(false).unwrap();

    site.control(&path, "step").json();
    assert_eq!(first.until("turn")["ply"], 2);
}

#[test]
fn a_browser_s_countdown_runs_and_stops_with_the_clock() {
    let folder = Folder::new();
    let site = Site::gui(&folder);
    let path =
        site.start_match(json!({ "move_time": 500, "players": players(&["remote", "random"]) }));
    site.post(&format!("{path}/seats/1"), json!({})).json();
    let left = |state: &Value| state["seats"][0]["asked"]["seconds_left"].as_u64();
    let wait_until_below = |seconds| {
        left(&site.until(&path, |state| left(state).is_some_and(|left| left < seconds))).unwrap()
    };
    let first_reading = wait_until_below(u64::MAX);
    wait_until_below(first_reading);

    site.control(&path, "pause").json();
    let paused_at = left(&site.until(&path, |state| state["held"] == true)).unwrap();
    sleep(PAST_THE_LIMIT);
    assert_eq!(left(&site.get(&path).json()), Some(paused_at));

    site.control(&path, "play").json();
    wait_until_below(paused_at);
}
