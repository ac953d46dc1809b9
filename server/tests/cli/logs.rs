//! Logs: verifying, replaying and resuming them, whatever has happened to the file.

use std::fs;
use std::path::Path;
use std::slice::from_ref;

use serde_json::{Value, json};

use crate::support::{Folder, eventually, root};

const MATCH: &str =
    "run ttt5 --games 12 --when-broke credit --player random --player random --seed s";

/// A folder with a finished log, `m.jsonl`, and that match's summary.
fn played() -> (Folder, Value) {
    let folder = Folder::new();
    let summary = folder.json(&format!("{MATCH} --log m.jsonl"));
    (folder, summary)
}

fn text(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn verify_names_the_place_of_any_change() {
    let (folder, _) = played();
    let log = folder.log("m.jsonl");
    let turns = log[5]["turns"].as_array().unwrap();
    let heads = turns.iter().position(|turn| turn["blocked"].is_array()).unwrap();
    let tails = turns.iter().position(|turn| turn["blocked"].is_null()).unwrap();
    let ply = |ply: usize, problem: &str| format!("game 5, turn {}: {problem}", ply + 1);
    let loser = 3 - log[5]["winner"].as_u64().unwrap();
    let change = |edit: &dyn Fn(&mut Vec<Value>), place: &str| {
        let mut changed = log.clone();
        edit(&mut changed);
        folder.write("bad.jsonl", text(&changed));
        folder.run("verify bad.jsonl").exits(1).says(place);
    };
    let taken = turns[0]["move"].clone();
    change(&|log| log[5]["turns"][1]["move"] = taken.clone(), &ply(1, "the move"));
    change(&|log| log[5]["turns"][1]["seat"] = json!(1), &ply(1, "\"seat\" is 1"));
    change(&|log| log[5]["turns"][heads]["blocked"] = Value::Null, &ply(heads, "nothing is"));
    change(&|log| log[5]["turns"][heads]["blocked"] = json!([9, 9]), "not a candidate");
    change(&|log| log[5]["turns"][tails]["blocked"] = json!([0, 0]), "the coin was tails");
    change(&|log| log[5]["turns"][0]["out"] = json!("yield"), &ply(0, "a turn must have either"));
    change(&|log| log[5]["turns"] = json!(turns[..turns.len() - 1]), "the game is not over");
    change(&|log| log[5]["winner"] = json!(loser), "line 6: game 5: \"winner\"");
    change(&|log| log[5]["reason"] = json!("yield"), "game 5: \"reason\"");
    change(&|log| log[5]["first"] = json!(2), "game 5: \"first\"");
    change(&|log| log[5]["tokens"][0] = json!(9999), "game 5: \"tokens\"");
    change(&|log| log[5]["pot"] = json!(1), "game 5: \"pot\"");
    change(&|log| log.retain(|line| line["game"] != 5), "game 5: it is missing");
    change(&|log| log.retain(|line| line["game"] != 12), "game 12: it is missing");
    change(&|log| log[5] = log[4].clone(), "game 4 comes again");
    for claim in [
        "12 of 12 games: interrupted",
        "11 of 12 games: seat 2 is broke; `--when-broke credit` plays them all",
    ] {
        let closing = json!({"closed": true, "stopped": format!("stopped after {claim}")});
        change(&|log| *log = [&log[..12], from_ref(&closing)].concat(), "game 12: it is missing");
    }
    for (cause, games, planned) in [("asked", 12, 12), ("asked", 11, 13), ("broke", 11, 12)] {
        let closing = json!({
            "closed": true, "stopped": "in any words", "cause": cause,
            "games": games, "planned": planned,
        });
        change(&|log| *log = [&log[..12], from_ref(&closing)].concat(), "game 12: it is missing");
    }
    for (field, value, flaw) in
        [("games", json!(11), "plans only 11 games"), ("seed", json!("another"), "the coin was")]
    {
        change(&|log| log[0][field] = value.clone(), "line 1: the header was edited");
        let in_version_1 = |log: &mut Vec<Value>| {
            log[0].as_object_mut().unwrap().remove("digest");
            (log[0]["version"], log[0][field]) = (json!(1), value.clone());
        };
        change(&in_version_1, flaw);
    }
    change(&|log| log[0]["rules"]["size"] = json!(99), "line 1 is damaged");
    change(&|log| log[0]["version"] = json!(4), "version 4 is newer");
    change(&|log| log[3] = json!({"game": 3}), "line 4 is damaged");
    change(&|log| log.push(log[1].clone()), "after the closing line");
}

#[test]
fn an_early_end_is_logged_with_its_cause_and_an_unknown_cause_is_accepted() {
    let folder = Folder::new();
    let flags = "--games 500 --tokens 12 --ante 4 --move-cost 0 --player alphabeta --player random";
    let summary = folder.json(&format!("run ttt2 {flags} --seed s --log m.jsonl"));
    let closing = folder.log("m.jsonl").pop().unwrap();
    assert_eq!((&closing["cause"], &closing["planned"]), (&json!("broke"), &json!(500)));
    assert_eq!((&closing["games"], &closing["stopped"]), (&summary["games"], &summary["stopped"]));
    let later = folder.read("m.jsonl").replace(r#""cause":"broke""#, r#""cause":"added_later""#);
    assert!(later.contains("added_later"));
    folder.write("m.jsonl", later);
    folder.run("verify m.jsonl").exits(0).prints("seat 2 is broke");
}

#[test]
fn a_log_saved_again_reads_the_same() {
    let (folder, summary) = played();
    let shown = folder.run("replay m.jsonl").exits(0).stdout;
    assert_eq!(folder.json("replay m.jsonl"), summary);
    let saved = format!("\u{feff}\r\n{}", folder.read("m.jsonl").replace('\n', " \r\n\r\n"));
    folder.write("m.jsonl", saved);
    assert_eq!(folder.run("replay m.jsonl").exits(0).stdout, shown);
}

#[test]
fn other_files_are_refused_by_name() {
    let (folder, _) = played();
    let damaged = folder.read("m.jsonl").replacen("{\"game\":3", "{\"ga\0", 1);
    let endless = "x".repeat(3 << 20);
    for (contents, reason) in [
        ("", "it is empty"),
        ("name,player\n", "not a match log"),
        (&damaged, "line 4 is damaged"),
        (
            &folder.read("m.jsonl").replace("{\"closed\":true", "{\"closed\":tx"),
            "line 14 is damaged",
        ),
        (&endless, "limit of 1 MiB"),
    ] {
        folder.write("bad.jsonl", contents);
        for command in ["verify", "replay", "resume"] {
            folder.run(&format!("{command} bad.jsonl")).exits(1).says("bad.jsonl").says(reason);
        }
        assert_eq!(folder.read("bad.jsonl"), contents);
    }
    folder.run("verify absent.jsonl").exits(1).says("absent.jsonl: cannot be read");
}

#[test]
fn a_log_cut_at_any_byte_resumes_to_the_same_games() {
    let (folder, mut summary) = played();
    let whole = folder.read("m.jsonl");
    let games = folder.games("m.jsonl");
    let ends: Vec<_> = whole.match_indices('\n').map(|(at, _)| at).collect();
    for cut in [ends[0], ends[0] + 1, ends[4] - 9, ends[4], ends[12] + 1, ends[12] + 5] {
        folder.write("m.jsonl", &whole[..cut]);
        let read = folder.run("verify m.jsonl").exits(0).prints("incomplete");
        assert_eq!(read.stderr.contains("torn"), cut == ends[4] - 9 || cut == ends[12] + 5);
        let resumed = folder.json("resume m.jsonl");
        summary["seconds"] = resumed["seconds"].clone();
        assert_eq!((&resumed, &folder.games("m.jsonl")), (&summary, &games));
        assert_eq!(folder.json("replay m.jsonl"), summary);
    }
}

#[test]
fn a_killed_match_resumes_to_the_games_of_an_unbroken_one() {
    let folder = Folder::new();
    let flags = "ttt5 --games 60 --when-broke credit --seed s";
    folder.json(&format!("run {flags} --log unbroken.jsonl"));
    let mut words = format!("run {flags} --log m.jsonl --pause 0.01");
    for lines in [3, 10, 17] {
        let referee = folder.start(&words);
        eventually("games", || (folder.read("m.jsonl").lines().count() > lines).then_some(()));
        drop(referee);
        words = "resume m.jsonl".into();
    }
    folder.json("resume m.jsonl --pause 0");
    assert_eq!(folder.games("m.jsonl"), folder.games("unbroken.jsonl"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_the_match_with_a_readable_log() {
    let (folder, _) = played();
    let script = format!("ulimit -f 4; exec \"$0\" {MATCH} --log full.jsonl --json");
    let mut limited = std::process::Command::new("sh");
    let ran = folder.spawn(limited.args(["-c", &script, crate::support::REFEREE])).finish();
    let summary = ran.exits(1).says("cannot write the log full.jsonl").json();
    assert_eq!(summary["games"], folder.games("full.jsonl").len());
    assert_eq!(folder.run("verify full.jsonl").exits(0).stderr, "");
    folder.json("resume full.jsonl");
    assert_eq!(folder.games("full.jsonl"), folder.games("m.jsonl"));
}

#[test]
fn every_presets_sample_verifies_and_replays_as_its_text() {
    let folder = Folder::new();
    fs::create_dir(folder.path("logs")).unwrap();
    for preset in "ttt1 ttt2 ttt4x4 tttNxN ttt3 ttt3M ttt4 ttt5 ttt7 nim".split(' ') {
        let log = format!("logs/{preset}.jsonl");
        fs::copy(root().join(&log), folder.path(&log)).unwrap();
        folder.run(&format!("verify {log}")).exits(0);
        let text = fs::read_to_string(root().join(format!("logs/{preset}-out.txt"))).unwrap();
        assert_eq!(folder.run(&format!("replay {log}")).exits(0).stdout, text.replace('\r', ""));
    }
}

/// The samples are never edited: every later release must open what this one wrote.
#[test]
fn logs_of_version_1_verify_and_resume() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let folder = Folder::new();
    for (name, played, planned) in [("line", 7, 7), ("nim", 2, 2), ("stopped", 3, 6)] {
        fs::copy(samples.join(format!("log-v1-{name}.jsonl")), folder.path("m.jsonl")).unwrap();
        assert_eq!(folder.json("replay m.jsonl")["games"], played);
        let seats = "--player alphabeta --player random";
        let words = if played < planned {
            format!("resume m.jsonl {seats}")
        } else {
            "resume m.jsonl".into()
        };
        assert_eq!(folder.json(&words)["games"], planned);
    }
}
