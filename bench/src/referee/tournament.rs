//! A class's tournament, with five broken bots, beside one plain match of as many games.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::program::{number, referee, workspace};
use crate::report::{Row, Target, duration};

const PLAYERS: usize = 30;
const GAMES: usize = 100;

/// Faults of the tests' misbehaving player. The fifth broken bot is a mistyped command.
const FAULTS: [&str; 4] = ["hang", "crash", "illegal", "dead-on-arrival"];
const BROKEN: usize = FAULTS.len() + 1;

/// The hanging bot holds a table for three times this, whatever the referee's speed.
const MOVE_TIME: &str = "--move-time=0.5";

/// Runs `referee` in an empty folder, and gives what it printed and the seconds that it took.
fn timed(args: &[String]) -> Result<(Value, f64)> {
    let folder = tempfile::tempdir()?;
    let mut run = referee()?;
    run.args(args).args([MOVE_TIME, "--concurrency=2", "--json"]).current_dir(&folder);
    let began = Instant::now();
    let output = run.output()?;
    let seconds = began.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok((serde_json::from_slice(&output.stdout)?, seconds))
}

pub fn measure() -> Result<Vec<Row>> {
    let program = workspace().join("server/tests/cli/misbehave.py");
    let faulty = |fault| format!("--player={fault}=cmd:python3 '{}' {fault}", program.display());
    let sound = |count| vec!["--player=random".to_owned(); count];
    let mut class = vec!["tournament".into(), format!("--games={GAMES}")];
    class.extend(sound(PLAYERS - BROKEN));
    class.extend(FAULTS.map(faulty));
    class.push("--player=cmd:no-such-bot".into());
    let games = PLAYERS * (PLAYERS - 1) / 2 * GAMES;
    let plain = [vec!["run".into(), format!("--games={games}")], sound(2)].concat();

    let ((report, ours), (_, baseline)) = (timed(&class)?, timed(&plain)?);
    for (place, row) in report["standings"].as_array().context("no standings")?.iter().enumerate() {
        let due = if place < PLAYERS - BROKEN { 0 } else { (PLAYERS - 1) * GAMES };
        ensure!(number(row, "/forfeits")? == due as f64, "the standings are wrong at {row}");
    }
    Ok(vec![Row {
        measure: "A tournament of 30, five of them broken, 100 games a pairing".into(),
        ours: duration(ours),
        baseline: format!("one match of {games} games: {}", duration(baseline)),
        ratio: ours / baseline,
        target: Target::AtMost(10.0),
    }])
}
