//! The first player meets each of the others.

use super::scheduled::ScheduledFormat;

pub struct Gauntlet;

impl ScheduledFormat for Gauntlet {
    fn title(&self, players: usize, games: &str) -> String {
        format!("Gauntlet of {players} players, {games} a pairing")
    }

    fn hosts(&self, _seats: usize) -> usize {
        1
    }
}
