//! `seats.json`: the port and the key of each student, and of each seat of an unfinished match.
//!
//! The file in a log folder is the course's, and every class that uses that folder shares it. A
//! tournament's folder has one too, so that it can be moved. Change either with [`Stored::update`],
//! since two referees may be using it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::stored::{Readers, Stored};
use crate::common::keys;
use crate::net::{IfTaken, RemotePort};
use crate::referee::session::MatchSeat;
use crate::settings::{FIRST_PORT, TableFlags};

/// The most matches whose seats are kept. The oldest make room.
const MAX_MATCHES: usize = 100;

/// How many ports in a row are tried before any free one will do. A firewall is opened for a range.
const MAX_TRIES: usize = 300;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct StoredSeats {
    /// A student who has left the class keeps a seat too, in case they come back.
    seats: Vec<StudentSeat>,
    /// The oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    matches: Vec<StoredMatch>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StudentSeat {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    port: Option<u16>,
    key: String,
    /// The `--port` that `port` was counted from. Only another one moves the student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_port: Option<u64>,
}

/// What an unfinished match needs, besides its log, to go on as it was.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredMatch {
    /// The id that pages first knew it by.
    pub id: String,
    pub seats: Vec<MatchSeat>,
    /// The name of its log in this folder, once it has begun.
    pub log: Option<String>,
    /// Tells its log from another that is given the same name.
    pub commitment: String,
    /// Until it has a log, the request with which a page started it.
    pub request: Option<Value>,
    /// The seconds after each move, which a page may have changed.
    pub pause: f64,
    /// Where its pages were served, as `--http` takes it.
    pub site: Option<String>,
    /// Whether it is one page's own.
    pub is_private: bool,
}

/// How students' ports are opened.
#[derive(Debug, Clone, Copy)]
pub struct PortOptions {
    pub bind: IpAddr,
    /// The value of `--port`.
    pub first_port: Option<u64>,
    pub has_keys: bool,
    pub if_taken: IfTaken,
}

impl PortOptions {
    pub fn new(flags: &TableFlags, if_taken: IfTaken) -> PortOptions {
        let bind = flags.bind.unwrap_or(Ipv4Addr::LOCALHOST.into());
        PortOptions { bind, first_port: flags.port, has_keys: flags.has_keys(), if_taken }
    }

    fn open(&self, port: u16, key: &str) -> anyhow::Result<RemotePort> {
        // A teacher may have typed the key into the file, and only one in lower case can match.
        let key = self.has_keys.then(|| key.to_lowercase());
        RemotePort::open(SocketAddr::new(self.bind, port), key)
    }
}

impl Stored for StoredSeats {
    const FILE: &str = "seats.json";
    const FORMAT: &str = "referee-seats";
    const READERS: Readers = Readers::Owner;
    const IF_DAMAGED: &str = "; put back a copy of it, or delete it, and everyone gets a new key";
}

impl StoredSeats {
    /// Fails unless seats can be kept in `folder`, which is made if need be.
    pub fn check_writable(folder: &Path) -> anyhow::Result<()> {
        StoredSeats::update(folder, |_| Ok(()))
    }

    /// The seat of the student called `name`, in any letter case.
    pub fn of_student(&self, name: &str) -> Option<&StudentSeat> {
        self.position(name).map(|at| &self.seats[at])
    }

    /// Puts `seat` in place of any that its student has.
    pub fn keep(&mut self, seat: &StudentSeat) {
        self.seat_mut(&seat.name).clone_from(seat);
    }

    /// Takes in a `seat` from another folder, unless its student or its port is known here already.
    /// Returns whether the student has the same key in both.
    pub fn adopt(&mut self, seat: &StudentSeat) -> bool {
        let is_port_kept = seat.port.is_some_and(|port| self.is_kept(port));
        if self.of_student(&seat.name).is_none() && !is_port_kept {
            self.keep(seat);
        }
        self.of_student(&seat.name).is_some_and(|own| own.key == seat.key)
    }

    /// Opens the port of each student, who is given by a name and a place in the class. It is the
    /// same port as last time, with the same key.
    pub fn open_ports(
        &mut self,
        students: &[(&str, u64)],
        options: PortOptions,
    ) -> anyhow::Result<Vec<RemotePort>> {
        // All who move give up their ports first, or they would be in each other's way.
        for (name, _) in students {
            let seat = self.seat_mut(name);
            if options.first_port.is_some_and(|first| first > 0 && Some(first) != seat.first_port) {
                seat.port = None;
            }
        }
        students.iter().map(|&(name, place)| self.open_port(name, place, options)).collect()
    }

    /// The same for tables that are known by their numbers, so that the port of each must follow
    /// from its place. Only their keys are kept.
    pub fn open_numbered_ports(
        &mut self,
        tables: &[(&str, u64)],
        options: PortOptions,
    ) -> anyhow::Result<Vec<RemotePort>> {
        let first = options.first_port.unwrap_or(FIRST_PORT.into());
        if first == 0 {
            return self.open_ports(tables, options);
        }
        let open = |&(name, place): &(&str, u64)| {
            options.open(RemotePort::nth_number(first, place)?, &self.seat_mut(name).key)
        };
        tables.iter().map(open).collect()
    }

    fn open_port(
        &mut self,
        name: &str,
        place: u64,
        options: PortOptions,
    ) -> anyhow::Result<RemotePort> {
        let StudentSeat { port: kept, key, .. } = self.seat_mut(name).clone();
        let first = options.first_port.unwrap_or(FIRST_PORT.into());
        let usual = RemotePort::nth_number(first, place)?;
        let unused = (usual..=u16::MAX).filter(|&port| !self.is_kept(port)).take(MAX_TRIES);
        let mut numbers = kept.into_iter().chain(unused.filter(|_| usual > 0));
        let open = |number| options.open(number, &key);
        let port = match options.if_taken {
            IfTaken::Fail => open(numbers.next().unwrap_or(0))?,
            IfTaken::UseAnother => {
                numbers.find_map(|n| open(n).ok()).map_or_else(|| open(0), Ok)?
            }
        };
        // A port that stands in for a taken one is not kept, so the student's slip works next time.
        if kept.is_none() {
            let seat = self.seat_mut(name);
            (seat.port, seat.first_port) = (Some(port.address().port()), Some(first));
        }
        Ok(port)
    }

    /// Whether `port` is kept for a student.
    pub fn is_of_student(&self, port: u16) -> bool {
        self.seats.iter().any(|seat| seat.port == Some(port))
    }

    /// The first of `count` ports in a row, from `first` on, of which none is kept for a student.
    /// It is 0, which stands for any free ports, if `first` is or if there are no such ports.
    pub fn first_port_for_match(&self, first: u16, count: usize) -> u16 {
        let has_room = |&start: &u16| {
            (start..=u16::MAX).take(count).filter(|&port| !self.is_of_student(port)).count()
                == count
        };
        (first..=u16::MAX).find(has_room).unwrap_or(0)
    }

    /// The unfinished matches, the newest first.
    pub fn into_matches(self) -> impl Iterator<Item = StoredMatch> {
        self.matches.into_iter().rev()
    }

    /// The values of `--port` to try for a match with `count` seats, from `first` on. There are
    /// none if `first` is 0.
    pub fn ports_for_match(&self, first: u16, count: usize) -> impl Iterator<Item = u16> {
        let from = move |port| self.first_port_for_match(port, count);
        let all =
            std::iter::successors(Some(from(first)), move |port| port.checked_add(1).map(from));
        all.take_while(|&port| port > 0).take(MAX_TRIES)
    }

    /// Keeps a match that may be resumed. No new student is given its ports.
    pub fn keep_match(&mut self, kept: StoredMatch) {
        self.matches.retain(|one| one.id != kept.id && (one.log.is_none() || one.log != kept.log));
        self.matches.push(kept);
        self.matches.drain(..self.matches.len().saturating_sub(MAX_MATCHES));
    }

    pub fn forget_match(&mut self, id: &str) {
        self.matches.retain(|one| one.id != id);
    }

    fn is_kept(&self, port: u16) -> bool {
        let mut of_matches = self.matches.iter().flat_map(|one| &one.seats);
        self.is_of_student(port) || of_matches.any(|seat| seat.port == port)
    }

    fn position(&self, name: &str) -> Option<usize> {
        let name = name.to_lowercase();
        self.seats.iter().position(|seat| seat.name.to_lowercase() == name)
    }

    /// The seat of `name`, which is made if there is none.
    fn seat_mut(&mut self, name: &str) -> &mut StudentSeat {
        let at = self.position(name).unwrap_or_else(|| {
            let (name, key) = (name.into(), keys::new_key());
            self.seats.push(StudentSeat { name, port: None, key, first_port: None });
            self.seats.len() - 1
        });
        &mut self.seats[at]
    }
}
