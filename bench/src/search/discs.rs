//! The default player in Connect Four and Othello, through real matches on a short clock.

use anyhow::Result;

use super::budgets::losses_on_time;
use crate::program;
use crate::report::Row;

const CLOCK: &str = "--move-time 0.1 --openings 2";

/// The usual boards, the largest, and every option that makes a position slower to search.
const SETTINGS: [(&str, u64); 9] = [
    ("connect4", 40),
    ("connect4 --block best", 10),
    ("connect4 --rows 10 --cols 11 --line 5", 4),
    ("connect4 --rows 10 --cols 11 --line 10 --block winning", 2),
    ("connect4 --rows 20 --cols 20 --seats 9", 2),
    ("othello", 30),
    ("othello --block best", 4),
    ("othello --size 10", 4),
    ("othello --size 10 --block winning", 4),
];

pub fn on_a_short_clock() -> Result<Vec<Row>> {
    let matches = SETTINGS.map(|(settings, count)| format!("{settings} --games {count} {CLOCK}"));
    let measure = "Losses on time in Connect Four and Othello, `--move-time 0.1`";
    Ok(vec![losses_on_time(measure.into(), &matches)?])
}

/// What planning for the coin is worth.
pub fn under_blocking() -> Result<Vec<Row>> {
    const GAMES: u64 = 200;
    let play = |(name, preset)| {
        let players = "--player alphabeta --player alphabeta:plain";
        let flags = format!("{preset} --block best --games {GAMES} {CLOCK} {players}");
        let share = program::share_of_points(&program::summary(flags.split(' '))?)?;
        let measure = format!("Points against `alphabeta:plain`, {name} with blocking");
        Ok(Row::of_points(measure, share, GAMES, 0.5))
    };
    [("Connect Four", "connect4"), ("Othello", "othello")].into_iter().map(play).collect()
}
