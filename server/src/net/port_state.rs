//! What a match, a seat's port and the tasks that greet its callers share.

use std::io;
use std::sync::{Arc, Mutex};

use protocol::message::Welcome;
use tokio::sync::{Notify, watch};

use super::connection::DetachedConnection;
use super::{LinkState, Rejection, WireReporter};
use crate::common::lock;

/// A match's invitation to one of its seats.
pub struct Offer {
    pub welcome: Welcome,
    pub wire: Option<WireReporter>,
    /// The seat's link, if it is degraded or may come to be.
    pub link: Option<watch::Receiver<LinkState>>,
    /// Called with each caller whose handshake is over.
    pub admit: Box<dyn Fn(Arrival) + Send + Sync>,
    /// Receives a first line that has no newline yet. A table has no use for one, but `check` does.
    pub partial_line: Option<watch::Sender<PartialLine>>,
    /// Whether a refused caller stays connected while the port is open. `check` shows what a
    /// player prints next, and closing on it would add complaints that are not about its mistake.
    pub keeps_refused: bool,
}

/// A caller whose greeting is over, and how that went.
pub enum Arrival {
    /// It said a valid `hello`, with this name.
    Player(Box<DetachedConnection>, Option<String>),
    /// It was refused, after sending this first line.
    Refused(Rejection, Vec<u8>),
}

/// What a caller has sent of its first line.
#[derive(Default)]
pub struct PartialLine {
    pub bytes: Vec<u8>,
    /// Whether the connection has ended, so that the rest will never come.
    pub is_final: bool,
}

/// Who is at a port and has no seat yet.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Presence {
    /// Open connections. A player may wait for `welcome` before it speaks, and so may a stranger.
    pub callers: usize,
    /// Those of them that have said a valid `hello`, and wait for a match.
    pub ready: usize,
}

/// What a port shares with the tasks that greet its callers.
#[derive(Default)]
pub(super) struct PortState {
    pub key: Option<String>,
    pub offer: watch::Sender<Option<Arc<Offer>>>,
    pub presence: watch::Sender<Presence>,
    /// Counts valid `hello`s, so that a waiting caller sees when a later one takes its place.
    pub hellos: watch::Sender<u64>,
    /// See [`super::SeatPort::shortage`].
    pub shortage: Mutex<Option<Arc<io::Error>>>,
    /// Tells every caller that has no seat to go away.
    pub freed: Notify,
    /// The latest refusal that no match was there to hear of, unless a valid `hello` came after it.
    /// It may be why the next match's seat stays empty.
    pub unheard_refusal: Mutex<Option<Arrival>>,
}

impl PortState {
    /// Tells of a refused caller that had no `welcome`: to the match that has come since, or else
    /// to the next.
    pub fn report_early_refusal(&self, refusal: Arrival) {
        // Locked first, so that no offer comes between looking for one and keeping the refusal.
        let mut unheard = lock(&self.unheard_refusal);
        match self.offer.borrow().as_ref() {
            Some(offer) => (offer.admit)(refusal),
            None => *unheard = Some(refusal),
        }
    }
}

/// Adds one to a count in a port's [`Presence`] for as long as it lives.
pub(super) struct PresenceGuard<'a> {
    port: &'a PortState,
    count: fn(&mut Presence) -> &mut usize,
}

impl<'a> PresenceGuard<'a> {
    pub fn new(port: &'a PortState, count: fn(&mut Presence) -> &mut usize) -> PresenceGuard<'a> {
        port.presence.send_modify(|presence| *count(presence) += 1);
        PresenceGuard { port, count }
    }
}

impl Drop for PresenceGuard<'_> {
    fn drop(&mut self) {
        self.port.presence.send_modify(|presence| *(self.count)(presence) -= 1);
    }
}
