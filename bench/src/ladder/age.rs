//! Whether a ladder is slower in its last week than in its first.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::running::{Running, wait_for};
use super::semester::{self, STUDENTS};
use crate::referee::speed::median;
use crate::report::{Row, Target, duration};

const GAMES: [u64; 2] = [50_000, 500_000];
const ROUNDS: usize = 9;

/// Longer than an answer is kept, so that each is made anew.
const PAUSE: Duration = Duration::from_millis(300);

/// The seconds from starting the ladder in `folder` until it has answered and is playing; and the
/// seconds that the standings then take.
fn restart(folder: &Path) -> Result<[f64; 2]> {
    // Any log from here on is this run's. The store forgets a match that has none.
    let logs = folder.join("ladder/logs");
    let _ = fs::remove_dir_all(&logs);
    let began = Instant::now();
    let ladder = Running::start(folder)?;
    let standings = ladder.get("/api/ladder", 0)?["standings"].take();
    ensure!(
        standings.as_array().is_some_and(|rows| rows.len() == STUDENTS),
        "students are missing"
    );
    wait_for("a match", Duration::from_millis(1), || Ok(logs.exists().then_some(())))?;
    let restart = began.elapsed().as_secs_f64();

    let time_standings = |_| {
        std::thread::sleep(PAUSE);
        let began = Instant::now();
        ladder.text("/api/ladder", 0).map(|_| began.elapsed().as_secs_f64())
    };
    Ok([restart, median((0..5).map(time_standings).collect::<Result<_>>()?)])
}

pub fn measure() -> Result<Vec<Row>> {
    let folders = [semester::with_games(GAMES[0])?, semester::with_games(GAMES[1])?];
    let mut times: [Vec<[f64; 2]>; 2] = Default::default();
    for _ in 0..ROUNDS {
        for (times, folder) in times.iter_mut().zip(&folders) {
            times.push(restart(folder.path())?);
        }
    }
    let row = |(at, measure): (usize, &str)| {
        let [young, old] =
            times.each_ref().map(|times| median(times.iter().map(|one| one[at]).collect()));
        Row {
            measure: format!("{measure} after 500,000 games"),
            ours: duration(old),
            baseline: format!("50,000 games: {}", duration(young)),
            ratio: old / young,
            target: Target::AtMost(2.0),
        }
    };
    Ok(["A restart", "The standings"].into_iter().enumerate().map(row).collect())
}
