//! How long a new upload waits for its first game, while a whole class is waiting to play.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::running::{Running, bot, class_of, wait_for};
use crate::referee::speed::median;
use crate::report::{Row, Target, duration};

const WAITING: usize = 30;
const UPLOADS: usize = 9;

/// What each bot that is waiting takes over a move. The new ones answer at once, so that their
/// trials vary little.
const MOVE_SECONDS: f64 = 0.2;

/// The time from one upload's first game to the next upload.
const PAUSE: Duration = Duration::from_secs(7);

/// What an upload may wait, beyond its build, its trial and one running game.
const ALLOWANCE: f64 = 2.0;

/// Uploads another bot for the student after those who are waiting. Returns the seconds until it
/// has passed its trial, and until its first rated game begins.
fn upload(ladder: &Running, number: usize) -> Result<(f64, f64)> {
    let students = fs::read_to_string(ladder.out.join("students.csv"))?;
    let alias = students
        .lines()
        .nth(1 + WAITING)
        .and_then(|row| row.rsplit(',').next())
        .context("no alias")?;
    let (earlier, began) = (ladder.latest_match()?, Instant::now());
    let version = ladder.upload(WAITING, &bot(number, 0.0))?;
    ladder.wait_for_trial(WAITING, version)?;
    let (tried, name) = (began.elapsed().as_secs_f64(), format!("{} v{version}\"", alias.trim()));
    wait_for("the first game", Duration::from_millis(10), || {
        Ok((earlier + 1..earlier + 500)
            .filter_map(|id| ladder.header(id))
            .find(|header| header.contains(&name)))
    })?;
    Ok((tried, began.elapsed().as_secs_f64()))
}

pub fn measure() -> Result<Vec<Row>> {
    let folder = class_of(WAITING + 1)?;
    let ladder = Running::start(folder.path())?;
    wait_for("the house to be rated", Duration::from_secs(1), || {
        Ok((ladder.get("/api/ladder", 0)?["resting"] == true).then_some(()))
    })?;
    let (build_and_trial, _) = upload(&ladder, WAITING)?;

    (0..WAITING)
        .try_for_each(|student| ladder.upload(student, &bot(student, MOVE_SECONDS)).map(drop))?;
    (0..WAITING).try_for_each(|student| ladder.wait_for_trial(student, 1))?;
    let (first_match, began, mut waits) = (ladder.latest_match()?, Instant::now(), Vec::new());
    for number in 1..=UPLOADS {
        std::thread::sleep(PAUSE);
        waits.push(upload(&ladder, WAITING + number)?.1);
    }
    let board = ladder.get("/api/ladder", 0)?;
    ensure!(board["resting"] == false, "nobody was waiting to play");
    let games = 2.0 * (ladder.latest_match()? - first_match) as f64;
    let game =
        began.elapsed().as_secs_f64() * std::thread::available_parallelism()?.get() as f64 / games;

    let (longest, allowed) =
        (waits.iter().copied().fold(0.0, f64::max), build_and_trial + game + ALLOWANCE);
    Ok(vec![Row {
        measure: format!("From an upload to its first game, the longest of {UPLOADS}"),
        ours: format!("{} (median {})", duration(longest), duration(median(waits))),
        baseline: format!(
            "build and trial {}, a game {}, and 2 s",
            duration(build_and_trial),
            duration(game)
        ),
        ratio: longest / allowed,
        target: Target::AtMost(1.0),
    }])
}
