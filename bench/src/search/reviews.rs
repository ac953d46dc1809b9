//! How often `review` blames a move wrongly, by what `solve` says of it.

use std::fs;

use anyhow::{Context, Result};
use games::Move;
use games::core::{Game, GameRecord, Setup};
use games::search::{Options, Value as Worth};
use serde_json::Value;

use crate::program::printed;
use crate::report::{Row, Target};

/// Who plays the games, and how many: a student's bot against a weak, a fair and a strong opponent.
const MATCHES: [(&str, &str, u64); 3] =
    [("level=2", "level=3", 40), ("level=3", "level=6", 40), ("level=4", "nodes=100000", 40)];

/// `solve` gets this many positions, which is ten times the longest search of a review.
const NODES: u64 = 800_000_000;

/// With more empty cells than this, `solve` does not finish in Othello.
const MOST_EMPTY: usize = 26;

#[derive(Default)]
struct Count {
    lost_games: u64,
    with_a_decisive_move: u64,
    /// Of the named moves that are estimates, and of those that are proven.
    named: [u64; 2],
    checked: [u64; 2],
    wrong: [u64; 2],
}

pub fn measure() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (title, preset) in [("Connect Four", "connect4"), ("Othello", "othello")] {
        let mut count = Count::default();
        for (one, other, games) in MATCHES {
            check_match(preset, [one, other], games, &mut count)?;
        }
        let Count { lost_games, with_a_decisive_move, named, checked, wrong } = count;
        let row = |what: &str, (part, whole): (u64, u64), of: String, target| Row {
            measure: format!("{title}: {what}"),
            ours: format!("{part} of {whole}"),
            baseline: of,
            ratio: part as f64 / whole as f64,
            target,
        };
        let sum = |both: [u64; 2]| both[0] + both[1];
        let unsolved = format!("{} more are beyond `solve`", sum(named) - sum(checked));
        rows.extend([
            row(
                "named moves that `solve` refutes",
                (sum(wrong), sum(checked)),
                unsolved,
                Target::AtMost(0.05),
            ),
            row(
                "the same, of proven ones",
                (wrong[1], checked[1]),
                String::new(),
                Target::AtMost(0.0),
            ),
            row(
                "lost games with a decisive move",
                (with_a_decisive_move, lost_games),
                String::new(),
                Target::None,
            ),
        ]);
    }
    Ok(rows)
}

fn check_match(preset: &str, players: [&str; 2], games: u64, count: &mut Count) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let log = folder.path().join("log").display().to_string();
    let [one, other] = players.map(|options| format!("--player=alphabeta:{options}"));
    let (games, to_log) = (format!("--games={games}"), format!("--log={log}"));
    printed([
        "run",
        preset,
        &one,
        &other,
        &games,
        &to_log,
        "--openings=2",
        "--seed=bench",
        "--move-time=0",
        "--json",
    ])?;
    let reviews: Value = serde_json::from_str(&printed(["review", &log, "--json"])?)?;
    let text = fs::read_to_string(&log)?;
    let setup: Setup = serde_json::from_str(text.lines().next().context("the log is empty")?)?;
    for (line, review) in text.lines().skip(1).zip(reviews["games"].as_array().context("no games")?)
    {
        let record: GameRecord = serde_json::from_str(line)?;
        let mistakes = review["mistakes"].as_array().context("no mistakes")?;
        if record.winner.is_none() {
            continue;
        }
        count.lost_games += 1;
        count.with_a_decisive_move += u64::from(mistakes.iter().any(|one| one["decisive"] == true));
        for mistake in mistakes {
            let ply = mistake["ply"].as_u64().context("no ply")? as usize;
            let mut game = Game::start(&setup, record.game, None)?;
            for turn in &record.turns[game.turns().len()..ply] {
                game.play(turn.mv.clone().context("no move")?)?;
            }
            let kind = usize::from(mistake["proven"] == true);
            count.named[kind] += 1;
            let is_in_reach = preset != "othello" || 60 - ply <= MOST_EMPTY;
            let worth =
                |field: &str| worth(&game, serde_json::from_value(mistake[field].clone()).ok()?);
            if let Some((played, better)) =
                is_in_reach.then(|| worth("move").zip(worth("better"))).flatten()
            {
                count.checked[kind] += 1;
                // In a position that is lost already, every move is worth the same.
                count.wrong[kind] += u64::from(better <= played);
            }
        }
    }
    Ok(())
}

/// The half points that `mv` is worth to the mover of `game`, if `solve` can tell.
fn worth(game: &Game, mv: Move) -> Option<u8> {
    let (mover, mut after) = (game.mover(), game.clone());
    after.play(mv).ok()?;
    if let Some(ending) = after.ending() {
        return Some(ending.winner.map_or(1, |winner| 2 * u8::from(winner == mover)));
    }
    let situation = after.situation()?;
    let mut search = situation.position.search(situation.rules, Options::default());
    let half_points = match search.solve(&situation, Some(NODES)).value {
        Worth::Win => 2,
        Worth::Draw => 1,
        Worth::Loss => 0,
        Worth::Unknown => return None,
    };
    Some(if after.mover() == mover { half_points } else { 2 - half_points })
}
