//! `referee tournament`, `referee standings` and `referee serve --tables`.

mod broken;
mod class;
mod defaults;
mod dropping;
mod fairness;
mod folders;
mod formats;
mod names;
mod practice;
mod roster;
mod snapshots;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{Folder, PATIENCE, Ran, Running, root};

/// Three built-in players of different strengths.
const TRIO: &str = "--player best=alphabeta --player weak=alphabeta:depth=1 --player dice=random";

/// A `--player` flag for a program with this fault, named after it.
fn faulty(fault: &str) -> String {
    let program = root().join("server/tests/cli/misbehave.py");
    format!("--player \"{fault}=cmd:python3 '{}' {fault}\"", program.display())
}

/// As [`Running::finish`], with time for a debug build to play 43,500 games on a loaded machine.
fn finish_at_length(mut running: Running) -> Ran {
    let began = Instant::now();
    while running.child.try_wait().unwrap().is_none() && began.elapsed() < 3 * PATIENCE {
        std::thread::sleep(Duration::from_millis(50));
    }
    running.finish()
}

/// The logs in the tournament folder `out`, in order.
fn logs(folder: &Folder, out: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(out).join("logs")).into_iter().flatten();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.map(|name| format!("{out}/logs/{name}")).collect();
    names.sort();
    names
}

fn rows(report: &Value) -> &[Value] {
    let rows = report["standings"].as_array().unwrap();
    assert!(!rows.is_empty(), "{report}");
    rows
}

/// The entry for `name` in one of a report's lists.
fn entry<'a>(report: &'a Value, list: &str, name: &str) -> &'a Value {
    report[list].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

/// The names in a log's seats.
fn names(header: &Value) -> Vec<&str> {
    header["players"].as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap()).collect()
}

/// A player's wins, draws, losses and forfeits.
fn record(report: &Value, name: &str) -> [u64; 4] {
    let row = entry(report, "standings", name);
    ["wins", "draws", "losses", "forfeits"].map(|field| row[field].as_u64().unwrap())
}

/// Checks that every log in `out` verifies, and that `report` has the points that they hold, best
/// first. Logs whose players are all `broken` must count for nobody.
fn check_against_logs(folder: &Folder, out: &str, report: &Value, broken: &[&str]) {
    let logs = logs(folder, out);
    folder.run(&format!("verify {}", logs.join(" "))).exits(0);
    let mut points: BTreeMap<String, f64> = BTreeMap::new();
    for lines in logs.iter().map(|log| folder.log(log)) {
        let names = names(&lines[0]);
        if names.iter().all(|name| broken.contains(name)) {
            continue;
        }
        for game in lines.iter().filter(|line| line["turns"].is_array()) {
            for (name, seat) in names.iter().zip(1..) {
                let won = f64::from(game["winner"] == seat);
                let drawn = f64::from(game["winner"].is_null());
                *points.entry(name.to_string()).or_default() += won + drawn / 2.0;
            }
        }
    }
    for row in rows(report) {
        let due = points.get(row["name"].as_str().unwrap()).copied().unwrap_or_default();
        assert_eq!(row["points"], due, "{row}");
        assert!(row["elo"].is_number(), "{row}");
    }
    let merit = |row: &Value| match report["ranked_by"].as_str().unwrap() {
        "points" => (row["ranked"] == true, row["points"].as_f64()),
        _ => (row["ranked"] == true, row["elo_error"].as_f64().and(row["elo"].as_f64())),
    };
    assert!(rows(report).iter().rev().map(merit).is_sorted());
}
