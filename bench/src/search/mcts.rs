//! Matches against OpenSpiel's Monte Carlo tree search, at equal time a move.

use anyhow::{Result, ensure};

use crate::program::{self, BookFile};
use crate::report::Row;

const GAMES: u64 = 100;
const SECONDS: f64 = 0.1;

/// Each match's name, and its preset.
const MATCHES: [(&str, &str); 3] =
    [("Gomoku", "gomoku"), ("Connect Four", "connect4"), ("Othello", "othello")];

pub fn measure() -> Result<Vec<Row>> {
    let python = program::python_with("pyspiel", "open_spiel")?;
    let ours = format!("alphabeta:time={SECONDS}");
    let theirs = format!("cmd:'{python}' examples/openspiel_mcts.py --seconds {SECONDS}");
    let (book, games) = (BookFile::for_games("gomoku", GAMES)?, format!("--games={GAMES}"));
    let play = |(name, preset)| {
        let start = book.in_gomoku(preset);
        let summary =
            program::summary([preset, &games, start, "--player", &ours, "--player", &theirs])?;
        ensure!(program::forfeits(&summary)? == 0.0, "a game was forfeited: {summary}");
        let from = if start == book.flag { "from a book" } else { "`--openings 2`" };
        let measure = format!("{name} against OpenSpiel's MCTS, {from}");
        Ok(Row::of_points(measure, program::share_of_points(&summary)?, GAMES, 0.9))
    };
    MATCHES.into_iter().map(play).collect()
}
