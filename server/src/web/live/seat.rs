//! One seat of a match, as pages see it.

use std::net::SocketAddr;

use games::{Action, Seat};
use player_agent::Kind;
use protocol::ToReferee;
use serde::{Serialize, Serializer};
use tokio::sync::mpsc;

use super::Origin;
use super::countdown::Countdown;
use crate::common::keys;
use crate::net::{SeatPort, addresses};
use crate::referee::session::Session;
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
    /// `None` while it is taken, and until it first is.
    pub vacancy: Option<Vacancy>,
    pub awaited: Option<Wait>,
    /// The time for its turn, while that runs on the table's clock.
    #[serde(rename = "seconds_left")]
    pub countdown: Option<Countdown>,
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

/// Why a seat has lost its player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Vacancy {
    /// By whoever has control, at no cost to the player.
    Freed,
    /// From the Wire page.
    Cut,
    /// A browser gave it up.
    Left,
    Disconnected,
}

/// The table's wait for a seat's player.
#[derive(Clone, Serialize)]
pub struct Wait {
    /// When this runs out, the match stops.
    #[serde(rename = "seconds_left")]
    pub countdown: Option<Countdown>,
}

impl SeatInfo {
    pub fn new(
        session: &Session,
        seat: Seat,
        port: &SeatPort,
        access: &Access,
        origin: Origin,
    ) -> SeatInfo {
        let (settings, kept) = (session.settings(), &session.seats_to_keep()[seat.index()]);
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
            vacancy: None,
            awaited: None,
            countdown: None,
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
            key: kept.key.as_deref().or(port.key()).map_or_else(keys::new_key, String::from),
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

    /// Takes note of why its player goes. The table may have seen it go already, but not why.
    pub fn explain_vacancy(&mut self, why: Vacancy) {
        if self.taken || self.vacancy.is_some() {
            self.vacancy = Some(why);
        }
    }

    /// Every clock of this seat's that is running, or that a pause has stopped.
    pub fn countdowns(&mut self) -> impl Iterator<Item = &mut Countdown> {
        let asked = self.asked.as_mut().and_then(|turn| turn.countdown.as_mut());
        let awaited = self.awaited.as_mut().and_then(|wait| wait.countdown.as_mut());
        self.countdown.iter_mut().chain(asked).chain(awaited)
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
