//! What a batch costs the referee among 256 remote players, against what it costs among 30.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use protocol::message::ToPlayer;
use protocol::{Client, Hello, ToReferee};
use serde_json::Value;

use crate::program::{cpu_of_children, number, referee};
use crate::report::{Row, Target, duration};

/// Both tournaments have about this many batches, of two games each.
const BATCHES: usize = 256 * 255 / 2;

pub fn measure() -> Result<Vec<Row>> {
    let (few, many) = (cpu_for_a_batch(30)?, cpu_for_a_batch(256)?);
    Ok(vec![Row {
        measure: "CPU time for a batch, 256 remote players".into(),
        ours: duration(many),
        baseline: format!("30 players: {}", duration(few)),
        ratio: many / few,
        target: Target::AtMost(1.5),
    }])
}

/// In seconds. The players are threads of this process, so their time is not the referee's.
fn cpu_for_a_batch(players: usize) -> Result<f64> {
    let pairings = players * (players - 1) / 2;
    let (folder, parts) = (tempfile::tempdir()?, BATCHES / pairings);
    let mut run = referee()?;
    run.args(["tournament", "--port=0", "--batch=2", "--json", &format!("--games={}", 2 * parts)]);
    run.args(vec!["--player=remote"; players]).current_dir(&folder);
    let before = cpu_of_children()?;
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let notes = BufReader::new(child.stderr.take().context("no pipe")?).lines();
    std::thread::spawn(|| {
        for note in notes.map_while(Result::ok) {
            if let ["seat", _, "listening", "on", address, ..] =
                note.split(' ').collect::<Vec<_>>()[..]
            {
                let address = address.to_owned();
                std::thread::spawn(move || while play_a_batch(&address).is_ok() {});
            }
        }
    });
    let report: Value = serde_json::from_slice(&child.wait_with_output()?.stdout)?;
    ensure!(number(&report, "/games")? == (2 * parts * pairings) as f64, "games were left");
    Ok((cpu_of_children()? - before).as_secs_f64() / (parts * pairings) as f64)
}

/// Fails once the referee has gone.
fn play_a_batch(address: &str) -> Result<()> {
    let mut client = Client::connect(address)?;
    client.send(&ToReferee::Hello(Hello::new(None, None)))?;
    loop {
        match client.next_message()?.context("closed")? {
            ToPlayer::Turn(turn) => {
                client.send(&ToReferee::Move { id: turn.id, mv: turn.legal[0] })?
            }
            ToPlayer::Bye(_) => return Ok(()),
            _ => {}
        }
    }
}
