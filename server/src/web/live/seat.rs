//! One seat of a match, as pages see it.

use std::net::SocketAddr;

use games::{Move, Seat};
use player_agent::Kind;
use protocol::ToReferee;
use serde::{Serialize, Serializer};
use tokio::sync::mpsc;

use crate::common::keys;
use crate::net::{SeatPort, addresses};
use crate::settings::Settings;
use crate::web::Access;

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
    seat: Seat,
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
    pub relay: Option<mpsc::Sender<ToReferee>>,
    /// What a browser's answers must come with: the port's key, if it has one.
    #[serde(skip)]
    pub key: String,
    pub port_has_key: bool,
    /// Whether a browser can play it. With several tables, the board lags behind the turns.
    pub playable: bool,
}

fn is_some<T, S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(value.is_some())
}

/// A turn that waits for its answer.
#[derive(Clone, Serialize)]
pub struct OpenTurn {
    pub id: u64,
    pub legal: Vec<Move>,
}

impl SeatInfo {
    pub fn new(settings: &Settings, seat: Seat, port: &SeatPort, access: &Access) -> SeatInfo {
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
            move_time: settings.clock(seat).map(|limit| limit.as_secs_f64()),
            // A public site must not give away seats that are closed to the network.
            needs_key: settings.seat_keys || (access.is_public() && settings.bind.is_loopback()),
            asked: None,
            relay: None,
            key: port.key().map_or_else(keys::new_key, String::from),
            port_has_key: port.key().is_some(),
            playable: matches!(player.kind, Kind::Human | Kind::Remote)
                && settings.concurrency == 1,
        }
    }

    pub fn is_in_browser(&self) -> bool {
        self.relay.is_some()
    }

    /// The key of a person's seat or an open one. A launched program's key is never given out.
    pub fn key_to_give(&self) -> Option<String> {
        (self.kind != SeatKind::Program).then(|| self.key.clone())
    }
}
