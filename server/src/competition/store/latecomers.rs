//! `latecomers.json`: the players who were added from the page, and those who were removed there.
//!
//! The command's roster knows of neither. Without this list, the next run would retire the games of
//! the first, and wait for the second.

use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::competition::plan::roster::Entrant;

/// It holds only names, so that a folder cannot add a command to a roster.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Latecomers {
    names: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<String>,
}

impl Stored for Latecomers {
    const FILE: &str = "latecomers.json";
    const FORMAT: &str = "referee-latecomers";
    const VERSION: u64 = 2;

    /// Version 2 added `removed`.
    fn version(&self) -> u64 {
        if self.removed.is_empty() { 1 } else { 2 }
    }
}

impl Latecomers {
    pub fn add(&mut self, name: &str) {
        self.removed.retain(|other| other != name);
        self.names.push(name.into());
    }

    pub fn remove(&mut self, name: &str) {
        self.names.retain(|other| other != name);
        self.removed.push(name.into());
    }

    /// Takes those who were removed out of `players`, and adds the latecomers who are not there.
    pub fn apply_to(&self, players: &mut Vec<Entrant>) {
        players.retain(|one| !(one.is_remote() && self.removed.contains(&one.name)));
        for latecomer in self.names.iter().filter_map(|name| Entrant::remote(name).ok()) {
            if !players.iter().any(|one| one.is_named(&latecomer.name)) {
                players.push(latecomer);
            }
        }
    }
}
