//! How well the built-in player uses the rules in force: blocking, and more seats.

use anyhow::Result;
use games::core::{Rules, Setup};
use games::search::Options;
use games::{BlockPolicy, Seed};

use super::arena::{self, Player};
use crate::report::{Row, Target};

const GAMES: u64 = 3000;

pub fn measure() -> Result<Vec<Row>> {
    let plain = || arena::alphabeta(Options { plain: true, ..Options::default() });
    let mut rows = Vec::from([3, 4, 5, 6].map(|size| {
        let rules = arena::rules(size, 3, 2, BlockPolicy::Best);
        let [wins, draws, losses] = shares(rules, vec![plain()]);
        let measure = format!("Points against `alphabeta:plain`, {size}×{size} with blocking");
        row(measure, wins + draws / 2.0, losses + draws / 2.0, 0.5)
    }));
    let crowd = arena::rules(5, 3, 3, BlockPolicy::Off);
    let [wins, _, losses] = shares(crowd, vec![arena::random(), arena::random()]);
    rows.push(row("Wins against two `random`, 5×5".into(), wins, losses, 0.9));
    Ok(rows)
}

fn shares(rules: Rules, mut players: Vec<Player>) -> [f64; 3] {
    players.insert(0, arena::alphabeta(Options::default()));
    arena::shares(&Setup::new(rules, GAMES, Seed::new("bench")), &mut players)
}

fn row(measure: String, ours: f64, theirs: f64, least: f64) -> Row {
    let count = |share: f64| format!("{:.0} of {GAMES}", share * GAMES as f64);
    Row {
        measure,
        ours: count(ours),
        baseline: count(theirs),
        ratio: ours,
        target: Target::AtLeast(least),
    }
}
