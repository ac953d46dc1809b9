//! The search against that of the last release.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use games::core::{Game, Setup};
use games::{BlockPolicy, Seed};
use serde_json::Value;
use tempfile::NamedTempFile;

use super::arena;
use crate::program::{self, BookFile};
use crate::report::{Row, Target, duration};

/// Boards of the line game: N, K, and how many random moves are played before it is solved.
const BOARDS: [(u8, u8, usize); 7] =
    [(4, 3, 2), (5, 4, 2), (6, 4, 3), (8, 4, 4), (6, 5, 8), (7, 5, 20), (15, 5, 50)];
const POSITIONS: u64 = 30;

/// The release gets this budget, and we get the default one. So a proof that takes us longer counts
/// against our time, and does not drop out of the comparison.
const RELEASE_NODES: &str = "--nodes=1000000";

const OTHELLO_GAMES: u64 = 200;
const OTHELLO_TIME: &str = "--time=1+0.01";

/// Every value that the release proves, and the time that those take.
pub fn line_proofs() -> Result<Vec<Row>> {
    let measure = |(size, line, moves): (u8, u8, usize)| {
        let setup = Setup::new(
            arena::rules(size, line, 2, BlockPolicy::Off),
            POSITIONS,
            Seed::new("bench"),
        );
        let positions = (1..=POSITIONS).map(|number| random_position(&setup, number, moves));
        let positions: Vec<String> = positions.collect::<Result<_>>()?;
        let board = format!("solve --size={size} --line={line}");
        let theirs = answers(
            Command::new(program::release()?),
            &format!("{board} {RELEASE_NODES}"),
            &positions,
        )?;
        let (proven, theirs): (Vec<String>, Vec<Value>) = positions
            .into_iter()
            .zip(theirs)
            .filter(|(_, answer)| answer["value"] != "unknown")
            .unzip();
        let ours = answers(program::referee()?, &format!("{board} --threads=1"), &proven)?;
        for ((ours, theirs), position) in ours.iter().zip(&theirs).zip(&proven) {
            ensure!(
                ours["value"] == theirs["value"],
                "{board} --moves '{position}': {ours}, not {theirs}"
            );
        }
        let seconds =
            |answers: &[Value]| answers.iter().filter_map(|one| one["seconds"].as_f64()).sum();
        let (ours, theirs): (f64, f64) = (seconds(&ours), seconds(&theirs));
        Ok(Row {
            measure: format!("Prove {} values on {size}×{size}, K = {line}", proven.len()),
            ours: duration(ours),
            baseline: format!("the release: {}", duration(theirs)),
            ratio: ours / theirs,
            target: Target::AtMost(1.2),
        })
    };
    BOARDS.into_iter().map(measure).collect()
}

/// So many random `moves`, none of which wins, as `solve` reads them.
fn random_position(setup: &Setup, number: u64, moves: usize) -> Result<String> {
    let (mut game, mut played) = (Game::start(setup, 1, None)?, Vec::new());
    for ply in 0..moves {
        let situation = game.situation().expect("it has a position");
        let mut legal = situation.legal();
        legal.retain(|&mv| !situation.position.wins_at_once(mv, situation.mover));
        let mv =
            setup.seed.pick(format_args!("{number}/{ply}"), &legal).context("all moves win")?;
        played.push(format!("{},{}", mv.0, mv.1));
        game.play(mv)?;
    }
    Ok(played.join(" "))
}

fn answers(mut referee: Command, words: &str, positions: &[String]) -> Result<Vec<Value>> {
    let file = NamedTempFile::new()?;
    fs::write(&file, positions.join("\n"))?;
    let output = referee.args(words.split(' ')).arg("--positions").arg(file.path()).output()?;
    ensure!(output.status.success(), "{referee:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout)?.lines().map(|line| Ok(line.parse()?)).collect()
}

/// The default players, at equal time.
pub fn othello() -> Result<Vec<Row>> {
    let (book, released) =
        (BookFile::built_in("games/src/othello/book.txt")?, program::released_player("alphabeta")?);
    let flags = format!(
        "othello --games={OTHELLO_GAMES} {OTHELLO_TIME} --concurrency=2 --player=alphabeta"
    );
    let summary = program::summary(flags.split(' ').chain([&*released, &book.flag]))?;
    ensure!(program::forfeits(&summary)? == 0.0, "a game was forfeited: is the machine busy?");
    let measure = format!("Othello against the release, from a book, `{OTHELLO_TIME}`");
    Ok(vec![Row::of_points(measure, program::share_of_points(&summary)?, OTHELLO_GAMES, 0.75)])
}
