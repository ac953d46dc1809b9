//! One seat of a match, as pages see it.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use games::{Action, Seat};
use player_agent::Kind;
use protocol::ToReferee;
use serde::{Serialize, Serializer};
use tokio::sync::mpsc;

use super::Origin;
use crate::common::keys;
use crate::net::{SeatPort, addresses};
use crate::settings::Settings;
use crate::web::access::Access;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum SeatKind {
    Human,
    Remote,
    /// A player that the referee runs itself.
    Program,
}

/// One seat. What is serialised is shown to everybody.
#[derive(Clone, Serialize)]
pub struct SeatInfo {
    pub seat: Seat,
    pub name: String,
    kind: SeatKind,
    pub taken: bool,
    /// Where a player connects; an unspecified address is every interface.
    pub address: SocketAddr,
    /// The same, as another machine would write it.
    public_address: Option<SocketAddr>,
    /// The port at the player's end.
    pub player_port: Option<u16>,
    move_time: Option<f64>,
    pub needs_key: bool,
    /// The turn that a browser has yet to answer.
    pub asked: Option<OpenTurn>,
    #[serde(rename = "in_browser", serialize_with = "is_some")]
    pub relay: Option<mpsc::Sender<ToReferee<Action>>>,
    /// How many times a browser has taken it. So one that was sent away knows that it was.
    pub sitting: u64,
    /// What a browser's answers must come with. It begins as the port's key, if there is one.
    #[serde(skip)]
    pub key: String,
    #[serde(rename = "port_has_key", serialize_with = "is_some")]
    pub port_key: Option<String>,
    /// Whether a browser can play it. With several tables, the board lags behind the turns; and a
    /// class's port outlives the match.
    pub playable: bool,
}

pub fn is_some<T, S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(value.is_some())
}

/// A turn that waits for its answer.
#[derive(Clone, Serialize)]
pub struct OpenTurn {
    pub id: u64,
    pub legal: Vec<Action>,
    #[serde(rename = "seconds_left")]
    pub countdown: Option<Countdown>,
}

/// A copy of the mover's clock. It is sent in whole seconds, so the state changes once a second.
#[derive(Clone)]
pub struct Countdown {
    left: Duration,
    /// When `left` was right; `None` while the match is paused.
    running_since: Option<Instant>,
}

impl Countdown {
    pub fn new(left: Duration, held: bool) -> Countdown {
        Countdown { left, running_since: (!held).then(Instant::now) }
    }

    pub fn hold(&mut self, held: bool) {
        *self = Countdown::new(self.left_now(), held);
    }

    /// In whole tenths of a second, so that a state changes only ten times a second.
    pub fn rough_ms(&self) -> u64 {
        self.left_now().as_millis() as u64 / 100 * 100
    }

    fn left_now(&self) -> Duration {
        self.left.saturating_sub(self.running_since.map_or(Duration::ZERO, |since| since.elapsed()))
    }
}

impl Serialize for Countdown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.left_now().as_secs_f64().ceil() as u64)
    }
}

impl SeatInfo {
    pub fn new(
        settings: &Settings,
        seat: Seat,
        port: &SeatPort,
        access: &Access,
        origin: Origin,
    ) -> SeatInfo {
        let (player, address) = (&settings.players[seat.index()], port.address());
        let public_ip = addresses::reachable(address.ip()).into_iter().next();
        SeatInfo {
            seat,
            name: player.name.clone().unwrap_or_else(|| player.kind.label()),
            kind: match player.kind {
                Kind::Human => SeatKind::Human,
                Kind::Remote => SeatKind::Remote,
                _ => SeatKind::Program,
            },
            taken: false,
            address,
            public_address: public_ip.map(|ip| SocketAddr::new(ip, address.port())),
            player_port: None,
            move_time: settings.move_time_of(seat).map(|limit| limit.as_secs_f64()),
            // A public site must not give away seats that are closed to the network.
            needs_key: settings.seat_keys
                || (access.is_public() && settings.bind.is_loopback())
                || origin == Origin::Class,
            asked: None,
            relay: None,
            key: port.key().map_or_else(keys::new_key, String::from),
            sitting: 0,
            port_key: port.key().map(String::from),
            playable: matches!(player.kind, Kind::Human | Kind::Remote)
                && settings.concurrency == 1
                && origin != Origin::Class,
        }
    }

    pub fn is_in_browser(&self) -> bool {
        self.relay.is_some()
    }

    /// Ends a browser's sitting. A key that it learnt only by sitting down is then of no use.
    pub fn end_sitting(&mut self) {
        (self.relay, self.asked) = (None, None);
        if !self.needs_key {
            self.key = keys::new_key();
        }
    }

    /// The key of a person's seat or an open one. A launched program's key is never given out.
    pub fn key_to_give(&self) -> Option<String> {
        (self.kind != SeatKind::Program).then(|| self.key.clone())
    }
}
