//! Each level of a built-in player against the one below it, and against the last release's.

use anyhow::{Result, ensure};

use crate::program::{BookFile, forfeits, released_player, share_of_points, summary};
use crate::report::{Row, Target};

const MOST_GAMES: u64 = 1000;
const GOMOKU_BOOK: &str = "games/src/line/gomoku-book.txt";
const GAMES: [(&str, &str); 3] =
    [("Connect Four", "connect4"), ("Othello", "othello"), ("Gomoku", "gomoku")];

pub fn measure() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let book = BookFile::built_in(GOMOKU_BOOK)?;
    for (title, preset) in GAMES {
        let start = book.in_gomoku(preset);
        for level in 1..=8 {
            let below =
                if level == 1 { "random".into() } else { format!("alphabeta:level={}", level - 1) };
            // The highest levels think a thousand times longer.
            let games = if level < 7 { MOST_GAMES } else { 200 };
            let words = format!(
                "{preset} --games={games} --move-time=1 --concurrency=2 \
                 --player=alphabeta:level={level} --player={below}"
            );
            let played = summary(words.split_whitespace().chain([start]))?;
            ensure!(forfeits(&played)? == 0.0, "a game was forfeited: is the machine busy?");
            let measure = format!("{title}: level {level} against {below}");
            rows.push(Row::of_points(measure, share_of_points(&played)?, games, 0.6));
        }
    }
    Ok(rows)
}

/// Assignments name levels, so a level must be as strong as it was.
pub fn against_the_release() -> Result<Vec<Row>> {
    // The share of the points that 50 Elo are worth.
    const WITHIN: Target = Target::Between(0.429, 0.571);
    let (mut rows, book) = (Vec::new(), BookFile::built_in(GOMOKU_BOOK)?);
    for (title, preset) in GAMES {
        for level in 1..=7 {
            let (player, games) =
                (format!("alphabeta:level={level}"), if level < 7 { MOST_GAMES } else { 400 });
            let words =
                format!("{preset} --games={games} --move-time=1 --concurrency=2 --player={player}");
            let released = released_player(&player)?;
            let played = summary(words.split(' ').chain([&released, book.in_gomoku(preset)]))?;
            ensure!(forfeits(&played)? == 0.0, "a game was forfeited: is the machine busy?");
            let measure = format!("{title}: level {level} against the release's");
            rows.push(Row {
                target: WITHIN,
                ..Row::of_points(measure, share_of_points(&played)?, games, 0.0)
            });
        }
    }
    Ok(rows)
}

/// Each level of `mcts` against the one below it, in two games from rules files.
pub fn of_mcts() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (title, game) in [("7×7 Hex", "hex.py --param=size=7"), ("Kalah", "kalah.py")] {
        for level in 1..=5 {
            let below =
                if level == 1 { "random".into() } else { format!("mcts:level={}", level - 1) };
            let games = if level < 4 { 200 } else { 100 };
            let words = format!(
                "examples/games/{game} --games={games} --openings=2 --move-time=0 --concurrency=2 \
                 --player=mcts:level={level} --player={below}"
            );
            let share = share_of_points(&summary(words.split_whitespace())?)?;
            let measure = format!("{title}: level {level} against {below}");
            rows.push(Row::of_points(measure, share, games, 0.6));
        }
    }
    Ok(rows)
}
