//! Published positions with known scores: do we get them right, and how fast do other solvers?
//!
//! The sets and the peers are other people's work, so variables say where they are.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::program;
use crate::report::{Row, Target, duration};

/// Each set's game and file.
const SETS: [(&str, &str); 7] = [
    ("connect4", "Test_L3_R1"),
    ("connect4", "Test_L2_R1"),
    ("connect4", "Test_L2_R2"),
    ("connect4", "Test_L1_R1"),
    ("connect4", "Test_L1_R2"),
    ("othello", "fforum-1-19.obf"),
    ("othello", "fforum-20-39.obf"),
];

/// The Connect Four sets that are raced, and how many of their positions.
const RACES: [(&str, usize); 2] = [("Test_L2_R2", 1000), ("Test_L1_R2", 100)];
const ROUNDS: usize = 3;

/// Answers as the other peer does: each line of moves, with its score. Its columns count from 0.
const BITBULLY: &str = "
import sys, bitbully
solver = bitbully.BitBully(opening_book=None)
for moves in sys.stdin.read().split():
    print(moves, solver.mtdf(bitbully.Board([int(column) - 1 for column in moves])))
";

pub fn scores() -> Result<Vec<Row>> {
    let measure = |(game, name)| {
        let path = path_of(game, name)?;
        let known = scores_in(&fs::read_to_string(&path)?)?;
        let (found, seconds) = ours(game, &path)?;
        let right = known.iter().zip(found).filter(|(known, found)| *known == found).count();
        Ok(Row {
            measure: format!("Right scores in `{name}`"),
            ours: format!("{right}, in {}", duration(seconds)),
            baseline: format!("{} positions", known.len()),
            ratio: right as f64 / known.len() as f64,
            target: Target::AtLeast(1.0),
        })
    };
    SETS.into_iter().map(measure).collect()
}

/// The hard sets: on one thread against the last release, and on two against one.
pub fn hard_sets() -> Result<Vec<Row>> {
    let (input, mut rows) = (tempfile::NamedTempFile::new()?, Vec::new());
    for (title, game, set, count, target) in [
        ("FForum 40 to 49", "othello", "fforum-40-59.obf", 10, Target::AtLeast(4.0)),
        ("200 of `Test_L1_R2`", "connect4", "Test_L1_R2", 200, Target::None),
    ] {
        let text = fs::read_to_string(path_of(game, set)?)?;
        let text = text.lines().take(count).collect::<Vec<_>>().join("\n");
        fs::write(&input, &text)?;
        let seconds = |command: &mut Command, flags: &[&str]| {
            let (found, seconds) = solved(command, game, input.path(), flags)?;
            ensure!(found == scores_in(&text)?, "{command:?} gets a score in {set} wrong");
            Ok(seconds)
        };
        let released = seconds(&mut Command::new(program::release()?), &[])?;
        let one = seconds(&mut program::referee()?, &["--threads=1"])?;
        let two = seconds(&mut program::referee()?, &["--threads=2"])?;
        for (threads, ours, other, theirs, target) in [
            ("one thread", one, "the release", released, target),
            ("two threads", two, "one thread", one, Target::AtLeast(1.6)),
        ] {
            let (measure, ratio) = (format!("Solve {title}, {threads}"), theirs / ours);
            let baseline = format!("{other}: {}", duration(theirs));
            rows.push(Row { measure, ours: duration(ours), baseline, ratio, target });
        }
    }
    Ok(rows)
}

pub fn against_pons() -> Result<Vec<Row>> {
    let solver = env::var_os("PONS_SOLVER")
        .context("set PONS_SOLVER to the c4solver that PascalPons/connect4 builds")?;
    let solver = std::path::absolute(solver)?;
    race("PascalPons/connect4", Target::AtLeast(2.0), || Command::new(&solver))
}

pub fn against_bitbully() -> Result<Vec<Row>> {
    let python = program::python_with("bitbully", "bitbully")?;
    race("`bitbully`", Target::None, || {
        let mut command = Command::new(&python);
        command.args(["-c", BITBULLY]);
        command
    })
}

/// `peer` reads a line of moves at a time, and prints each with its score.
fn race(name: &str, target: Target, peer: impl Fn() -> Command) -> Result<Vec<Row>> {
    // A peer runs in an empty folder, where it finds no opening book.
    let folder = tempfile::tempdir()?;
    let input = folder.path().join("moves");
    let measure = |(set, count): (&str, usize)| {
        let text = fs::read_to_string(path_of("connect4", set)?)?;
        let lines: Vec<&str> = text.lines().take(count).collect();
        let moves = lines.iter().filter_map(|line| line.split(' ').next());
        fs::write(&input, moves.map(|moves| format!("{moves}\n")).collect::<String>())?;
        let (known, mut rounds) = (scores_in(&lines.join("\n"))?, Vec::new());
        for _ in 0..ROUNDS {
            let (found, our_seconds) = ours("connect4", &input)?;
            let (printed, seconds) = timed(peer().current_dir(&folder).stdin(File::open(&input)?))?;
            ensure!(found == known && scores_in(&printed)? == known, "a score in {set} is wrong");
            rounds.push((seconds / our_seconds, our_seconds, seconds));
        }
        rounds.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (ratio, ours, theirs) = rounds[ROUNDS / 2];
        let measure = format!("Solve {count} of `{set}`, against {name}");
        Ok(Row { measure, ours: duration(ours), baseline: duration(theirs), ratio, target })
    };
    RACES.into_iter().map(measure).collect()
}

fn path_of(game: &str, name: &str) -> Result<PathBuf> {
    let folder = env::var_os("TEST_SETS").context(
        "set TEST_SETS to the folder of test sets that docs/internals/performance.md describes",
    )?;
    let path = std::path::absolute(folder)?.join(game).join(name);
    ensure!(path.is_file(), "there is no {}: check TEST_SETS", path.display());
    Ok(path)
}

/// The score on each line: `4453 -2` in Connect Four, and `… X; G8:+18; …` in Othello.
fn scores_in(text: &str) -> Result<Vec<i64>> {
    let score = |line: &str| {
        let (_, rest) = line.split_once(':').or_else(|| line.split_once(' '))?;
        rest.split(';').next()?.trim().parse().ok()
    };
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| score(line).with_context(|| format!("no score in {line:?}"))).collect()
}

/// As [`solved`], on one thread like the peers.
fn ours(game: &str, path: &Path) -> Result<(Vec<i64>, f64)> {
    solved(&mut program::referee()?, game, path, &["--threads=1"])
}

/// The scores that a `referee` finds, and the seconds from its start to its exit.
fn solved(
    referee: &mut Command,
    game: &str,
    path: &Path,
    flags: &[&str],
) -> Result<(Vec<i64>, f64)> {
    let (printed, seconds) =
        timed(referee.args(["solve", game, "--positions"]).arg(path).args(flags))?;
    let score = |line: &str| line.parse::<Value>().ok()?["score"].as_i64();
    let scores =
        printed.lines().map(|line| score(line).with_context(|| format!("unsolved: {line}")));
    Ok((scores.collect::<Result<_>>()?, seconds))
}

fn timed(command: &mut Command) -> Result<(String, f64)> {
    let started = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = started.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok((String::from_utf8(output.stdout)?, seconds))
}
