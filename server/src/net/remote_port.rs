//! A remote player's port that outlives matches, as in a tournament or at a practice table.
//!
//! Between matches the player waits at the port. Its owner sees that, starts a match, and lends
//! the port to it.

use std::net::SocketAddr;
use std::ops::Deref;
use std::sync::Arc;

use tokio::sync::Notify;

use super::seat_port::SeatPort;
use crate::settings::BadSetting;

/// How often in a row a silent caller is offered a match before only a `hello` counts.
const MAX_NO_SHOWS: u32 = 3;

/// What to do about a port that is in use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IfTaken {
    Fail,
    /// Listen on another port. This is for a web page, which shows the port but cannot choose it.
    UseAnother,
}

pub struct RemotePort {
    port: Arc<SeatPort>,
    /// The number of consecutive matches in which nobody took the seat.
    no_shows: u32,
}

impl RemotePort {
    /// Listens on `address`, on the current runtime.
    pub fn open(address: SocketAddr, key: Option<String>) -> anyhow::Result<RemotePort> {
        Ok(RemotePort { port: Arc::new(SeatPort::open(address, key)?), no_shows: 0 })
    }

    /// The port number that is `n` after `first`. With 0 as `first`, every port is a free one.
    pub fn nth_number(first: u64, n: u64) -> Result<u16, BadSetting> {
        if first == 0 {
            return Ok(0);
        }
        u16::try_from(first + n).map_err(|_| {
            BadSetting(format!("--port {first} leaves too few ports below 65536: use a lower one"))
        })
    }

    /// Whether a player has said `hello`, and waits for a match.
    pub fn is_ready(&self) -> bool {
        self.port.presence().borrow().ready > 0
    }

    /// Whether anything is connected and has no seat, even if it has said nothing.
    pub fn is_called(&self) -> bool {
        self.port.presence().borrow().callers > 0
    }

    /// Whether a match could start now. A player may wait for `welcome` before it speaks, so a
    /// silent caller is offered one too.
    pub fn has_caller(&self) -> bool {
        self.is_ready() || (self.is_called() && self.no_shows < MAX_NO_SHOWS)
    }

    /// Has `changed` notified whenever somebody comes or leaves.
    pub fn notify_of_changes(&self, changed: Arc<Notify>) {
        let mut presence = self.port.presence();
        tokio::spawn(async move {
            while presence.changed().await.is_ok() {
                changed.notify_one();
            }
        });
    }

    /// The port, for one match to make its offer at.
    pub fn lend(&self) -> Arc<SeatPort> {
        Arc::clone(&self.port)
    }

    /// Notes whether anybody took the seat in the match that has just ended.
    pub fn note_attendance(&mut self, took_seat: bool) {
        self.no_shows = if took_seat { 0 } else { self.no_shows + 1 };
    }
}

impl Deref for RemotePort {
    type Target = SeatPort;

    fn deref(&self) -> &SeatPort {
        &self.port
    }
}
