//! A seed gives the same match as it did in version 0.1.0, which wrote `samples/seeded-v1/`.
//!
//! The matches that depend on the version of the search are in `samples/search-vN/`. If one of those
//! changes after a release, raise `games::search::VERSION` and write them again.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, root};

/// The runs whose replay and wire were kept too: blocking, three seats going broke, and Nim.
const KEPT_IN_FULL: [&str; 3] = ["ttt3", "broke", "nim-piles"];

const RELEASED: &str = "seeded-v1";

fn sample_in(folder: &str, name: &str) -> String {
    fs::read_to_string(root().join("server/tests/samples").join(folder).join(name)).unwrap()
}

fn sample(name: &str) -> String {
    sample_in(RELEASED, name)
}

/// By the name of each run: its command, and the folder of what it should give.
fn runs() -> BTreeMap<String, (String, String)> {
    let mut runs = BTreeMap::new();
    for folder in [RELEASED.to_owned(), format!("search-v{}", games::search::VERSION)] {
        for line in sample_in(&folder, "runs.txt").lines().filter(|line| !line.starts_with('#')) {
            let (name, flags) = line.split_once(' ').unwrap();
            let command = format!("run {flags} --seed {name} --move-time 0");
            runs.insert(name.to_owned(), (command, folder.clone()));
        }
    }
    runs
}

/// The first place at which `now` departs from `released`. A field that is new does not count.
fn difference(now: &Value, released: &Value) -> Option<String> {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            released.iter().find_map(|(name, released)| match now.get(name) {
                Some(now) => difference(now, released).map(|rest| format!(".{name}{rest}")),
                None => Some(format!(".{name} is missing")),
            })
        }
        (Value::Array(now), Value::Array(released)) if now.len() == released.len() => (0..now
            .len())
            .find_map(|at| difference(&now[at], &released[at]).map(|rest| format!("[{at}]{rest}"))),
        _ => (now != released).then(|| format!(" is {now}, not {released}")),
    }
}

/// A log's lines, with every time set to 0.
///
/// Fields that the release left out when they did not apply are written as null. Otherwise a
/// block that the release never made would pass for a new field.
fn comparable(log: &str) -> Value {
    let fill = |object: &mut Value, names: &[&str]| {
        for &name in names {
            object.as_object_mut().unwrap().entry(name).or_insert(Value::Null);
        }
    };
    let mut lines: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    let [header, games @ .., closing] = lines.as_mut_slice() else { panic!("too short: {log}") };
    fill(header, &["piles"]);
    // Later versions of the format only add fields.
    header["version"] = json!(1);
    for game in games {
        fill(game, &["piles", "opening", "sat_out", "tokens", "pot", "ms"]);
        if let Some(times) = game["ms"].as_array_mut() {
            times.fill(json!(0));
        }
        for turn in game["turns"].as_array_mut().unwrap() {
            fill(turn, &["blocked", "move", "out", "detail"]);
        }
    }
    fill(closing, &["failed"]);
    *closing.get_mut("seconds").unwrap() = json!(0);
    Value::Array(lines)
}

/// A trace with no times. It goes seat by seat, since the order between seats is a race.
fn wire(trace: &str) -> Vec<String> {
    let untimed = |line: &str| {
        let (_seconds, line) = line.split_once(' ').unwrap();
        match line.split_once(r#""seconds":"#) {
            Some((start, rest)) => {
                format!(r#"{start}"seconds":0,{}"#, rest.split_once(',').unwrap().1)
            }
            None => line.to_owned(),
        }
    };
    let mut lines: Vec<_> =
        trace.lines().filter(|line| !line.starts_with('#')).map(untimed).collect();
    lines.sort_by_key(|line| line[.."seat 1".len()].to_owned());
    lines
}

/// The line without the seed of a `start` or the `info` of a `move`, which the release did not
/// have. No other byte on the wire may differ.
fn without_later_fields(line: &str) -> String {
    match (line.split_once(r#","seed":"#), line.split_once(r#","info":"#)) {
        (Some((before, _)), _) if before.contains(r#""type":"start""#) => format!("{before}}}"),
        (_, Some((before, _))) if before.contains(r#""type":"move""#) => format!("{before}}}"),
        _ => line.to_owned(),
    }
}

/// A replay without the number before each turn, which the release did not print.
fn without_turn_numbers(replay: &str) -> String {
    regex_lite::Regex::new(r"(?m)^Turn \d+: ").unwrap().replace_all(replay, "").into()
}

#[test]
fn every_run_gives_the_released_log() {
    let runs = runs();
    assert_eq!(runs.len(), 28);
    for (name, (command, samples)) in runs {
        let folder = Folder::new();
        folder.json(&format!("{command} --log m.jsonl"));
        let released = comparable(&sample_in(&samples, &format!("{name}.jsonl")));
        if let Some(difference) = difference(&comparable(&folder.read("m.jsonl")), &released) {
            panic!("referee {command}\nlines{difference}");
        }
    }
}

#[test]
fn replay_prints_the_released_text() {
    for name in KEPT_IN_FULL {
        let (folder, log) = (Folder::new(), format!("{name}.jsonl"));
        folder.write(&log, sample(&log));
        let printed = folder.run(&format!("replay {log}")).exits(0).stdout;
        assert_eq!(without_turn_numbers(&printed), sample(&format!("{name}.replay.txt")), "{name}");
    }
}

#[test]
fn the_wire_carries_the_released_lines() {
    for name in KEPT_IN_FULL {
        let (command, samples) = runs().remove(name).unwrap();
        let folder = Folder::new();
        folder.json(&format!("{command} --no-log --trace trace"));
        let (now, released) =
            (wire(&folder.read("trace")), sample_in(&samples, &format!("{name}.wire.txt")));
        for (now, released) in now.iter().zip(released.lines()) {
            assert_eq!(without_later_fields(now), released, "{name}");
        }
        assert_eq!(now.len(), released.lines().count(), "{name}");
    }
}

#[test]
fn a_new_field_is_allowed_and_any_other_change_is_found() {
    let log = sample("ttt1.jsonl");
    let after = |old, new| difference(&comparable(&log.replacen(old, new, 1)), &comparable(&log));
    assert_eq!(after(r#""move":"#, r#""new":1,"move":"#), None);
    for (old, new, found) in [
        (r#""size":3"#, r#""size":4"#, "[0].rules.size is 4, not 3"),
        (r#""winner":null,"#, "", "[1].winner is missing"),
        (r#""move":"#, r#""blocked":[0,0],"move":"#, "[1].turns[0].blocked is [0,0], not null"),
    ] {
        assert_eq!(after(old, new).as_deref(), Some(found));
    }
}
