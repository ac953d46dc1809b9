//! Each level of `alphabeta` against the one below it.

use anyhow::{Result, ensure};

use crate::program::{forfeits, share_of_points, summary};
use crate::report::Row;

const GAMES: [(&str, &str); 3] =
    [("Connect Four", "connect4"), ("Othello", "othello"), ("Gomoku", "--size=15 --line=5")];

pub fn measure() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (title, rules) in GAMES {
        for level in 1..=8 {
            let below =
                if level == 1 { "random".into() } else { format!("alphabeta:level={}", level - 1) };
            // The highest levels think a thousand times longer.
            let games = if level < 7 { 1000 } else { 200 };
            let words = format!(
                "{rules} --games={games} --openings=2 --move-time=1 --concurrency=2 \
                 --player=alphabeta:level={level} --player={below}"
            );
            let played = summary(words.split_whitespace())?;
            ensure!(forfeits(&played)? == 0.0, "a game was forfeited: is the machine busy?");
            let measure = format!("{title}: level {level} against {below}");
            rows.push(Row::of_points(measure, share_of_points(&played)?, games, 0.6));
        }
    }
    Ok(rows)
}
