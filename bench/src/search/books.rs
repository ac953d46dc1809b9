//! How much sooner a book shows the stronger player than as many random moves do.

use std::fs;

use anyhow::{Context, Result};
use games::core::GameRecord;
use serde_json::Value;

use crate::program::{BookFile, number, printed};
use crate::referee::speed::median;
use crate::report::{Row, Target};

const GAMES: u64 = 600;
const PLAYERS: &str =
    "--player=alphabeta:nodes=10000 --player=alphabeta:nodes=1000 --concurrency=2 --move-time=0";

/// Each test has a seed of its own, and begins at its own part of the book.
const TESTS: usize = 3;
const SPRT: &str = "--sprt=0,20";

pub fn measure() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (title, preset) in [("Gomoku", "gomoku"), ("Connect Four", "connect4")] {
        let book = BookFile::for_games(preset, GAMES)?;
        let from_book = play(preset, &book.flag)?;
        let random = format!("--openings={}", from_book[0].opening.context("no opening")?);
        let [ours, baseline] = [from_book, play(preset, &random)?].map(|all| one_sided(&all));
        rows.push(Row {
            measure: format!("{title}: pairs won by one side, a book against `{random}`"),
            ours: format!("{ours} of {}", GAMES / 2),
            baseline: format!("{baseline} of {}", GAMES / 2),
            ratio: ours as f64 / baseline as f64,
            target: Target::AtMost(0.5),
        });
        let (mut with_book, mut with_random) = (Vec::new(), Vec::new());
        for test in 0..TESTS {
            let mut lines: Vec<&str> = book.text.lines().collect();
            lines.rotate_left(GAMES as usize / 2 / TESTS * test);
            with_book.push(games_to_verdict(preset, &BookFile::of(lines.join("\n"))?.flag, test)?);
            with_random.push(games_to_verdict(preset, &random, test)?);
        }
        let (ours, baseline) = (median(with_book), median(with_random));
        rows.push(Row {
            measure: format!("{title}: games for `{SPRT}`, the same"),
            ours: ours.to_string(),
            baseline: baseline.to_string(),
            ratio: ours / baseline,
            target: Target::None,
        });
    }
    Ok(rows)
}

/// The games of a match whose `start` is given as a flag.
fn play(preset: &str, start: &str) -> Result<Vec<GameRecord>> {
    let folder = tempfile::tempdir()?;
    let log = folder.path().join("log");
    let (games, to_log) = (format!("--games={GAMES}"), format!("--log={}", log.display()));
    let words = ["run", preset, start, &games, &to_log, "--seed=bench", "--json"];
    printed(words.into_iter().chain(PLAYERS.split(' ')))?;
    let text = fs::read_to_string(log)?;
    text.lines().skip(1).take(GAMES as usize).map(|line| Ok(serde_json::from_str(line)?)).collect()
}

/// The pairs in which the opener won both games, or lost both. They say nothing of the players.
fn one_sided(games: &[GameRecord]) -> usize {
    let opener_won = |game: &GameRecord| game.winner.map(|winner| winner == game.first);
    let is_one_sided = |pair: &&[GameRecord]| {
        opener_won(&pair[0]).is_some() && opener_won(&pair[0]) == opener_won(&pair[1])
    };
    games.chunks(2).filter(is_one_sided).count()
}

fn games_to_verdict(preset: &str, start: &str, test: usize) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let (out, seed) = (format!("--out={}", folder.path().display()), format!("--seed={test}"));
    let words = ["tournament", preset, start, SPRT, &out, &seed, "--json"];
    let standings: Value =
        serde_json::from_str(&printed(words.into_iter().chain(PLAYERS.split(' ')))?)?;
    anyhow::ensure!(standings["sprt"]["verdict"] == "H1", "the stronger player did not pass");
    number(&standings, "/games")
}
