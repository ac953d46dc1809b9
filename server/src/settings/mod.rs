//! A match's settings: a preset, then a TOML file, then flags, checked before anything starts.

pub mod file;
mod file_folder;
mod flags;
mod layout;
mod link;
mod parameters;
mod presets;
mod resolve;
mod values;

use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use games::core::Setup;
use games::{RulesError, Seat};
use player_agent::sandbox::Sandbox;
use player_agent::{Kind, PlayerSpec};

pub use file_folder::{FileFolder, TwoFiles};
pub use flags::{GameFlags, MatchFlags, TableFlags, holds, is_among, one_line, player_kinds};
pub use layout::{Layout, LayoutArg};
pub use link::LinkFlag;
pub use parameters::{GameSwitch, ParameterFlags, game_taking};
pub use presets::{find_game_or_preset, find_preset, preset_names, presets, refuse_hosted};
pub use resolve::FIRST_PORT;
pub use values::{seconds, seed, whole};

use crate::record::link::{Link, SeatLink};
pub use crate::record::{LogTarget, MOVE_TIME};
use crate::record::{Submissions, TableSettings};
use crate::rules::LoadError;

/// The time to take a seat, unless `--join-time` says otherwise.
pub const JOIN_TIME: Duration = Duration::from_secs(30);

/// The mistakes that are allowed on one turn, unless `--retries` says otherwise.
pub const RETRIES: u32 = 2;

/// A setting that cannot work. The program exits with 2 for it, wherever it comes from.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadSetting(pub String);

impl BadSetting {
    pub fn new(problem: impl ToString) -> BadSetting {
        BadSetting(problem.to_string())
    }

    /// The same, found in the file at `path`.
    pub fn in_file(self, path: &Path) -> BadSetting {
        BadSetting(format!("{}: {self}", path.display()))
    }
}

impl From<RulesError> for BadSetting {
    fn from(error: RulesError) -> BadSetting {
        BadSetting::new(error)
    }
}

impl From<LoadError> for BadSetting {
    fn from(error: LoadError) -> BadSetting {
        BadSetting::new(error)
    }
}

/// Everything about a match that a person can choose.
#[derive(Debug, Clone)]
pub struct Settings {
    pub setup: Setup,
    /// One for each seat.
    pub players: Vec<PlayerSpec>,
    pub pause: Duration,
    /// Zero is no limit. The game clock, if there is one, is in `setup`.
    pub move_time: Duration,
    /// Zero is no limit. `None` is the default, which depends on the seat.
    pub join_time: Option<Duration>,
    /// `None` is the default.
    pub bye_time: Option<Duration>,
    pub retries: u32,
    pub bind: IpAddr,
    /// The first seat's port; 0 takes free ones.
    pub port: u16,
    pub seat_keys: bool,
    /// One for each seat.
    pub links: Vec<Link>,
    pub debug: bool,
    pub log_info: bool,
    pub concurrency: usize,
    pub pin: Pin,
    pub sandbox: Option<Sandbox>,
    /// Only for the log, since `players` have been built by now.
    pub submissions: Option<Submissions>,
    pub log: LogTarget,
}

/// What is pinned to its table's core.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pin {
    Nothing,
    /// The table, its built-in players, and programs that the sandbox limits.
    BuiltIn,
    /// Outside programs too.
    All,
}

impl Settings {
    /// The time that `seat` has for a move, whatever is on its game clock.
    pub fn move_time_of(&self, seat: Seat) -> Option<Duration> {
        let is_human = self.players[seat.index()].kind == Kind::Human;
        (!is_human && !self.move_time.is_zero()).then_some(self.move_time)
    }

    /// Whether `seat` can lose on time.
    pub fn has_clock(&self, seat: Seat) -> bool {
        self.setup.time.is_some() || self.move_time_of(seat).is_some()
    }

    /// Whether the log keeps the time of each move. A game clock follows from those.
    pub fn logs_move_times(&self) -> bool {
        self.log_info || self.setup.time.is_some()
    }

    /// How long an empty seat is waited for. `is_first_join` is true while a remote seat waits for
    /// the match to begin.
    pub fn join_timeout(&self, is_first_join: bool) -> Option<Duration> {
        let default = (!is_first_join && !self.debug).then_some(JOIN_TIME);
        self.join_time.or(default).filter(|limit| !limit.is_zero())
    }

    /// The sandbox that a player of this `kind` runs in, if any.
    pub fn sandbox_of(&self, kind: &Kind) -> Option<Sandbox> {
        Some(self.sandbox.as_ref().filter(|_| kind.is_outside())?.for_player(kind))
    }

    /// Whether a launched player of this `kind` is pinned to its table's core.
    pub fn pins(&self, kind: &Kind) -> bool {
        match self.pin {
            Pin::Nothing => false,
            Pin::BuiltIn => {
                kind.is_built_in() || self.sandbox_of(kind).is_some_and(|its| !its.by_default)
            }
            Pin::All => true,
        }
    }

    /// Whether any seat is of this kind.
    pub fn has(&self, kind: &Kind) -> bool {
        self.players.iter().any(|player| player.kind == *kind)
    }

    /// What a log keeps for `resume`.
    pub fn table_settings(&self) -> TableSettings {
        let links = Seat::all(Seat::MAX).zip(&self.links).filter(|(_, link)| !link.is_perfect());
        TableSettings {
            move_time: Some(self.move_time.as_secs_f64()),
            join_time: self.join_time.map(|limit| limit.as_secs_f64()),
            retries: Some(self.retries),
            pause: Some(self.pause.as_secs_f64()),
            bind: Some(self.bind),
            port: Some(self.port),
            seat_keys: Some(self.seat_keys),
            bye_time: self.bye_time.map(|limit| limit.as_secs_f64()),
            sandbox: self.sandbox.clone(),
            log_info: self.log_info,
            links: links.map(|(seat, &link)| SeatLink { seat, link }).collect(),
            submissions: self.submissions.clone(),
        }
    }
}
