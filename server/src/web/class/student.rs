//! One remote player of a class: where it connects, whether it is there, and its latest match.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use games::Seat;
use serde::Serialize;

use super::faults::{Fault, FaultWatcher};
use crate::common::lock;
use crate::net::RemotePort;
use crate::web::live::LiveMatch;
use crate::web::publisher::{Publisher, Throttle};

/// A class's messages are built by the task that starts its games, so they get a twentieth of its
/// time.
pub const THROTTLE: Throttle =
    Throttle { period: Duration::from_millis(150), per_viewer: Duration::ZERO, build_times: 20 };

/// Between a port and a table, and between a `bye` and the next `hello`, a player is briefly
/// away. For this long it is still shown as connected.
const RECONNECT_TIME: Duration = Duration::from_millis(300);

/// A program that has been away for this long has ended, and the next one has no fault yet.
const ENDED_TIME: Duration = Duration::from_secs(2);

pub struct Student {
    pub name: String,
    pub address: SocketAddr,
    pub key: Option<String>,
    /// Its own page's stream, which is far smaller than the projector's.
    pub publisher: Publisher,
    latest: Mutex<Option<(Arc<LiveMatch>, Seat)>>,
    last_seen: Mutex<Option<Instant>>,
    fault: Arc<Mutex<Option<Fault>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Attendance {
    Playing,
    Connected,
    /// Something is connected to its port, and has not said `hello`.
    Silent,
    /// Its connection has closed, and its table waits for it.
    Dropped,
    /// It is connected, but kept timing out, and is offered no games until it is restarted.
    Stuck,
    Absent,
}

impl Attendance {
    /// Whether a program is there, and can be given games.
    fn is_here(self) -> bool {
        matches!(self, Attendance::Playing | Attendance::Connected)
    }
}

/// A student's tile in the lobby. Anyone may see it.
#[derive(Serialize)]
pub struct LobbyEntry {
    pub name: String,
    address: SocketAddr,
    port: u16,
    pub state: Attendance,
    /// What is wrong with a program that is there.
    fault: Option<Fault>,
    opponents: Vec<String>,
    /// The id of its latest match, and its seat there.
    #[serde(rename = "match")]
    latest: Option<String>,
    seat: Option<Seat>,
}

impl Student {
    pub fn new(name: &str, port: &RemotePort) -> Student {
        Student {
            name: name.into(),
            address: port.address(),
            key: port.key().map(String::from),
            publisher: Publisher::new(THROTTLE),
            latest: Mutex::default(),
            last_seen: Mutex::default(),
            fault: Arc::default(),
        }
    }

    /// Returns the view that the match must be given.
    pub fn sit_at(&self, live: &Arc<LiveMatch>, seat: Seat) -> FaultWatcher {
        *lock(&self.latest) = Some((Arc::clone(live), seat));
        FaultWatcher { fault: Arc::clone(&self.fault), seat }
    }

    /// Notes whether its program is there. That must be known even while no page is open.
    pub fn note_presence(&self, port: &RemotePort) {
        let is_seated =
            |(live, seat): (Arc<LiveMatch>, Seat)| !live.is_over() && live.is_taken(seat);
        let latest = lock(&self.latest).clone();
        if port.is_ready() || latest.is_some_and(is_seated) {
            *lock(&self.last_seen) = Some(Instant::now());
        } else if !self.was_seen_within(ENDED_TIME) {
            *lock(&self.fault) = None;
        }
    }

    fn was_seen_within(&self, limit: Duration) -> bool {
        lock(&self.last_seen).is_some_and(|seen| seen.elapsed() < limit)
    }

    /// Its tile, from the state of its `port` and of its latest match.
    pub fn entry(&self, port: &RemotePort, is_suspended: bool) -> LobbyEntry {
        let latest = lock(&self.latest).clone();
        let table = latest.as_ref().filter(|(live, _)| !live.is_over());
        // A tile would flicker if it showed a player that has only just disconnected.
        let is_waiting = port.is_ready() || self.was_seen_within(RECONNECT_TIME);
        let state = match table {
            Some((live, seat)) if live.is_taken(*seat) => Attendance::Playing,
            None if is_suspended && (is_waiting || port.is_called()) => Attendance::Stuck,
            _ if is_waiting => Attendance::Connected,
            _ if port.is_called() => Attendance::Silent,
            Some((live, _)) if live.has_begun() => Attendance::Dropped,
            _ => Attendance::Absent,
        };
        LobbyEntry {
            name: self.name.clone(),
            address: self.address,
            port: self.address.port(),
            state,
            fault: lock(&self.fault).filter(|fault| state.is_here() && fault.is_current()),
            opponents: table.map_or(Vec::new(), |(live, seat)| live.opponents_of(*seat)),
            latest: latest.as_ref().map(|(live, _)| live.id.clone()),
            seat: latest.map(|(_, seat)| seat),
        }
    }
}

impl LobbyEntry {
    pub fn is_here(&self) -> bool {
        self.state.is_here()
    }
}
