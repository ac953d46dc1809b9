//! The remote players: each one's port and key, and whether it is there to play.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use tokio::time::Instant;

use crate::common::keys;
use crate::net::{SeatPort, addresses};
use crate::settings::{BadSetting, FIRST_PORT, TableFlags};
use crate::tournament::plan::Plan;
use crate::tournament::stats::sheet;
use crate::tournament::store::stored::{self, Readers, Stored};

/// The list for the teacher to hand out.
pub const HANDOUT: &str = "seats.csv";

/// How often in a row a silent caller is offered a match before only a `hello` counts.
const MAX_NO_SHOWS: u32 = 3;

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

/// One remote player.
pub struct RemotePlayer {
    pub name: String,
    pub port: Arc<SeatPort>,
    /// When it was last at its port or at a table.
    seen: Option<Instant>,
    /// When a table last let it go.
    played: Option<Instant>,
    no_shows: u32,
    is_announced: bool,
}

impl RemotePlayer {
    /// Whether a match could start with it now.
    ///
    /// A player may wait for `welcome` before it speaks, so a silent caller gets its chance.
    pub fn is_waiting(&self) -> bool {
        let presence = self.port.presence().borrow().clone();
        presence.ready > 0 || (presence.callers > 0 && self.no_shows < MAX_NO_SHOWS)
    }

    /// Notes that a table has let it go, and whether it had taken its seat.
    pub fn released(&mut self, sat: bool) {
        self.no_shows = if sat { 0 } else { self.no_shows + 1 };
        if sat {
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

/// For each place in the roster, its remote if the player is remote.
pub struct Lobby {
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
        let (old, mut new) =
            (StoredSeats::load(folder)?.unwrap_or_default(), StoredSeats::default());
        for (player, place) in plan.players.iter().zip(0..) {
            if !player.is_remote() {
                lobby.remotes.push(None);
                continue;
            }
            let stored_seat = old.seats.iter().find(|stored_seat| stored_seat.name == player.name);
            let port = match (flags.port, stored_seat) {
                (None | Some(0), Some(stored_seat)) => stored_seat.port,
                (Some(0), None) => 0,
                (first, _) => nth_port(first.unwrap_or(FIRST_PORT.into()), place)?,
            };
            let key = stored_seat.map_or_else(keys::new_key, |stored_seat| stored_seat.key.clone());
            let port =
                SeatPort::open(SocketAddr::new(bind, port), flags.has_keys().then(|| key.clone()))?;
            let name = player.name.clone();
            new.seats.push(StoredSeat { name: name.clone(), port: port.address().port(), key });
            let (mut presence, changed) = (port.presence(), Arc::clone(&lobby.changed));
            tokio::spawn(async move {
                while presence.changed().await.is_ok() {
                    changed.notify_one();
                }
            });
            let (port, seen, played) = (Arc::new(port), None, None);
            lobby.remotes.push(Some(RemotePlayer {
                name,
                port,
                seen,
                played,
                no_shows: 0,
                is_announced: false,
            }));
        }
        if plan.has_remote() {
            stored::replace(&folder.join(StoredSeats::FILE), &new.to_text(), Readers::Owner)?;
            stored::replace(&folder.join(HANDOUT), &lobby.handout(), Readers::Owner)?;
        }
        Ok(lobby)
    }

    /// Each remote, with its place in the roster.
    pub fn each(&self) -> impl Iterator<Item = (usize, &RemotePlayer)> {
        self.remotes.iter().enumerate().filter_map(|(at, remote)| Some((at, remote.as_ref()?)))
    }

    /// With no teacher to start the round, everyone is waited for as if just seen.
    pub fn expect_everyone(&mut self) {
        self.remotes.iter_mut().flatten().for_each(|remote| remote.seen = Some(Instant::now()));
    }

    /// Notes who has said `hello` and is waiting now. Gives a line for each newcomer.
    pub fn take_register(&mut self) -> Vec<String> {
        let mut news = Vec::new();
        for remote in self.remotes.iter_mut().flatten() {
            let is_ready = remote.port.presence().borrow().ready > 0;
            if is_ready {
                remote.seen = Some(Instant::now());
            }
            if (is_ready || remote.played.is_some()) && !remote.is_announced {
                remote.is_announced = true;
                news.push(format!("{} is connected", remote.name));
            }
        }
        news
    }

    fn handout(&self) -> String {
        let row = |(_, RemotePlayer { name, port, .. }): (usize, &RemotePlayer)| {
            let (host, number) = (self.hosts[0].to_string(), port.address().port().to_string());
            vec![sheet::as_text(name), host, number, port.key().unwrap_or_default().into()]
        };
        sheet::table("name,host,port,key", self.each().map(row))
    }
}

/// The port that is `place` after `first`.
pub fn nth_port(first: u64, place: u64) -> Result<u16, BadSetting> {
    u16::try_from(first + place).map_err(|_| {
        BadSetting(format!("--port {first} leaves too few ports below 65536: use a lower one"))
    })
}
