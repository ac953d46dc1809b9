//! What a whole class of viewers costs a ladder's games. Each asks for what its page would.

use std::io::Read;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::running::{Running, wait_for};
use super::semester::{self, STUDENTS};
use crate::referee::speed::compare_in;
use crate::referee::viewers::websocket;
use crate::report::{Row, Target};

const ROUNDS: usize = 9;
const WINDOW: Duration = Duration::from_secs(12);

#[derive(Clone, Copy)]
enum Page {
    None,
    Leaderboard,
    Own,
}

/// The games a second while every student has `page` open.
fn rate(ladder: &Running, page: Page) -> Result<f64> {
    let (path, period) = match page {
        Page::None => (None, WINDOW),
        Page::Leaderboard => (Some("/api/site"), Duration::from_secs(10)),
        Page::Own => (Some("/api/ladder/me"), Duration::from_secs(5)),
    };
    let followers = if matches!(page, Page::Leaderboard) { STUDENTS } else { 0 };
    let sockets = (0..followers)
        .map(|_| websocket(&ladder.host, "/api/ladder/live"))
        .collect::<Result<Vec<_>>>()?;
    let (mut buffer, mut seen) = (vec![0; 1 << 17], vec![String::new(); STUDENTS]);
    let (first, began) = (ladder.latest_match()?, Instant::now());
    for turn in 0.. {
        let (due, student) = (period * turn / STUDENTS as u32, turn as usize % STUDENTS);
        if due >= WINDOW {
            break;
        }
        std::thread::sleep(due.saturating_sub(began.elapsed()));
        // Each socket is read once a second.
        sockets
            .iter()
            .skip(student % 30)
            .step_by(30)
            .for_each(|mut socket| _ = socket.read(&mut buffer));
        let Some(path) = path else { continue };
        let answer = ladder.text(path, student)?;
        // A student's page fetches its graph after each of their games.
        let games = answer
            .split_once("\"games\":")
            .and_then(|(_, rest)| rest.split(',').next())
            .unwrap_or_default();
        if std::mem::replace(&mut seen[student], games.into()) != games && due >= period {
            ladder.text("/api/ladder/history", student)?;
        }
    }
    Ok(2.0 * (ladder.latest_match()? - first) as f64 / began.elapsed().as_secs_f64())
}

pub fn measure() -> Result<Vec<Row>> {
    let folder = semester::with_games(50_000)?;
    let ladder = Running::start(folder.path())?;
    wait_for("every bot to be built", Duration::from_secs(1), || {
        Ok((std::fs::read_dir(ladder.out.join("bots")).map_or(0, Iterator::count) >= STUDENTS)
            .then_some(()))
    })?;
    let mut rates: [Vec<f64>; 3] = Default::default();
    for _ in 0..ROUNDS {
        for (rates, page) in rates.iter_mut().zip([Page::Leaderboard, Page::None, Page::Own]) {
            rates.push(rate(&ladder, page)?);
        }
    }
    let [leaderboard, unwatched, own] = rates;
    let row = |measure: &str, rates: &[f64]| {
        compare_in("games/s", measure, rates, "no viewer", &unwatched, Target::AtLeast(0.9))
    };
    Ok(vec![
        row("300 viewers of the leaderboard", &leaderboard),
        row("300 students on their own pages", &own),
    ])
}
