//! `departures.json`: the remote players who are away, in the order in which they left.
//!
//! When two players never meet, no log says which of them was waiting for the other.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::competition::plan::Plan;

#[derive(Debug, Default, Serialize, Deserialize)]
struct Departures {
    names: Vec<String>,
}

impl Stored for Departures {
    const FILE: &str = "departures.json";
    const FORMAT: &str = "referee-departures";
}

/// The departures in `folder`, as places in the roster of `plan`.
pub fn read(folder: &Path, plan: &Plan) -> anyhow::Result<Vec<usize>> {
    let place = |name: &String| plan.players.iter().position(|player| player.name == *name);
    Ok(Departures::load(folder)?.unwrap_or_default().names.iter().filter_map(place).collect())
}

pub fn write(folder: &Path, plan: &Plan, players: &[usize]) -> anyhow::Result<()> {
    let names = players.iter().map(|&player| plan.players[player].name.clone()).collect();
    Departures { names }.save(folder)
}
