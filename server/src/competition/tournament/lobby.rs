//! The remote players: each one's port and key, and whether it is there to play.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use tokio::time::Instant;

use crate::common::keys;
use crate::common::output_files::HANDOUT;
use crate::common::words::list;
use crate::competition::plan::Plan;
use crate::competition::progress::Progress;
use crate::competition::stats::sheet;
use crate::competition::store::stored::{self, Readers, Stored};
use crate::net::{IfTaken, RemotePort, SeatPort, addresses};
use crate::settings::{BadSetting, FIRST_PORT, TableFlags};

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
    const READERS: Readers = Readers::Owner;
}

impl StoredSeats {
    /// The port and the key of the player at `place` in the roster. `first_port` is the value of
    /// `--port`.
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
    pub seen: Option<Instant>,
    /// When its last match ended.
    played: Option<Instant>,
    /// How many `hello`s its port had had when it last went to a table.
    hellos: u64,
    /// The same count with the `hello` of that program joining again, if it did.
    own_hellos: u64,
    is_announced: bool,
}

impl RemotePlayer {
    fn new(name: String, port: RemotePort) -> RemotePlayer {
        let (seen, played, hellos, own_hellos, is_announced) = Default::default();
        RemotePlayer { name, port, seen, played, hellos, own_hellos, is_announced }
    }

    /// Restarts the time for which it is waited for.
    pub fn mark_seen(&mut self) {
        self.seen = Some(Instant::now());
    }

    /// Says where it connects. `place` is its index in the roster.
    pub fn listening_line(&self, place: usize) -> String {
        format!("{} ({})", self.port.listening_line(place + 1), self.name)
    }

    /// Lends its port to the match that it is about to play.
    pub fn go_to_table(&mut self) -> Arc<SeatPort> {
        self.hellos = self.port.hellos();
        self.port.lend()
    }

    /// Notes that its match has ended, and whether it had taken its seat.
    pub fn leave_table(&mut self, took_seat: bool) {
        self.port.note_attendance(took_seat);
        if took_seat {
            self.played = Some(Instant::now());
            self.seen = self.played;
        }
    }

    /// Whether its program has been restarted since it last played.
    pub fn is_restarted(&mut self) -> bool {
        if self.played.is_some_and(|played| played.elapsed() < REJOIN_TIME) {
            // The program that played accounts for one `hello`, if it joins again by itself.
            self.own_hellos = self.port.hellos().min(self.hellos + 1);
        }
        self.port.hellos() > self.own_hellos.max(self.hellos)
    }

    /// Whether it was here within `limit`, and so may be on its way back. `None` is no limit.
    pub fn was_seen_within(&self, limit: Option<Duration>) -> bool {
        self.seen.is_some_and(|seen| limit.is_none_or(|limit| seen.elapsed() < limit))
    }
}

/// The remote players of a tournament.
pub struct Lobby {
    /// One for each place in the roster; `None` for a player that is launched.
    pub remotes: Vec<Option<RemotePlayer>>,
    /// Notified whenever somebody connects to a port or disconnects.
    pub changed: Arc<Notify>,
    /// The addresses at which students reach this machine.
    hosts: Vec<IpAddr>,
}

impl Lobby {
    /// A lobby with nobody in it, whose players will connect to the address in `flags`.
    pub fn new(flags: &TableFlags) -> Lobby {
        let hosts = addresses::for_players(flags.bind.unwrap_or(Ipv4Addr::LOCALHOST.into()));
        Lobby { remotes: Vec::new(), changed: Arc::default(), hosts }
    }

    /// Opens a port for each remote player of `plan` that has none yet, the same one as last time.
    pub fn open_new_ports(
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
            stored_seats.save(folder)?;
            stored::replace(&folder.join(HANDOUT), &self.handout(), Readers::Owner)?;
        }
        Ok(())
    }

    /// Each remote player, with its place in the roster.
    pub fn each(&self) -> impl Iterator<Item = (usize, &RemotePlayer)> {
        self.remotes.iter().enumerate().filter_map(|(at, remote)| Some((at, remote.as_ref()?)))
    }

    /// Says where each remote player connects.
    pub fn announce(&self, folder: &Path, progress: &dyn Progress) {
        self.each().for_each(|(place, remote)| progress.note(remote.listening_line(place)));
        if self.each().next().is_some() {
            let (hosts, handout) = (list(&self.hosts), folder.join(HANDOUT));
            progress.note(format!("this machine is {hosts}; see {}", handout.display()));
        }
    }

    /// With no teacher to start the round, everyone is waited for as if just seen.
    pub fn mark_everyone_seen(&mut self) {
        self.remotes.iter_mut().flatten().for_each(RemotePlayer::mark_seen);
    }

    /// Notes who has said `hello` and is waiting now. Returns the names of those who are new.
    pub fn new_arrivals(&mut self) -> Vec<String> {
        let mut newcomers = Vec::new();
        for remote in self.remotes.iter_mut().flatten() {
            let is_ready = remote.port.is_ready();
            if is_ready {
                remote.mark_seen();
            }
            if (is_ready || remote.played.is_some()) && !remote.is_announced {
                remote.is_announced = true;
                newcomers.push(remote.name.clone());
            }
        }
        newcomers
    }

    /// The list for the teacher to hand out.
    fn handout(&self) -> String {
        let row = |(_, RemotePlayer { name, port, .. }): (usize, &RemotePlayer)| {
            let (host, number) = (self.hosts[0].to_string(), port.address().port().to_string());
            vec![sheet::as_text(name), host, number, port.key().unwrap_or_default().into()]
        };
        sheet::table("name,host,port,key", self.each().map(row))
    }
}
