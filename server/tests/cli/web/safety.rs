//! What a request cannot do, and what an answer never holds.

use serde_json::json;

use super::{Site, players};
use crate::support::Folder;

#[test]
fn another_site_or_host_name_is_refused() {
    let folder = Folder::new();
    let site = Site::gui(&folder);
    let start = |header: (&str, &str)| site.send("/api/matches", &[header], Some(b"{}"));
    for origin in ["http://other.example", "null", "http://127.0.0.1:1"] {
        start(("origin", origin)).is_refused(403, "another site");
    }
    for host in ["other.example", "127.0.0.1.other.example", "localhost.other.example:7400"] {
        start(("host", host)).is_refused(403, "Host");
        site.send("/", &[("host", host)], None).is_refused(403, "Host");
    }
    assert_eq!(site.get("/api/matches").json(), json!([]));
    assert_eq!(start(("origin", &format!("http://{}", site.host))).status, 201);
    assert_eq!(start(("host", "localhost:9000")).status, 201);
    let foreign = [("origin", "http://other.example"), ("upgrade", "websocket")];
    site.send(&format!("{}/live", site.latest()), &foreign, None).is_refused(403, "another site");
    let policy = &site.get("/").headers["content-security-policy"];
    assert!(policy.to_str().unwrap().contains("frame-ancestors 'none'"));
}

#[test]
fn off_loopback_only_the_control_link_starts_and_stops() {
    let folder = Folder::new();
    let site = Site::start(&folder, "gui --no-open --http 0.0.0.0:0");
    let request = json!({ "players": players(&["human", "random"]) });
    let ask = |path: &str, proof: &str, body: &str| {
        site.send(path, &[("authorization", proof)], Some(body.as_bytes()))
    };
    site.post("/api/matches", request.clone()).is_refused(403, "control link");
    ask("/api/matches", "Bearer ", "{}").is_refused(403, "control link");
    site.post("/api/logs", json!({})).is_refused(403, "control link");
    ask("/api/matches", &site.authority(), &request.to_string()).json();
    let path = site.latest();
    site.control(&path, "stop").is_refused(403, "control link");
    site.post(&format!("{path}/seats/1"), json!({})).is_refused(403, "needs its key");
    assert_eq!(site.get(&path).json()["status"], "waiting");
    ask(&format!("{path}/control"), &site.authority(), r#"{"action":"stop"}"#).json();
    assert_eq!(site.get(&path).json()["status"], "over");
}

#[test]
fn a_match_request_cannot_name_a_command_or_a_path() {
    let folder = Folder::new();
    let site = Site::gui(&folder);
    folder.write("match.toml", "games = 1");
    let named = |name: &str| json!({ "players": [{ "kind": "random", "name": name }, { "kind": "random" }] });
    for (request, words) in [
        (json!({ "players": players(&["cmd:touch ran", "random"]) }), "cannot start the player"),
        (
            json!({ "players": players(&["x=stdio:touch ran", "random"]) }),
            "cannot start the player",
        ),
        (named("cmd:touch ran "), "colon"),
        (json!({ "player": "cmd:touch ran" }), "cannot set \"player\""),
        (json!({ "log": "ran" }), "cannot set \"log\""),
        (json!({ "preset": "match.toml" }), "is not a preset"),
        (json!({ "size": "--log=ran" }), "whole number from 3 to 20"),
        (json!({ "preset": "nim", "block": "best" }), "does not apply to Nim"),
        (json!({ "players": players(&["random"; 10]) }), "from 2 to 9"),
    ] {
        site.post("/api/matches", request).is_refused(400, words);
    }
    site.post("/api/matches", named(&"x".repeat(17_000))).is_refused(413, "limit");
    assert_eq!(site.get("/api/matches").json(), json!([]));
    assert!(!folder.path("ran").exists());
}

#[test]
fn no_file_is_read_outside_the_log_folder() {
    let folder = Folder::new();
    folder.run("run --log outside.jsonl").exits(0);
    std::fs::create_dir(folder.path("logs")).unwrap();
    std::fs::copy(folder.path("outside.jsonl"), folder.path("logs/inside.jsonl")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.jsonl", folder.path("logs/link.jsonl")).unwrap();
    let site = Site::gui(&folder);
    assert_eq!(site.get("/api/logs/inside.jsonl").json()["verified"], true);
    assert_eq!(site.get("/api/logs").json()["total"], 1);
    let absolute = folder.path("outside.jsonl").display().to_string().replace('/', "%2F");
    for name in ["..%2Foutside.jsonl", "..%5Coutside.jsonl", "link.jsonl", &absolute] {
        site.get(&format!("/api/logs/{name}")).is_refused(404, "no such log");
        site.get(&format!("/api/logs/{name}/games/1")).is_refused(404, "no such log");
        site.get(&format!("/assets/{name}")).is_refused(404, "no such file");
        assert!(site.get(&format!("/replay?log={name}")).text.contains("no such log"));
    }
}

#[test]
fn nothing_served_holds_the_seed_or_a_key() {
    const SEED: &str = "the-secret-seed";
    let folder = Folder::new();
    std::fs::create_dir(folder.path("logs")).unwrap();
    let flags = format!("--seed {SEED} --seat-keys --port 0 --http 0 --log logs/a.jsonl");
    let site = Site::start(&folder, &format!("serve ttt3M --move-time 0 --player random {flags}"));
    let (key, mut player) = (site.referee.seat(2).1.unwrap(), site.referee.join(2));
    while let turn = player.until("turn")
        && turn["game"] != 3
    {
        player.answer(&turn);
    }
    let path = site.latest();
    let mut served: Vec<_> = ["/", "/join", "/wire", "/api/site", "/api/matches", &path]
        .map(|path| site.get(path).text)
        .into();
    site.get(&format!("{path}/keys")).is_refused(403, "control link");
    let keys = site.send(&format!("{path}/keys"), &[("authorization", &site.authority())], None);
    assert_eq!(keys.json(), json!([null, key]));
    let streams = ["live", "wire"].map(|stream| site.socket(&format!("{path}/{stream}")));

    let gui = Site::gui(&folder);
    let paths =
        ["/api/logs", "/api/logs/a.jsonl", "/api/logs/a.jsonl/games/2", "/replay?log=a.jsonl"];
    served.extend(paths.map(|path| gui.get(path).text));
    // A match that is stopped can be resumed, so its seed is still a secret.
    site.control(&path, "stop");
    served.extend(streams.into_iter().flatten());
    served.extend(paths.map(|path| gui.get(path).text));
    let served = served.concat();
    for proof in [r#"\"key\":\"********\""#, "asked from the browser", r#""verified":true"#] {
        assert!(served.contains(proof), "{proof}");
    }
    assert!(!served.contains(SEED) && !served.contains(&key));
    site.referee.finish().exits(0).says("referee resume");
}

#[test]
fn eight_matches_run_at_once_and_an_abandoned_one_gives_way() {
    let folder = Folder::new();
    let site = Site::gui(&folder);
    let nim = site.start_match(json!({ "preset": "nim", "featured": false }));
    site.post(&format!("{nim}/seats/1"), json!({})).json();
    site.until(&nim, |state| state["seats"][0]["asked"].is_object());
    let waiting = json!({ "players": players(&["human", "human"]) });
    let paths: Vec<_> = (0..8).map(|_| site.start_match(waiting.clone())).collect();
    assert_eq!(site.get(&nim).json()["status"], "over");
    site.post("/api/matches", waiting.clone()).is_refused(429, "8 matches are running");
    site.control(&paths[3], "stop").json();
    site.start_match(waiting);
}

#[test]
fn a_bad_address_or_folder_is_named() {
    let folder = Folder::new();
    let site = Site::gui(&folder);
    folder.run(&format!("gui --http {}", site.host)).exits(1).says("choose another --http");
    folder.run(&format!("run --http {}", site.host)).exits(1).says("already in use");
    folder.run("gui --http 99999").exits(2).says("127.0.0.1:7400");
    folder.run("run --hold").exits(2).says("--http");
    folder.run("serve --tables 2 --http 0 --hold").exits(2).says("--hold");
    folder.run("run --stay").exits(2).says("--http");
    folder.write("file", "");
    folder.run("gui --logs file").exits(2).says("give its folder");
    assert!(!folder.path("logs").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_link_that_a_browser_is_started_with_gives_control_only_once() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("xdg-open", "#!/bin/sh\necho \"$1\" > opened");
    std::fs::set_permissions(folder.path("xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut gui = std::process::Command::new(crate::support::REFEREE);
    let referee = folder.spawn(gui.args(["gui", "--http", "0"]).env("PATH", folder.path("")));
    let link = crate::support::eventually("the browser", || {
        folder.read("opened").strip_suffix('\n').map(String::from)
    });
    let client = ureq::Agent::config_builder().proxy(None).max_redirects(0).build().new_agent();
    let leads_to =
        || client.get(&link).call().unwrap().headers()["location"].to_str().unwrap().to_owned();
    let first = leads_to();
    let secret = first.strip_prefix("/#control=").unwrap();
    assert!(referee.stderr().contains(secret) && !link.contains(secret));
    assert_eq!(leads_to(), "/");
}
