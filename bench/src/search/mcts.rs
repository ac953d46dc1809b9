//! Matches against OpenSpiel's Monte Carlo tree search, at equal time a move.

use anyhow::{Result, ensure};

use crate::program;
use crate::report::Row;

const GAMES: u64 = 100;
const SECONDS: f64 = 0.1;

/// Each match's name, and its settings.
const MATCHES: [(&str, &str); 3] =
    [("Gomoku", "--size 15 --line 5"), ("Connect Four", "connect4"), ("Othello", "othello")];

pub fn measure() -> Result<Vec<Row>> {
    let python = program::python_with("pyspiel", "open_spiel")?;
    let ours = format!("alphabeta:time={SECONDS}");
    let theirs = format!("cmd:'{python}' examples/openspiel_mcts.py --seconds {SECONDS}");
    let play = |(name, settings)| {
        let flags = format!("{settings} --games {GAMES} --openings 2");
        let summary =
            program::summary(flags.split(' ').chain(["--player", &ours, "--player", &theirs]))?;
        ensure!(program::forfeits(&summary)? == 0.0, "a game was forfeited: {summary}");
        let measure = format!("{name} against OpenSpiel's MCTS, `--openings 2`");
        Ok(Row::of_points(measure, program::share_of_points(&summary)?, GAMES, 0.9))
    };
    MATCHES.into_iter().map(play).collect()
}
