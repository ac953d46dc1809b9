//! The first and the last line of a log. The lines between are [`games::core::GameRecord`]s.

use std::net::IpAddr;
use std::time::Duration;

use games::Seat;
use games::core::Setup;
use player_agent::sandbox::Sandbox;
use protocol::message::Welcome;
use serde::{Deserialize, Serialize};

use super::Digest;
use super::link::SeatLink;

/// The value of a header's `format`.
pub const FORMAT: &str = "referee-log";

/// The version of the format that this program writes, and the newest that it reads.
pub const VERSION: u64 = 3;

/// The time for a move, unless `--move-time` says otherwise.
pub const MOVE_TIME: Duration = Duration::from_secs(10);

/// The first line: all that `verify` and `resume` need. It never holds a seat's key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u64,
    /// The rules, the seed and the schedule.
    #[serde(flatten)]
    pub setup: Setup,
    /// The players, in seat order.
    pub players: Vec<LoggedPlayer>,
    /// How the match was run.
    #[serde(default)]
    pub settings: TableSettings,
}

/// Who held a seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoggedPlayer {
    /// The seat.
    pub seat: Seat,
    /// The name in the summary.
    pub name: String,
    /// The kind of player, as `--player` takes it.
    pub spec: String,
    /// The version of a built-in player that began the match, unless that is its first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
}

/// The settings that are not rules but that `resume` keeps. Each is named after its flag, and
/// takes that flag's default when it is absent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableSettings {
    pub move_time: Option<f64>,
    pub join_time: Option<f64>,
    pub retries: Option<u32>,
    pub pause: Option<f64>,
    pub bind: Option<IpAddr>,
    pub port: Option<u16>,
    pub seat_keys: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bye_time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<Sandbox>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub log_info: bool,
    /// Those of `--link` that are not perfect.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) links: Vec<SeatLink>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submissions: Option<Submissions>,
}

/// The players of a single match that were built as an assignment's submissions, and how.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Submissions {
    pub seats: Vec<Seat>,
    pub add: Vec<String>,
    pub entry: Option<String>,
    pub allow_binaries: bool,
}

impl Header {
    /// How a sentence names the player at `seat`.
    pub fn name_and_seat(&self, seat: Seat) -> String {
        format!("{} (seat {seat})", self.players[seat.index()].name)
    }

    /// The header of a new log.
    pub fn new(setup: Setup, players: Vec<LoggedPlayer>, settings: TableSettings) -> Header {
        Header { format: FORMAT.into(), version: VERSION, setup, players, settings }
    }

    /// Whether its line ends in a digest. A resumed log stays in the version that it has.
    pub(super) fn has_own_digest(&self) -> bool {
        self.version >= 3
    }

    /// What is hashed before each game's line, so that a game from another match does not fit.
    /// `None` if games have no digest.
    pub(super) fn game_digest_key(&self) -> Option<String> {
        match self.version {
            1 => None,
            2 => Some(String::new()),
            _ => Some(self.setup.seed.commitment()),
        }
    }

    /// The `welcome` that `seat` got.
    pub(crate) fn welcome(&self, seat: Seat) -> Welcome {
        let seconds = self.settings.move_time.unwrap_or(MOVE_TIME.as_secs_f64());
        let has_clock = seconds > 0.0 && self.players[seat.index()].spec != "human";
        let clock = Duration::try_from_secs_f64(seconds).ok().filter(|_| has_clock);
        Welcome::of(&self.setup, seat, clock)
    }
}

/// The last line, written when the match ends or stops.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Closing {
    /// Always true: it marks the line.
    pub closed: bool,
    /// Why the match ended early.
    pub stopped: Option<String>,
    /// The same for programs to read, since `stopped` is a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cause: Option<StopCause>,
    /// After an early end, the games that were played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) games: Option<u64>,
    /// After an early end, the games that the header planned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) planned: Option<u64>,
    /// How long the games took, over every resume.
    #[serde(default)]
    pub seconds: f64,
    /// The seats that the referee gave up on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<Seat>,
    /// Of the header and the games. Logs from release 0.1.0 have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) digest: Option<Digest>,
}

/// Why a match ended before its last game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StopCause {
    Interrupted,
    Asked,
    Broke,
    SeatFailed,
    EverySeatFailed,
    RefereeFailed,
    /// A later release wrote a cause that this one does not have.
    #[serde(other)]
    Unknown,
}
