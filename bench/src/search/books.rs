//! How much sooner a book shows the stronger player than as many random moves do.

use std::fs;

use anyhow::{Context, Result};
use games::core::GameRecord;
use serde_json::Value;

use crate::program::{BookFile, number, printed};
use crate::referee::speed::median;
use crate::report::{Row, Target};

const GAMES: u64 = 600;

/// The stronger player's budget in those games. The weaker always has 1,000 nodes.
const NODES: u64 = 10_000;

/// The stronger player's budget in a test, and the number of such tests. The closer pair needs
/// more, since its tests differ more in length.
const TESTS: [(u64, usize); 2] = [(NODES, 3), (2000, 9)];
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
        for (nodes, tests) in TESTS {
            let (ours, baseline) = test_lengths(preset, &book, &random, nodes, tests)?;
            rows.push(Row {
                measure: format!("{title}: games for `{SPRT}`, `nodes={nodes}`"),
                ours: ours.to_string(),
                baseline: baseline.to_string(),
                ratio: ours / baseline,
                target: Target::None,
            });
        }
    }
    Ok(rows)
}

/// The median games of so many `tests`, from `book` and from `random` moves. Each test has a seed
/// of its own, and begins at its own part of the book.
fn test_lengths(
    preset: &str,
    book: &BookFile,
    random: &str,
    nodes: u64,
    tests: usize,
) -> Result<(f64, f64)> {
    let (mut with_book, mut with_random) = (Vec::new(), Vec::new());
    for test in 0..tests {
        let mut lines: Vec<&str> = book.text.lines().collect();
        lines.rotate_left(GAMES as usize / 2 / tests * test);
        let part = BookFile::of(lines.join("\n"))?;
        with_book.push(games_to_verdict(preset, &part.flag, nodes, test)?);
        with_random.push(games_to_verdict(preset, random, nodes, test)?);
    }
    Ok((median(with_book), median(with_random)))
}

/// What `referee` prints for these `words`, between a player with so many `nodes` and the weaker.
fn duel(words: &[&str], nodes: u64) -> Result<String> {
    let players = format!("--player=alphabeta:nodes={nodes} --player=alphabeta:nodes=1000");
    let rest = players.split(' ').chain(["--concurrency=2", "--move-time=0", "--json"]);
    printed(words.iter().copied().chain(rest))
}

/// The games of a match whose `start` is given as a flag.
fn play(preset: &str, start: &str) -> Result<Vec<GameRecord>> {
    let folder = tempfile::tempdir()?;
    let log = folder.path().join("log");
    let (games, to_log) = (format!("--games={GAMES}"), format!("--log={}", log.display()));
    duel(&["run", preset, start, &games, &to_log, "--seed=bench"], NODES)?;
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

fn games_to_verdict(preset: &str, start: &str, nodes: u64, test: usize) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let (out, seed) = (format!("--out={}", folder.path().display()), format!("--seed={test}"));
    let printed = duel(&["tournament", preset, start, SPRT, &out, &seed], nodes)?;
    let standings: Value = serde_json::from_str(&printed)?;
    anyhow::ensure!(standings["sprt"]["verdict"] == "H1", "the stronger player did not pass");
    number(&standings, "/games")
}
