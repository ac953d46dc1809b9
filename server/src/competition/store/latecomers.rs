//! `latecomers.json`: the players who were added from the page.
//!
//! The command's roster lacks them, so without this list the next run would retire their games.

use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::competition::plan::roster::Entrant;

/// It holds only names, so that a folder cannot add a command to a roster.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Latecomers {
    pub names: Vec<String>,
}

impl Stored for Latecomers {
    const FILE: &str = "latecomers.json";
    const FORMAT: &str = "referee-latecomers";
}

impl Latecomers {
    /// Adds to `players` the latecomers who are not among them.
    pub fn add_to(&self, players: &mut Vec<Entrant>) {
        for latecomer in self.names.iter().filter_map(|name| Entrant::remote(name)) {
            if !players.iter().any(|one| one.is_named(&latecomer.name)) {
                players.push(latecomer);
            }
        }
    }
}
