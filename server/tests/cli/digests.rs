//! An edited log is noticed, and `verify` says what that proves.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Folder, root};

const MATCH: &str = "run --player random --player random --games 6 --seed edit --log m.jsonl";

pub fn digest_of(lines: &str) -> String {
    format!("{:x}", Sha256::digest(lines))
}

/// A log's header and games, and its closing line.
fn split(log: &str) -> (&str, &str) {
    log.split_at(log.rfind(r#"{"closed""#).unwrap())
}

/// `log` with a change to its header, which gets the digest that it then needs.
fn with_forged_header(log: &str, old: &str, new: &str) -> String {
    let (header, rest) = log.split_once('\n').unwrap();
    let header = header[..header.rfind(r#","digest""#).unwrap()].replacen(old, new, 1);
    format!("{header},\"digest\":\"{:.16}\"}}\n{rest}", digest_of(&header))
}

#[test]
fn the_digest_is_of_the_header_and_the_games_and_everyone_is_told_it() {
    let folder = Folder::new();
    let referee = folder.start("serve --player remote --player random --port 0 --log m.jsonl");
    let bye = referee.join(1).play_on().pop().unwrap();
    let ran = referee.finish().exits(0);
    let log = folder.read("m.jsonl");
    let digest = digest_of(split(&log).0);
    ran.prints(&format!("Digest: {digest}"));
    assert_eq!([&bye["digest"], &folder.log("m.jsonl")[2]["digest"]], [&digest; 2]);
    folder.run("verify m.jsonl").exits(0).prints(&digest).prints("a forger could rewrite that too");

    folder.write("saved.jsonl", format!("\u{feff}{}", log.replace('\n', "\r\n\r\n")));
    let command = format!("verify saved.jsonl --digest ' {} '", digest.to_uppercase());
    folder.run(&command).exits(0).prints("no logged game has been changed since");
    folder.run("verify m.jsonl --digest 12ab").exits(2).says("64 hex digits");
}

#[test]
fn the_game_that_was_edited_is_named_even_if_every_line_was_written_again() {
    let folder = Folder::new();
    folder.json(&format!("{MATCH} --log-info"));
    let mut lines = folder.log("m.jsonl");
    lines[4]["ms"][0] = json!(123.5);
    let spaced = |line: &Value| line.to_string().replace(",\"", ", \"") + "\n";
    for kept in [lines.len(), lines.len() - 1] {
        folder.write("m.jsonl", lines[..kept].iter().map(spaced).collect::<String>());
        folder.run("verify m.jsonl").exits(1).says("line 5: game 4 was edited");
    }
}

#[test]
fn no_change_to_one_move_or_to_a_name_passes() {
    let folder = Folder::new();
    folder.json(MATCH);
    let log = folder.read("m.jsonl");
    let mut edits = vec![log.replacen(r#""name":"random""#, r#""name":"me""#, 1)];
    for (at, field) in log.match_indices(r#""move":["#) {
        for cell in (0..9).map(|n| format!("{},{}", n / 3, n % 3)) {
            let (before, after) = log.split_at(at + field.len());
            edits.extend(
                (!after.starts_with(&cell)).then(|| format!("{before}{cell}{}", &after[3..])),
            );
        }
    }
    let errors = edits.iter().map(|edit| referee::audit(edit.as_bytes(), &mut ()).unwrap_err());
    let legal =
        errors.filter(|error| matches!(error, referee::LogError::GameEdited { .. })).count();
    assert!(legal > 10, "only {legal} edits were left for the digest to find");
    folder.write("m.jsonl", &edits[0]);
    for command in ["verify", "replay", "resume"] {
        folder.run(&format!("{command} m.jsonl")).exits(1).says("the header was edited");
    }
}

#[test]
fn each_edit_is_placed_even_if_the_closing_line_is_gone() {
    let folder = Folder::new();
    folder.json(MATCH);
    folder.json(&MATCH.replace("edit", "other").replace("m.jsonl", "other.jsonl"));
    let (log, other) = (folder.log("m.jsonl"), folder.log("other.jsonl"));
    let strip = |line: &mut Value| drop(line.as_object_mut().unwrap().remove("digest"));
    let swap = |log: &mut Vec<Value>| {
        log.swap(2, 4);
        (log[2]["game"], log[4]["game"]) = (json!(2), json!(4));
    };
    type Edit<'a> = &'a dyn Fn(&mut Vec<Value>);
    let edits: [(Edit<'_>, &str); 9] = [
        (&|log| log[0]["players"][0]["name"] = json!("me"), "line 1: the header was edited"),
        (&|log| log[0]["games"] = json!(7), "line 1: the header was edited"),
        (&|log| log[0]["version"] = json!(1), "line 1: the header was edited"),
        (&|log| log.iter_mut().for_each(strip), "line 1: the header was edited"),
        (&|log| strip(&mut log[3]), "line 4: game 3 was edited"),
        (&|log| log[3] = other[3].clone(), "line 4: game 3 was edited, or is another match's"),
        (&swap, "line 3: game 2 was edited"),
        (&|log| log.swap(2, 4), "line 3: game 2: it is missing; game 4 is here"),
        (&|log| log[3]["turns"][0]["move"] = json!([9, 9]), "its digest shows that it was edited"),
    ];
    for (edit, place) in edits {
        for kept in [log.len(), log.len() - 1] {
            let mut lines = log[..kept].to_vec();
            edit(&mut lines);
            let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
            folder.write("m.jsonl", &text);
            for command in ["verify", "replay", "resume"] {
                folder.run(&format!("{command} m.jsonl")).exits(1).says(place);
            }
            assert_eq!(folder.read("m.jsonl"), text);
        }
    }
}

#[test]
fn verify_gives_the_command_that_shows_an_edited_game() {
    let folder = Folder::new();
    folder.json(MATCH);
    let shown = folder.run("replay m.jsonl --game 3").stdout;
    let turns = &shown[..shown.find("Game 3:").unwrap()];
    folder.write(
        "m.jsonl",
        folder.read("m.jsonl").replace(r#"{"game":3,"#, r#"{"game":3,"ms":[1,1],"#),
    );
    folder.run("verify m.jsonl").exits(1).says("`referee replay m.jsonl --game 3`");
    folder.run("replay m.jsonl --game 3").exits(1).prints(turns).says("game 3 was edited");
}

#[test]
fn a_log_with_no_end_is_unfinished_in_every_version() {
    let folder = Folder::new();
    for (sample, unchecked) in [
        ("log-v1-nim", "the header or a game was edited"),
        ("log-v2-line", "the header was edited"),
        ("log-v3-line", "a game was replaced by one from a match with the same seed"),
    ] {
        let path = root().join(format!("server/tests/samples/{sample}.jsonl"));
        let log = std::fs::read_to_string(path).unwrap();
        folder.write("m.jsonl", &log);
        let whole = folder.run("verify m.jsonl").exits(0).stdout;
        assert_eq!(whole.starts_with("m.jsonl: verified 2 games"), sample != "log-v1-nim");
        folder.write("m.jsonl", split(&log).0);
        let ran = folder.run("verify m.jsonl").exits(0).prints("m.jsonl: unfinished: 2 games");
        assert!(!ran.prints("\n  checked: ").prints(unchecked).stdout.contains("verified"));
        for command in ["replay", "resume"] {
            folder.run(&format!("{command} m.jsonl")).exits(0).says(unchecked);
        }
    }
}

#[test]
fn only_a_copy_kept_elsewhere_stops_a_forger() {
    let folder = Folder::new();
    let with_copy = format!("verify m.jsonl --digest {}", folder.json(MATCH)["digest"]);
    let log = folder.read("m.jsonl");
    let (games, closing) = split(&log);
    let forged = with_forged_header(games, "random", "me");
    let old_closing = "{\"closed\":true,\"stopped\":null}\n";
    folder.write("m.jsonl", games.to_owned() + old_closing);
    folder.run("verify m.jsonl").exits(1).says("line 8: the closing line was edited");
    let as_released = with_forged_header(&forged, r#""version":3"#, r#""version":1"#);
    for (text, admitted, refusal) in [
        (
            forged.clone() + &closing.replace(&digest_of(games), &digest_of(&forged)),
            "a forger could",
            "not the one given",
        ),
        (as_released + old_closing, "legal, but it holds no digest", "not the one given"),
        (games.to_owned(), "unfinished", "no closing line"),
    ] {
        folder.write("m.jsonl", text);
        folder.run("verify m.jsonl").exits(0).prints(admitted);
        folder.run(&with_copy).exits(1).says(refusal);
    }
    let released = root().join("server/tests/samples/log-v1-line.jsonl");
    folder.run(&format!("verify '{}'", released.display())).exits(0).prints("holds no digest");
}

#[test]
fn a_resumed_log_is_closed_with_the_digest_of_all_its_games() {
    let folder = Folder::new();
    let whole = folder.json(MATCH);
    let log = folder.read("m.jsonl");
    let begun = log[..log.find("\n{\"game\":3").unwrap()].replace('\n', "\r\n");
    folder.write("m.jsonl", begun);
    assert_eq!(folder.json("resume m.jsonl")["digest"], whole["digest"]);
    folder.run(&format!("verify m.jsonl --digest {}", whole["digest"])).exits(0);
}

#[test]
fn a_tournament_has_one_digest_for_all_its_logs() {
    let folder = Folder::new();
    let players = "--player random ".repeat(3);
    let digest = folder.json(&format!("tournament {players} --out out"))["digest"].take();
    let entries = std::fs::read_dir(folder.path("out/logs")).unwrap();
    let logs: Vec<_> = entries.map(|log| log.unwrap().path().display().to_string()).collect();
    let own = |log: &String| digest_of(split(&folder.read(log)).0) + "\n";
    let mut lines: Vec<_> = logs.iter().map(own).collect();
    lines.sort();
    assert_eq!(digest, digest_of(&lines.concat()));
    let with_copy = format!("verify out --digest {digest}");
    folder.run(&with_copy).exits(0).prints("verified 6 games in 3 logs");
    folder.run("verify out").exits(0).prints("it is the one in standings.json");

    let log = folder.read(&logs[0]);
    let (games, closing) = split(&log);
    let mut closing: Value = closing.parse().unwrap();
    let forged = games.replacen(r#""ms":["#, r#""ms": ["#, 1);
    closing["digest"] = json!(digest_of(&forged));
    for text in [format!("{forged}{closing}\n"), games.to_owned(), String::new()] {
        folder.write(&logs[0], text);
        folder.run("verify out").exits(1).says("have changed since standings.json");
        folder.run(&with_copy).exits(1).says("not the one given");
    }
    folder.write(&logs[0], games);
    std::fs::remove_file(folder.path("out/standings.json")).unwrap();
    folder.run("verify out").exits(0).prints("out: unfinished: 6 games in 3 logs, 1 of them");
    folder.write("out/standings.json", "{");
    folder.run("verify out").exits(1).says("standings.json is damaged");
}

#[test]
fn a_closing_line_that_decides_games_is_covered_too() {
    let folder = Folder::new();
    let dead = "--player cmd:no-such-bot ".repeat(2);
    let digest = folder.json(&format!("tournament {dead} --out out"))["digest"].take();
    let with_copy = format!("verify out --digest {digest}");
    folder.run(&with_copy).exits(0);
    let log = std::fs::read_dir(folder.path("out/logs")).unwrap().next().unwrap().unwrap().path();
    let mut lines = folder.log(log.to_str().unwrap());
    lines[1]["failed"] = json!([]);
    let text = std::fs::read_to_string(&log).unwrap();
    std::fs::write(&log, format!("{}{}\n", split(&text).0, lines[1])).unwrap();
    folder.run(&with_copy).exits(1).says("not the one given");
}
