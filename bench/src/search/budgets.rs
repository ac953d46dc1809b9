//! The default budgets: small enough for a short clock, and for a long match.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use games::core::{Rules, Setup};
use games::search::Options;
use games::{BlockPolicy, Seed};

use super::arena::{self, Player};
use crate::program;
use crate::report::{Row, Target, duration};

const CLOCK_MS: u64 = 100;
const TRIES: usize = 9;

/// The search's slowest move with no safety stop, and then real matches on the same clock.
pub fn on_a_short_clock() -> Result<Vec<Row>> {
    let mut slowest = 0.0;
    for (size, line) in [(3, 3), (6, 4), (15, 5), (20, 3), (20, 5), (20, 10), (20, 20)] {
        for seats in [2, 9] {
            for block in [BlockPolicy::Off, BlockPolicy::Best] {
                slowest = slowest_move(arena::rules(size, line, seats, block)).max(slowest);
            }
        }
    }
    let clock = CLOCK_MS as f64 / 1e3;
    let matches = ["--line 3", "--line 5", "--line 5 --block best", "--line 10"]
        .map(|options| format!("--size 20 --seats 9 --games 3 --move-time {clock} {options}"));
    Ok(vec![
        Row {
            measure: "Slowest move, 28 settings up to 20×20 and nine seats".into(),
            ours: duration(slowest),
            baseline: format!("{CLOCK_MS} ms clock"),
            ratio: slowest / clock,
            target: Target::AtMost(0.25),
        },
        losses_on_time(
            format!("Losses on time, 20×20, nine seats, `--move-time {clock}`"),
            &matches,
        )?,
    ])
}

/// Plays a real match with each of these sets of flags. No game may be forfeited.
pub fn losses_on_time(measure: String, matches: &[String]) -> Result<Row> {
    let (mut games, mut forfeits) = (0.0, 0.0);
    for flags in matches {
        let summary = program::summary(flags.split(' '))?;
        games += program::number(&summary, "/games")?;
        forfeits += program::forfeits(&summary)?;
    }
    let (ours, baseline) = (forfeits.to_string(), format!("{games} games"));
    Ok(Row { measure, ours, baseline, ratio: forfeits / games, target: Target::AtMost(0.0) })
}

fn slowest_move(rules: Rules) -> f64 {
    let slowest = Rc::new(Cell::new(0.0));
    let timed = |_| -> Player {
        let options = Options { move_time_ms: Some(CLOCK_MS), ..Options::default() };
        let slowest = Rc::clone(&slowest);
        Box::new(move |game| {
            let (mut best, mut least) = (Vec::new(), f64::INFINITY);
            // A search repeats exactly, so a new record is tried again in case it was preempted.
            for _ in 0..TRIES {
                let started = Instant::now();
                best = arena::alphabeta(options)(game);
                least = least.min(started.elapsed().as_secs_f64());
                if least <= slowest.get() {
                    break;
                }
            }
            slowest.set(least.max(slowest.get()));
            best
        })
    };
    let mut players: Vec<Player> = (0..rules.seats).map(timed).collect();
    arena::shares(&Setup::new(rules, 1, Seed::new("bench")), &mut players);
    slowest.get()
}

/// A thousand games of each preset that searches, through real processes.
pub fn in_long_matches() -> Result<Vec<Row>> {
    let presets = [
        ("ttt2", 1.0),
        ("ttt4 --size 3", 20.0),
        ("ttt4 --size 4", 20.0),
        ("ttt4 --size 5", 20.0),
        ("ttt4 --size 6", 20.0),
        ("ttt5 --when-broke credit", 20.0),
        ("ttt7", 20.0),
    ];
    let measure = |(preset, allowed): (&str, f64)| {
        let summary = program::summary(preset.split(' ').chain(["--games", "1000"]))?;
        let seconds = program::number(&summary, "/seconds")?;
        Ok(Row {
            measure: format!("1,000 games of `{preset}`"),
            ours: duration(seconds),
            baseline: format!("{allowed} s allowed"),
            ratio: seconds / allowed,
            target: Target::AtMost(1.0),
        })
    };
    presets.into_iter().map(measure).collect()
}

/// Whether `alphabeta` makes a short game clock last, with no increment and on little else.
pub fn on_a_game_clock() -> Result<Vec<Row>> {
    let games = ["gomoku", "connect4", "othello", "othello --size 10 --block winning"];
    let games = games.into_iter().chain(["gomoku --size 20 --seats 9"]);
    let on_both = |game| ["1", "0.2+0.02"].map(|time| format!("{game} --games 6 --time {time}"));
    let matches: Vec<String> = games.flat_map(on_both).collect();
    Ok(vec![losses_on_time("Losses on time, `--time 1` and `0.2+0.02`".into(), &matches)?])
}
