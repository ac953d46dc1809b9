//! The remote players: each one's port and key, and whether it is there to play.

use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::Instant;

use crate::common::output_files::HANDOUT;
use crate::common::words::list;
use crate::competition::plan::Plan;
use crate::competition::progress::Progress;
use crate::competition::stats::sheet;
use crate::competition::store::seats::{PortOptions, StoredSeats};
use crate::competition::store::stored::{self, Readers, Stored};
use crate::net::{IfTaken, RemotePort, SeatPort, addresses};
use crate::settings::TableFlags;

/// A player that joins again this soon after `bye` is the same program, and not a corrected one.
const REJOIN_TIME: Duration = Duration::from_secs(2);

/// Names, each with its place in the roster.
type Students<'a> = Vec<(&'a str, u64)>;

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
    /// The log folder whose seats the tournament shares with other classes, if it does.
    course: Option<PathBuf>,
}

impl Lobby {
    /// A lobby with nobody in it, whose players will connect to the address in `flags`.
    pub fn new(flags: &TableFlags, course: Option<PathBuf>) -> Lobby {
        let hosts = addresses::for_players(flags.bind.unwrap_or(Ipv4Addr::LOCALHOST.into()));
        Lobby { remotes: Vec::new(), changed: Arc::default(), hosts, course }
    }

    /// Opens a port for each remote player of `plan` that has none yet, the same one as last time.
    pub fn open_new_ports(
        &mut self,
        folder: &Path,
        plan: &Plan,
        options: PortOptions,
    ) -> anyhow::Result<()> {
        let new = plan.players.iter().zip(0..).skip(self.remotes.len());
        let remote = new.filter(|(player, _)| player.is_remote());
        let students: Vec<_> = remote.map(|(player, place)| (&*player.name, place)).collect();
        self.remotes.resize_with(plan.players.len(), || None);
        if students.is_empty() {
            return Ok(());
        }
        let (of_course, own) = self.split_by_course(folder, students)?;
        let ports = StoredSeats::update(folder, |seats| seats.open_ports(&own, options))?;
        self.seat(&own, ports);
        if let Some(course) = &self.course {
            // The tournament's own ports may be those that the course keeps for others.
            let if_taken = if own.is_empty() { options.if_taken } else { IfTaken::UseAnother };
            let (ports, kept) = StoredSeats::update(course, |seats| {
                let ports = seats.open_ports(&of_course, PortOptions { if_taken, ..options })?;
                let kept = of_course.iter().filter_map(|(name, _)| seats.of_student(name).cloned());
                Ok((ports, kept.collect::<Vec<_>>()))
            })?;
            StoredSeats::update(folder, |seats| {
                kept.iter().for_each(|seat| seats.keep(seat));
                Ok(())
            })?;
            self.seat(&of_course, ports);
        }
        self.write_handout(folder)
    }

    /// Splits `students` into those whose seats are the course's, and those who were given another
    /// key for the tournament in `folder`. They keep it, since their slips have it.
    fn split_by_course<'a>(
        &self,
        folder: &Path,
        students: Students<'a>,
    ) -> anyhow::Result<(Students<'a>, Students<'a>)> {
        let Some(course) = &self.course else { return Ok((Vec::new(), students)) };
        let own = StoredSeats::load(folder)?.unwrap_or_default();
        StoredSeats::update(course, |seats| {
            let is_of_course =
                |&(name, _): &(&str, u64)| own.of_student(name).is_none_or(|own| seats.adopt(own));
            Ok(students.into_iter().partition(is_of_course))
        })
    }

    fn seat(&mut self, students: &Students, ports: Vec<RemotePort>) {
        for (&(name, place), port) in students.iter().zip(ports) {
            port.notify_of_changes(Arc::clone(&self.changed));
            self.remotes[place as usize] = Some(RemotePlayer::new(name.into(), port));
        }
    }

    /// Each remote player, with its place in the roster.
    pub fn each(&self) -> impl Iterator<Item = (usize, &RemotePlayer)> {
        self.remotes.iter().enumerate().filter_map(|(at, remote)| Some((at, remote.as_ref()?)))
    }

    /// The place in the roster of the remote player called `name`.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.each().find(|(_, remote)| remote.name == name).map(|(place, _)| place)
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

    /// Writes the list for the teacher to hand out.
    pub fn write_handout(&self, folder: &Path) -> anyhow::Result<()> {
        let row = |(_, RemotePlayer { name, port, .. }): (usize, &RemotePlayer)| {
            let (host, number) = (self.hosts[0].to_string(), port.address().port().to_string());
            vec![sheet::as_text(name), host, number, port.key().unwrap_or_default().into()]
        };
        let handout = sheet::table("name,host,port,key", self.each().map(row));
        stored::replace(&folder.join(HANDOUT), &handout, Readers::Owner)
    }
}
