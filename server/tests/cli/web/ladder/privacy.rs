//! What each reader of a ladder may see and do.

use serde_json::json;

use super::{FIRST_MOVE, Ladder, QUICK, bot, class, each};
use crate::support::eventually;

/// It thinks aloud, and in a rated match it crashes in its second game.
const CHATTY: &str = "import json, os, socket
wire = socket.create_connection((os.environ['REFEREE_HOST'], int(os.environ['REFEREE_PORT']))).makefile('rw')
def send(**message):
    print(json.dumps(message), file=wire, flush=True)
send(type='hello', protocol=1, name='my secret name', key=os.environ.get('REFEREE_KEY'))
for message in map(json.loads, wire):
    if message['type'] == 'welcome':
        games = message['games']
    if message['type'] == 'turn' and (games, message['game']) == (2, 2):
        raise SystemExit('my secret error')
    if message['type'] == 'turn':
        send(type='move', id=message['id'], move=message['legal'][0], info={'comment': 'my secret thought'})
";

#[test]
fn a_bots_thoughts_and_errors_are_its_authors_alone() {
    let folder = class("Ann, Bo, Cy");
    let ladder = Ladder::start(&folder, &format!("{QUICK} --log-info"));
    ladder.enter("Bo", FIRST_MOVE);
    ladder.enter("Ann", CHATTY);
    let is_bos =
        |lost: &&serde_json::Value| lost["opponents"] == json!(["Bo"]) && lost["game"] == 2;
    let id = eventually("a forfeit against Bo", || {
        Some(
            ladder.get("Ann", "/history").json()["lost"].as_array()?.iter().find(is_bos)?["match"]
                .clone(),
        )
    });
    let games = [1, 2].map(|game| format!("/games/{id}/{game}"));
    assert!(ladder.get("Ann", &games[0]).text.contains("my secret thought"));
    assert!(
        ladder
            .as_teacher(&format!("/api/ladder{}", games[0]), None)
            .text
            .contains("my secret thought")
    );
    assert!(
        ladder.tried("Ann", 1)["faults"][0]["output"].as_str().unwrap().contains("my secret error")
    );

    let seed = folder.log(&format!("ladder/logs/000/{:06}.jsonl", id.as_u64().unwrap()))[0]["seed"]
        .clone();
    let review = format!("{}/review", games[0]);
    let public =
        ["", &games[0], &games[1]].map(|path| ladder.site.get(&format!("/api/ladder{path}")));
    let bos = ["/me", "/history", "/versions/1", &games[0], &games[1], &review]
        .map(|path| ladder.get("Bo", path));
    for answer in public.iter().chain(&bos) {
        let text = answer.json().to_string();
        let secrets = ["secret", &ladder.cell("Ann", "key"), seed.as_str().unwrap()];
        assert!(secrets.iter().all(|secret| !text.contains(secret)), "{text}");
    }
    ladder.get("Cy", &review).is_refused(403, "only the players");
    ladder.get("Cy", "/versions/1").is_refused(404, "no version 1");
    for path in ["/games/0/1", "/games/18446744073709551615/1", &format!("/games/{id}/3")] {
        ladder.get("Cy", path).is_refused(404, "no such game");
    }
}

#[test]
fn every_change_needs_a_key_or_the_control_link_even_on_loopback() {
    let folder = class("Ann");
    let ladder = Ladder::start(&folder, QUICK);
    let (site, key) = (&ladder.site, ladder.cell("Ann", "key"));
    assert_eq!(key.len(), 24);
    for path in ["/versions?file=a.py", "/choice"] {
        site.post(&format!("/api/ladder{path}"), json!({ "version": 1 }))
            .is_refused(403, "needs a student's key");
        ladder.with_key(&key[..23], path, Some(b"{}")).is_refused(403, "not on this ladder");
    }
    site.get(&format!("/api/ladder/me?key={key}")).is_refused(403, "needs a student's key");
    let action = json!({ "action": "remove", "student": 1 }).to_string();
    for (path, body) in
        [("/control", Some(action.as_bytes())), ("/students", None), ("/students/1/link", None)]
    {
        ladder.with_key(&key, path, body).is_refused(403, "control link");
    }
    site.get("/api/report").is_refused(403, "control link");
    site.post("/api/matches", json!({})).is_refused(404, "no such page");
    assert!(!site.referee.stderr().contains(&key));
    for name in [
        "ladder/students.csv",
        "ladder/control-link.txt",
        "ladder/ladder.sqlite",
        "ladder/ladder.sqlite-wal",
        "ladder/uploads",
    ] {
        let mode = std::os::unix::fs::MetadataExt::mode(&folder.path(name).metadata().unwrap());
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

#[test]
fn the_teacher_renews_a_key_removes_a_student_and_hides_the_names() {
    let folder = class("Ann Lee, Bo Chen");
    let ladder = Ladder::start(&folder, QUICK);
    ladder.enter("Ann Lee", &bot("a"));
    ladder.try_file("Bo Chen", "bot.py", super::BROKEN);
    let bo = ladder.student("Bo Chen");
    assert!(bo["version"].is_null() && bo["latest"]["state"] == "failed", "{bo}");
    let recent = ladder.until_played(1, 2)["recent"][0]["match"].clone();

    let (old, ann) = (ladder.cell("Ann Lee", "key"), ladder.student("Ann Lee")["id"].clone());
    ladder.control(json!({ "action": "renew_key", "student": ann }));
    ladder.with_key(&old, "/me", None).is_refused(403, "has been replaced");
    assert_eq!(ladder.get("Ann Lee", "/me").json()["rank"], 1);
    let link = ladder.as_teacher(&format!("/api/ladder/students/{ann}/link"), None).json();
    assert_eq!(link["link"], ladder.cell("Ann Lee", "link"));

    let is_named = || {
        let paths = ["/api/ladder".into(), format!("/api/ladder/games/{recent}/1")];
        paths.map(|path: String| ladder.site.get(&path).json().to_string().contains("Ann Lee"))
    };
    assert_eq!(is_named(), [true, true]);
    ladder.control(json!({ "action": "show_aliases", "aliases": true }));
    assert_eq!(is_named(), [false, false]);
    assert_eq!(
        each(&ladder.board()["standings"], "name"),
        json!([ladder.cell("Ann Lee", "alias")])
    );
    ladder.control(json!({ "action": "show_aliases", "aliases": false }));

    let key = ladder.cell("Ann Lee", "key");
    ladder.control(json!({ "action": "remove", "student": ann }));
    assert_eq!(is_named(), [false, false]);
    ladder.with_key(&key, "/me", None).is_refused(403, "not on this ladder");
    drop(ladder);
    // The roster still has her, and that does not undo it.
    let ladder = Ladder::start(&folder, QUICK);
    assert_eq!(ladder.board()["standings"], json!([]));
    ladder.control(json!({ "action": "restore", "student": ann }));
    assert_eq!(ladder.with_key(&key, "/me", None).json()["rank"], 1);
}
