//! A ladder behind a proxy. `tests/browser/ladder-caddy.test.js` has one behind Caddy itself.

use std::process::Command;

use serde_json::Value;

use super::{Ladder, QUICK, bot, class};
use crate::support::{KeptPorts, REFEREE};
use crate::web::Site;

#[test]
fn with_a_url_it_answers_to_that_name_and_puts_it_in_every_link() {
    let (folder, port) = (class("Ann"), KeptPorts::new(1));
    let words = format!(
        "ladder {QUICK} --roster class.csv --http {} --url https://bots.example",
        port.first
    );
    let referee = folder.start(&words);
    referee.wait_until_it_says("deadline");
    assert!(referee.stderr().contains("https://bots.example/ladder/teacher#control="));
    let site = Site { referee, host: format!("127.0.0.1:{}", port.first), is_owner: false };
    let ladder = Ladder { site, folder: &folder };
    let key = ladder.cell("Ann", "key");
    assert_eq!(ladder.cell("Ann", "link"), format!("https://bots.example/ladder/me#key={key}"));

    let upload = |host: &str, origin: &str| {
        let headers =
            [("host", host), ("origin", origin), ("authorization", &format!("Bearer {key}"))];
        ladder.site.send("/api/ladder/versions?file=bot.py", &headers, Some(bot("a").as_bytes()))
    };
    let mut viewer = ladder.site.socket("/api/ladder/live");
    upload("other.example", "https://other.example")
        .is_refused(403, "does not answer to this Host");
    upload("bots.example", "https://other.example").is_refused(403, "another site");
    upload("bots.example", "https://bots.example").json();
    let has_ann = |text: String| {
        serde_json::from_str::<Value>(&text).unwrap()["standings"][0]["name"] == "Ann"
    };
    assert!(viewer.any(has_ann));
    assert_eq!(ladder.site.get("/api/site").json()["control"], false);
}

#[test]
fn the_control_link_stays_out_of_the_journal() {
    let folder = class("Ann");
    // This is how systemd tells a service where its stderr goes.
    let script = format!(
        "exec 3>&2; export JOURNAL_STREAM=$(stat -L -c %d:%i /dev/fd/3); \
         exec \"$0\" ladder {QUICK} --roster class.csv --http 127.0.0.1:0"
    );
    let referee = folder.spawn(Command::new("sh").args(["-c", &script, REFEREE]));
    referee.wait_until_it_says("deadline");
    assert!(referee.stderr().contains("the control link is in ladder/control-link.txt"));
    let link = folder.read("ladder/control-link.txt");
    let secret = link.trim().split_once("#control=").unwrap().1;
    assert!(!referee.stderr().contains(secret));
    let ladder = Ladder { site: Site::of(referee), folder: &folder };
    assert_eq!(ladder.with_key(secret, "/students", None).json()["students"][0]["name"], "Ann");
}
