//! Solving empty boards with four in a line.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use games::core::Situation;
use games::line::Board;
use games::search::{Options, Value};
use games::{BlockPolicy, Seat, SeatSet};
use minimax::{IterativeOptions, IterativeSearch, Strategy};

use super::arena;
use super::baseline::{Baseline, Tables};
use crate::report::{Row, Target, duration};

/// "In seconds", as a number.
const PATIENCE: f64 = 10.0;

/// The baseline is stopped after this long, which makes its ratio a lower bound.
const CUT_OFF: Duration = Duration::from_secs(60);

pub fn measure() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    // The baseline gets its default table for 4×4, and a far larger one than ours for 5×5.
    for (size, runs, table_bytes) in [(4, 9, 1 << 20), (5, 1, 256 << 20)] {
        let ours = fastest(9, || ours(size, Value::Draw))?;
        let baseline = fastest(runs, || baseline(size, table_bytes))?;
        let unfinished = if baseline < CUT_OFF.as_secs_f64() { "" } else { ", unfinished" };
        rows.push(Row {
            measure: format!("Solve {size}×{size}, K = 4, against `minimax`"),
            ours: duration(ours),
            baseline: duration(baseline) + unfinished,
            ratio: baseline / ours,
            target: Target::AtLeast(10.0),
        });
    }
    let ours = fastest(3, || ours(6, Value::Win))?;
    rows.push(Row {
        measure: "Prove the win on 6×6, K = 4".into(),
        ours: duration(ours),
        baseline: format!("{PATIENCE} s allowed"),
        ratio: ours / PATIENCE,
        target: Target::AtMost(1.0),
    });
    Ok(rows)
}

fn fastest(runs: usize, timed: impl Fn() -> Result<f64>) -> Result<f64> {
    (0..runs).try_fold(f64::INFINITY, |least, _| Ok(least.min(timed()?)))
}

/// The seconds that we take, with building our tables counted.
fn ours(size: u8, known: Value) -> Result<f64> {
    let started = Instant::now();
    let (rules, position) = (&arena::rules(size, 4, 2, BlockPolicy::Off), &Board::new(size, 4));
    let start =
        Situation { rules, position, mover: Seat::FIRST, active: SeatSet::all(2), blocked: None };
    let found = start.position.search(rules, Options::default()).solve(&start, Some(u64::MAX));
    ensure!(found.value == known, "we call {size}×{size} a {}, not a {known}", found.value);
    Ok(started.elapsed().as_secs_f64())
}

/// The seconds that the baseline takes, with building its tables left out.
fn baseline(size: u8, table_bytes: usize) -> Result<f64> {
    let tables = Tables::<1>::new(size, 4, false);
    let options = IterativeOptions::new().with_table_byte_size(table_bytes);
    let mut search =
        IterativeSearch::new(Baseline::default(), options.with_double_step_increment());
    search.set_depth_or_timeout(size * size, CUT_OFF);
    let started = Instant::now();
    search.choose_move(&tables.start());
    ensure!(search.root_value() == 0, "the baseline does not call {size}×{size} a draw");
    Ok(started.elapsed().as_secs_f64())
}
