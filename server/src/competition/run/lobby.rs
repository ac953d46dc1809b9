//! The remote players: each one's port and key, and whether it is there to play.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use tokio::time::Instant;

use crate::common::keys;
use crate::competition::plan::Plan;
use crate::competition::stats::sheet;
use crate::competition::store::stored::{self, Readers, Stored};
use crate::net::{IfTaken, RemotePort, SeatPort, addresses};
use crate::settings::{BadSetting, FIRST_PORT, TableFlags};

/// The list for the teacher to hand out.
pub const HANDOUT: &str = "seats.csv";

/// A player that joins again this soon after `bye` is the same program, and not a corrected one.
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
    /// The `hello`s at its port when it last went to a table, and by the time that it could have
    /// come back from that.
    hellos: u64,
    own_hellos: u64,
    is_announced: bool,
}

impl RemotePlayer {
    fn new(name: String, port: RemotePort) -> RemotePlayer {
        let (seen, played, hellos, own_hellos, is_announced) = Default::default();
        RemotePlayer { name, port, seen, played, hellos, own_hellos, is_announced }
    }

    /// Waits for it as if it had just been seen.
    pub fn expect(&mut self) {
        self.seen = Some(Instant::now());
    }

    /// Whether a match could start with it now.
    pub fn is_waiting(&self) -> bool {
        self.port.has_caller()
    }

    /// Its port, for a table to make its offer at.
    pub fn go_to_table(&mut self) -> Arc<SeatPort> {
        self.hellos = self.port.hellos();
        self.port.lend()
    }

    /// Notes that a table has let it go, and whether it had taken its seat.
    pub fn released(&mut self, took_seat: bool) {
        self.port.note_attendance(took_seat);
        if took_seat {
            self.played = Some(Instant::now());
            self.seen = self.played;
        }
    }

    pub fn last_seen(&self) -> Option<Instant> {
        self.seen
    }

    /// Whether its program has been started anew since it last played.
    pub fn is_restarted(&mut self) -> bool {
        if self.played.is_some_and(|played| played.elapsed() < REJOIN_TIME) {
            // The program that played accounts for one `hello`, if it joins again by itself.
            self.own_hellos = self.port.hellos().min(self.hellos + 1);
        }
        self.port.hellos() > self.own_hellos.max(self.hellos)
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
    pub fn open(
        folder: &Path,
        plan: &Plan,
        flags: &TableFlags,
        if_taken: IfTaken,
    ) -> anyhow::Result<Lobby> {
        let hosts = addresses::for_players(flags.bind.unwrap_or(Ipv4Addr::LOCALHOST.into()));
        let mut lobby = Lobby { remotes: Vec::new(), changed: Arc::default(), hosts };
        lobby.open_the_rest(folder, plan, flags, if_taken)?;
        Ok(lobby)
    }

    /// Opens the ports of the players that `plan` has at its end, and the lobby does not have yet.
    pub fn open_the_rest(
        &mut self,
        folder: &Path,
        plan: &Plan,
        flags: &TableFlags,
        if_taken: IfTaken,
    ) -> anyhow::Result<()> {
        let bind = flags.bind.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let mut stored_seats = StoredSeats::load(folder)?.unwrap_or_default();
        for (player, place) in plan.players.iter().zip(0..).skip(self.remotes.len()) {
            if !player.is_remote() {
                self.remotes.push(None);
                continue;
            }
            let (port, key) = stored_seats.port_and_key(&player.name, place, flags.port)?;
            let port = RemotePort::open(
                SocketAddr::new(bind, port),
                flags.has_keys().then(|| key.clone()),
                if_taken,
            )?;
            let name = player.name.clone();
            stored_seats.keep(StoredSeat { name: name.clone(), port: port.address().port(), key });
            port.notify_of_changes(Arc::clone(&self.changed));
            self.remotes.push(Some(RemotePlayer::new(name, port)));
        }
        if plan.has_remote() {
            stored::replace(
                &folder.join(StoredSeats::FILE),
                &stored_seats.to_text(),
                Readers::Owner,
            )?;
            stored::replace(&folder.join(HANDOUT), &self.handout(), Readers::Owner)?;
        }
        Ok(())
    }

    /// Each remote player, with its place in the roster.
    pub fn each(&self) -> impl Iterator<Item = (usize, &RemotePlayer)> {
        self.remotes.iter().enumerate().filter_map(|(at, remote)| Some((at, remote.as_ref()?)))
    }

    /// With no teacher to start the round, everyone is waited for as if just seen.
    pub fn expect_everyone(&mut self) {
        self.remotes.iter_mut().flatten().for_each(RemotePlayer::expect);
    }

    /// Notes who has said `hello` and is waiting now. Gives the names of the newcomers.
    pub fn note_arrivals(&mut self) -> Vec<String> {
        let mut newcomers = Vec::new();
        for remote in self.remotes.iter_mut().flatten() {
            let is_ready = remote.port.is_ready();
            if is_ready {
                remote.expect();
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
