//! One remote player of a class: where it connects, whether it is there, and its latest match.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use games::Seat;
use serde::Serialize;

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

pub struct Student {
    pub name: String,
    pub address: SocketAddr,
    pub key: Option<String>,
    /// Its own page's stream, which is far smaller than the projector's.
    pub publisher: Publisher,
    latest: Mutex<Option<(Arc<LiveMatch>, Seat)>>,
    last_seen: Mutex<Option<Instant>>,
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
    /// It kept timing out, and is offered no games until it connects again.
    Stuck,
    Absent,
}

/// A student's tile in the lobby. Anyone may see it.
#[derive(Serialize)]
pub struct LobbyEntry {
    pub name: String,
    address: SocketAddr,
    port: u16,
    pub state: Attendance,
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
        }
    }

    pub fn sit_at(&self, live: &Arc<LiveMatch>, seat: Seat) {
        *lock(&self.latest) = Some((Arc::clone(live), seat));
    }

    /// Its tile, from the state of its `port` and of its latest match.
    pub fn entry(&self, port: &RemotePort, is_suspended: bool) -> LobbyEntry {
        let latest = lock(&self.latest).clone();
        let table = latest.as_ref().filter(|(live, _)| !live.is_over());
        let state = match table {
            Some((live, seat)) if live.is_taken(*seat) => Attendance::Playing,
            None if is_suspended => Attendance::Stuck,
            _ if port.is_ready() => Attendance::Connected,
            _ if port.is_called() => Attendance::Silent,
            Some((live, _)) if live.has_begun() => Attendance::Dropped,
            _ => Attendance::Absent,
        };
        LobbyEntry {
            name: self.name.clone(),
            address: self.address,
            port: self.address.port(),
            state: self.debounced(state),
            opponents: table.map_or(Vec::new(), |(live, seat)| live.opponents_of(*seat)),
            latest: latest.as_ref().map(|(live, _)| live.id.clone()),
            seat: latest.map(|(_, seat)| seat),
        }
    }

    /// `state`, unless the player has only just disconnected, which would make its tile flicker.
    fn debounced(&self, state: Attendance) -> Attendance {
        let last_seen = &mut *lock(&self.last_seen);
        match state {
            Attendance::Playing | Attendance::Connected => *last_seen = Some(Instant::now()),
            Attendance::Stuck => {}
            _ if last_seen.is_some_and(|seen| seen.elapsed() < RECONNECT_TIME) => {
                return Attendance::Connected;
            }
            _ => {}
        }
        state
    }
}

impl LobbyEntry {
    pub fn is_here(&self) -> bool {
        matches!(self.state, Attendance::Playing | Attendance::Connected)
    }
}
