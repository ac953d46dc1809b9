//! Every player meets every other.

use super::scheduled::ScheduledFormat;

pub struct RoundRobin;

impl ScheduledFormat for RoundRobin {
    fn title(&self, players: usize, games: &str) -> String {
        format!("Round robin of {players} players, {games} a pairing")
    }
}
