//! Moves a second with real processes and the log on, and the time to start and end.

use std::process::Stdio;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::ping_pong;
use crate::program::{forfeits, number, referee};
use crate::report::{Row, Target, duration};

/// Every kind of run is repeated this often, in turn, so that a slow spell hits them all.
const ROUNDS: usize = 31;

const RANDOM: &str = "ttt2 --player random --player random --games 10000";
const BLOCKING: &str = "ttt3M --games 10000";
const TWO_TABLES: &str = "ttt2 --player random --player random --games 20000 --concurrency 2";

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Compares two rates that were taken in the same rounds, by the round with the median ratio.
///
/// A shared machine's speed changes from second to second, so only neighbouring runs compare.
pub fn compare(measure: &str, ours: &[f64], name: &str, baseline: &[f64], target: Target) -> Row {
    compare_in("moves/s", measure, ours, name, baseline, target)
}

/// The same, for rates in another `unit`.
pub fn compare_in(
    unit: &str,
    measure: &str,
    ours: &[f64],
    name: &str,
    baseline: &[f64],
    target: Target,
) -> Row {
    let mut rounds: Vec<_> = ours.iter().zip(baseline).map(|(a, b)| (a / b, a, b)).collect();
    rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (ratio, ours, baseline) = rounds[rounds.len() / 2];
    Row {
        measure: measure.into(),
        ours: format!("{ours:.0} {unit}"),
        baseline: format!("{name}: {baseline:.0}/s"),
        ratio,
        target,
    }
}

/// Plays a match with the log on and no forfeit, and gives its summary.
pub fn play(words: &[&str]) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let mut run = referee()?;
    run.arg("run").args(words).arg("--json").current_dir(&folder);
    let output = run.stderr(Stdio::inherit()).output()?;
    let summary = serde_json::from_slice(&output.stdout)?;
    ensure!(output.status.success() && forfeits(&summary)? == 0.0, "{words:?} was not played out");
    Ok(summary)
}

fn moves_a_second(words: &str) -> Result<f64> {
    let summary = play(&words.split(' ').collect::<Vec<_>>())?;
    Ok(number(&summary, "/moves")? / number(&summary, "/seconds")?)
}

pub fn moves() -> Result<Vec<Row>> {
    referee()?;
    let mut rates: [Vec<f64>; 4] = Default::default();
    for _ in 0..ROUNDS {
        rates[0].push(ping_pong::rate()?);
        for (rate, words) in rates[1..].iter_mut().zip([RANDOM, BLOCKING, TWO_TABLES]) {
            rate.push(moves_a_second(words)?);
        }
    }
    let [bare, random, blocking, two_tables] = &rates;
    Ok(vec![
        compare("`random` against `random`, 3×3", random, "ping-pong", bare, Target::AtLeast(0.7)),
        compare(
            "`alphabeta` on both seats, blocking",
            blocking,
            "ping-pong",
            bare,
            Target::AtLeast(0.5),
        ),
        compare("Two tables", two_tables, "one table", random, Target::AtLeast(1.7)),
    ])
}

pub fn start_up() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let mut times: [Vec<f64>; 2] = Default::default();
    for _ in 0..201 {
        for (time, words) in times.iter_mut().zip([&["run", "ttt1"][..], &["--version"]]) {
            let mut run = referee()?;
            run.args(words).current_dir(&folder).stdout(Stdio::null());
            let began = Instant::now();
            ensure!(run.status()?.success(), "{run:?} failed");
            time.push(began.elapsed().as_secs_f64());
        }
    }
    let [game, version] = times.map(median);
    Ok(vec![Row {
        measure: "`referee run ttt1`, start to exit".into(),
        ours: duration(game),
        baseline: format!("`--version`: {}", duration(version)),
        ratio: game / version,
        target: Target::AtMost(10.0),
    }])
}
