//! The remote players: each one's port and key, and whether it is there to play.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use tokio::time::Instant;

use crate::common::keys;
use crate::net::{RemotePort, addresses};
use crate::settings::{BadSetting, FIRST_PORT, TableFlags};
use crate::tournament::plan::Plan;
use crate::tournament::stats::sheet;
use crate::tournament::store::stored::{self, Readers, Stored};

/// The list for the teacher to hand out.
pub const HANDOUT: &str = "seats.csv";

/// How long a player takes to join again after `bye` before it is shown as absent.
const REJOIN_TIME: Duration = Duration::from_secs(2);

/// `seats.json`: what a remote player keeps when the command is run again.
#[derive(Debug, Default, Serialize, Deserialize)]
struct StoredSeats {
    seats: Vec<StoredSeat>,
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredSeat {
    name: String,
    port: u16,
    key: String,
}

impl Stored for StoredSeats {
    const FILE: &str = "seats.json";
    const FORMAT: &str = "referee-seats";
}

impl StoredSeats {
    /// Those of the player at `place` in the roster. `first_port` is the value of `--port`.
    fn port_and_key(
        &self,
        name: &str,
        place: u64,
        first_port: Option<u64>,
    ) -> Result<(u16, String), BadSetting> {
        let stored = self.seats.iter().find(|seat| seat.name == name);
        let port = match (first_port, stored) {
            (None | Some(0), Some(seat)) => seat.port,
            (Some(first), _) => RemotePort::nth_number(first, place)?,
            // A latecomer's place in the roster may have been another player's.
            (None, None) => {
                let usual = RemotePort::nth_number(FIRST_PORT.into(), place)?;
                let is_unused = |port: &u16| self.seats.iter().all(|seat| seat.port != *port);
                (usual..=u16::MAX).find(is_unused).unwrap_or(0)
            }
        };
        Ok((port, stored.map_or_else(keys::new_key, |seat| seat.key.clone())))
    }

    /// A player who has left the roster keeps its seat too, in case it comes back.
    fn keep(&mut self, seat: StoredSeat) {
        self.seats.retain(|old| old.name != seat.name);
        self.seats.push(seat);
    }
}

/// One remote player.
pub struct RemotePlayer {
    pub name: String,
    pub port: RemotePort,
    /// When it was last at its port or at a table.
    seen: Option<Instant>,
    /// When a table last let it go.
    played: Option<Instant>,
    is_announced: bool,
}

impl RemotePlayer {
    /// Whether a match could start with it now.
    pub fn is_waiting(&self) -> bool {
        self.port.has_caller()
    }

    /// Notes that a table has let it go, and whether it had taken its seat.
    pub fn released(&mut self, took_seat: bool) {
        self.port.note_attendance(took_seat);
        if took_seat {
            self.played = Some(Instant::now());
            self.seen = self.played;
        }
    }

    /// Whether it is in the moment between a `bye` and joining again.
    pub fn has_just_played(&self) -> bool {
        self.played.is_some_and(|played| played.elapsed() < REJOIN_TIME)
    }

    /// Whether it was here within `patience`, and so may be on its way back.
    pub fn is_expected(&self, patience: Option<Duration>) -> bool {
        self.seen.is_some_and(|seen| patience.is_none_or(|limit| seen.elapsed() < limit))
    }
}

/// The remote players of a tournament.
pub struct Lobby {
    /// One for each place in the roster; `None` for a player that is launched.
    pub remotes: Vec<Option<RemotePlayer>>,
    /// Told whenever someone comes to a port or leaves it.
    pub changed: Arc<Notify>,
    /// The addresses at which students reach this machine.
    pub hosts: Vec<IpAddr>,
}

impl Lobby {
    /// The lobby of a tournament with nothing left to play.
    pub fn closed(plan: &Plan) -> Lobby {
        let remotes = plan.players.iter().map(|_| None).collect();
        Lobby { remotes, changed: Arc::default(), hosts: vec![Ipv4Addr::LOCALHOST.into()] }
    }

    /// Opens a port for each remote player, the same one as last time.
    pub fn open(folder: &Path, plan: &Plan, flags: &TableFlags) -> anyhow::Result<Lobby> {
        let bind = flags.bind.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let mut hosts = addresses::reachable(bind);
        if hosts.is_empty() {
            hosts.push(if bind.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { bind });
        }
        let mut lobby = Lobby { remotes: Vec::new(), changed: Arc::default(), hosts };
        let mut stored_seats = StoredSeats::load(folder)?.unwrap_or_default();
        for (player, place) in plan.players.iter().zip(0..) {
            if !player.is_remote() {
                lobby.remotes.push(None);
                continue;
            }
            let (port, key) = stored_seats.port_and_key(&player.name, place, flags.port)?;
            let port = RemotePort::open(
                SocketAddr::new(bind, port),
                flags.has_keys().then(|| key.clone()),
            )?;
            let name = player.name.clone();
            stored_seats.keep(StoredSeat { name: name.clone(), port: port.address().port(), key });
            port.notify_of_changes(Arc::clone(&lobby.changed));
            let remote = RemotePlayer { name, port, seen: None, played: None, is_announced: false };
            lobby.remotes.push(Some(remote));
        }
        if plan.has_remote() {
            stored::replace(
                &folder.join(StoredSeats::FILE),
                &stored_seats.to_text(),
                Readers::Owner,
            )?;
            stored::replace(&folder.join(HANDOUT), &lobby.handout(), Readers::Owner)?;
        }
        Ok(lobby)
    }

    /// Each remote player, with its place in the roster.
    pub fn each(&self) -> impl Iterator<Item = (usize, &RemotePlayer)> {
        self.remotes.iter().enumerate().filter_map(|(at, remote)| Some((at, remote.as_ref()?)))
    }

    /// With no teacher to start the round, everyone is waited for as if just seen.
    pub fn expect_everyone(&mut self) {
        for remote in self.remotes.iter_mut().flatten() {
            remote.seen = Some(Instant::now());
        }
    }

    /// Notes who has said `hello` and is waiting now. Gives the names of the newcomers.
    pub fn note_arrivals(&mut self) -> Vec<String> {
        let mut newcomers = Vec::new();
        for remote in self.remotes.iter_mut().flatten() {
            let is_ready = remote.port.is_ready();
            if is_ready {
                remote.seen = Some(Instant::now());
            }
            if (is_ready || remote.played.is_some()) && !remote.is_announced {
                remote.is_announced = true;
                newcomers.push(remote.name.clone());
            }
        }
        newcomers
    }

    fn handout(&self) -> String {
        let row = |(_, RemotePlayer { name, port, .. }): (usize, &RemotePlayer)| {
            let (host, number) = (self.hosts[0].to_string(), port.address().port().to_string());
            vec![sheet::as_text(name), host, number, port.key().unwrap_or_default().into()]
        };
        sheet::table("name,host,port,key", self.each().map(row))
    }
}
