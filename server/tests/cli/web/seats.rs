//! Taking and playing a seat over HTTP.

use serde_json::{Value, json};

use super::{Site, players};
use crate::support::Folder;

#[test]
fn only_its_holder_plays_a_seat_and_a_slip_costs_nothing() {
    let folder = Folder::new();
    let site =
        Site::start(&folder, "run --player human --player random --retries 0 --json --http 0");
    let path = site.latest();
    let (seat, answer) = (format!("{path}/seats/1"), format!("{path}/seats/1/answer"));
    for number in [0, 2, 3] {
        site.post(&format!("{path}/seats/{number}"), json!({})).is_refused(404, "not a human");
    }
    let key = site.post(&seat, json!({ "name": "Ann" })).json()["key"].clone();
    site.post(&seat, json!({ "name": "Bob" })).is_refused(409, "taken");
    assert_eq!(site.post(&seat, json!({ "key": key })).json()["key"], key);
    site.until(&path, |state| state["seats"][0]["asked"]["id"] == 1);
    let play =
        |key: &Value, id, mv| site.post(&answer, json!({ "key": key, "id": id, "move": mv }));
    play(&json!("wrong"), 1, [0, 0]).is_refused(403, "not the key");
    play(&key, 1, [3, 0]).is_refused(400, "legal moves");
    play(&key, 2, [0, 0]).is_refused(409, "not the one");
    play(&key, 1, [0, 0]).json();
    assert_eq!(play(&key, 1, [0, 0]).status, 409);
    site.until(&path, |state| state["seats"][0]["asked"]["id"] == 2);
    let viewer = site.socket(&format!("{path}/live"));
    site.post(&answer, json!({ "key": key, "id": 2, "yield": true })).json();
    assert!(viewer.last().unwrap().contains(r#""result":{"winner":2,"reason":"yield"}"#));
    let ann = &site.referee.finish().exits(0).json()["players"][0];
    assert_eq!(
        [&ann["name"], &ann["losses"], &ann["forfeits"]],
        [&json!("Ann"), &json!(1), &json!(0)]
    );
}

#[test]
fn a_program_keeps_its_seat_and_a_browser_can_take_a_free_one() {
    let folder = Folder::new();
    let site = Site::start(&folder, "serve --port 0 --move-time 0 --http 0");
    let (path, _program) = (site.latest(), site.referee.join(2));
    site.until(&path, |state| state["seats"][1]["taken"] == true);
    site.post(&format!("{path}/seats/2"), json!({})).is_refused(409, "taken");
    site.post(&format!("{path}/seats/1"), json!({})).json();
    let state = site.until(&path, |state| state["seats"][0]["asked"].is_object());
    assert_eq!(state["seats"][0]["asked"]["legal"].as_array().unwrap().len(), 9);
}

#[cfg(unix)]
#[test]
fn ctrl_c_closes_the_log_of_every_match_and_resume_takes_it_up_in_a_browser() {
    let folder = Folder::new();
    let site = Site::gui(&folder);
    let path = site.start_match(json!({ "players": players(&["human", "random"]) }));
    site.post(&format!("{path}/seats/1"), json!({})).json();
    site.until(&path, |state| state["status"] == "playing");
    let log = format!("logs/{}", site.get("/api/logs").json()["logs"][0]["name"].as_str().unwrap());
    site.referee.signal(nix::sys::signal::Signal::SIGINT);
    site.referee.finish().exits(130);
    assert_eq!(folder.log(&log)[1]["stopped"], "stopped after 0 of 1 game: interrupted");

    let site = Site::start(&folder, &format!("resume {log} --http 0"));
    let path = site.latest();
    site.post(&format!("{path}/seats/1"), json!({})).json();
    site.until(&path, |state| state["seats"][0]["asked"].is_object());
}
