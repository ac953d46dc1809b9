//! How a command runs a match, beyond what its user sets.

use std::sync::Arc;

use games::Seat;
use player_agent::Kind;
use serde::{Deserialize, Serialize};

use super::failure::SeatFailure;
use crate::net::SeatPort;
use crate::record::chart::ScoreChart;
use crate::record::{Audit, PendingLog};
use crate::settings::Settings;

/// What happens to a seat that stays empty, or times out or leaves in three games in a row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum OnSeatFailure {
    /// The match stops, and the games that are left are not scored.
    #[default]
    Stop,
    /// For a tournament: a launched player is out at its first turn of every game that is left.
    /// The match stops once every seat has failed. A remote player stops it at once, since its
    /// network may be to blame.
    Forfeit,
    /// For practice: losses never stop the match. An empty seat still does.
    Tolerate,
}

/// Where `human` seats are played.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Humans {
    /// At the terminal, where the player draws its own board.
    #[default]
    Terminal,
    /// At the terminal, under the boards that the referee draws.
    UnderBoards,
    /// Nothing is launched: the web server takes the seat for a browser, with the seat's key.
    Browser,
}

/// What a seat of a single match keeps when the match is resumed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchSeat {
    /// With 0, the settings decide.
    pub port: u16,
    /// It is asked for only if the settings say so. A launched player's is not kept.
    pub key: Option<String>,
}

/// The defaults are those of a single match at the terminal.
#[derive(Default)]
pub struct SessionOptions {
    pub on_seat_failure: OnSeatFailure,
    pub humans: Humans,
    /// Ports that are already open, for seats of the first table.
    pub ports: Vec<(Seat, Arc<SeatPort>)>,
    /// The seats as they were before the match stopped, table by table.
    pub earlier_seats: Vec<MatchSeat>,
    /// Whether a port that is taken is replaced by a free one. A page shows the ports, but cannot
    /// choose them.
    pub may_move_ports: bool,
    /// With [`OnSeatFailure::Forfeit`], seats that have failed from the start, and why.
    pub given_up: Vec<(Seat, SeatFailure)>,
    /// Which core the first table takes, for matches that run side by side.
    pub slot: usize,
    /// Log thinking times even among built-in players, whose logs are otherwise repeatable.
    pub timed: bool,
    /// Keep the seed out of `bye`, since other matches have the same one.
    pub withholds_seed: bool,
    /// The log to continue, and what it holds.
    pub resume: Option<(PendingLog, Audit)>,
    /// How the score grew over the games of that log.
    pub earlier_chart: ScoreChart,
}

impl SessionOptions {
    /// Whether the referee starts a player of this `kind`, rather than waits for it.
    pub fn launches(&self, kind: &Kind) -> bool {
        match kind {
            Kind::Remote => false,
            Kind::Human => self.humans != Humans::Browser,
            _ => true,
        }
    }

    /// How many tables the match will have: no more than it has games left.
    pub fn tables(&self, settings: &Settings) -> usize {
        let left = match &self.resume {
            Some((_, audit)) if audit.is_over() => 0,
            Some((_, audit)) => settings.setup.games - audit.tally.games(),
            None => settings.setup.games,
        };
        settings.concurrency.min(left as usize)
    }
}
