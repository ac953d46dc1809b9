//! The score of a match: the `summary` of `bye`, and what `--json` prints.

use games::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The score of a match.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Summary {
    /// The games that were played.
    pub games: u64,
    /// The games that were asked for.
    pub planned: u64,
    /// Why the match ended early, or null.
    pub stopped: Option<String>,
    /// The games that nobody won.
    pub draws: u64,
    /// Draws over games played, from 0 to 100.
    pub draw_percent: f64,
    /// The games won by whoever opened them.
    pub first_mover_wins: u64,
    /// The moves of all games together.
    pub moves: u64,
    /// How long the games took.
    pub seconds: f64,
    /// The seed; null while the match can still be resumed.
    pub seed: Option<String>,
    /// Where the log is. Players are not told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// With betting, what is left in the pot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pot: Option<i64>,
    /// With betting, what the house has kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house: Option<i64>,
    /// Each player's score, in seat order.
    pub players: Vec<PlayerSummary>,
    /// The digest that closes the match's log: 64 hex digits. Absent if there is no log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

/// One player's score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlayerSummary {
    /// Where it sat.
    pub seat: Seat,
    /// Its name, which another seat may share.
    pub name: String,
    /// The games it won.
    pub wins: u64,
    /// The games it lost, forfeits included.
    pub losses: u64,
    /// The games it drew.
    pub draws: u64,
    /// The games it lost as `illegal`, `timeout` or `disconnect`.
    pub forfeits: u64,
    /// Wins over games played, from 0 to 100.
    pub win_percent: f64,
    /// With betting, its balance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<i64>,
}
