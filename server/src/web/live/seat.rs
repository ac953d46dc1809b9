//! A seat that is played from a browser.
//!
//! A relay joins the seat's port like any other player, and passes turns to the page and answers
//! back. It belongs to the match and not to the page, so a reload loses nothing.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use games::{Move, Seat};
use player_agent::Kind;
use protocol::{Hello, ToPlayer, ToReferee};
use serde::{Deserialize, Serialize, Serializer};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::mpsc;

use super::Live;
use super::stage::Status;
use crate::common::keys;
use crate::net::{SeatPort, addresses};
use crate::settings::Settings;
use crate::web::guard::from_here;
use crate::web::{Gate, Refusal};

/// The wait before a wrong key is refused, as at the seat's own port.
const WRONG_KEY_DELAY: Duration = Duration::from_millis(500);

/// One seat. What is serialised is shown to everybody.
#[derive(Clone, Serialize)]
pub struct Chair {
    seat: Seat,
    pub name: String,
    /// `human`, `remote` or `program`.
    kind: &'static str,
    pub taken: bool,
    /// Where a player connects; an unspecified address is every interface.
    address: SocketAddr,
    /// The same, as another machine would write it.
    public_address: Option<SocketAddr>,
    /// The port at the player's end.
    pub player_port: Option<u16>,
    move_time: Option<f64>,
    needs_key: bool,
    /// The turn that a browser has yet to answer.
    pub asked: Option<Question>,
    #[serde(rename = "in_browser", serialize_with = "is_some")]
    relay: Option<mpsc::Sender<ToReferee>>,
    /// What a browser's answers must come with: the port's key, if it has one.
    #[serde(skip)]
    key: String,
    port_has_key: bool,
    /// Whether a browser can play it. With several tables, the board lags behind the turns.
    playable: bool,
}

fn is_some<T, S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(value.is_some())
}

#[derive(Clone, Serialize)]
pub struct Question {
    id: u64,
    legal: Vec<Move>,
}

/// A request for a seat.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    name: Option<String>,
    key: Option<String>,
}

/// A browser's answer to a [`Question`]: a move, or `"yield": true`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    key: String,
    id: u64,
    #[serde(rename = "move")]
    mv: Option<Move>,
    #[serde(default, rename = "yield")]
    yields: bool,
}

impl Chair {
    pub fn new(settings: &Settings, seat: Seat, port: &SeatPort, gate: &Gate) -> Chair {
        let (player, address) = (&settings.players[seat.index()], port.address());
        let public_ip = addresses::reachable(address.ip()).into_iter().next();
        Chair {
            seat,
            name: player.name.clone().unwrap_or_else(|| player.kind.label()),
            kind: match player.kind {
                Kind::Human => "human",
                Kind::Remote => "remote",
                _ => "program",
            },
            taken: false,
            address,
            public_address: public_ip.map(|ip| SocketAddr::new(ip, address.port())),
            player_port: None,
            move_time: settings.clock(seat).map(|limit| limit.as_secs_f64()),
            // A public site must not give away seats that are closed to the network.
            needs_key: settings.seat_keys || (gate.is_public() && settings.bind.is_loopback()),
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

    /// Only a person's seat or an open one can be had; a launched program's key is never given.
    fn can_be_had(&self) -> bool {
        self.kind != "program"
    }
}

fn conflict<T>(problem: impl Into<String>) -> Result<T, Refusal> {
    Err((StatusCode::CONFLICT, problem.into()))
}

impl Live {
    /// Each seat's key, or `None` for a seat that cannot be had. For the control link alone.
    pub fn keys(&self) -> Vec<Option<String>> {
        let key = |chair: &Chair| chair.can_be_had().then(|| chair.key.clone());
        self.stage().seats.iter().map(key).collect()
    }

    /// Whether `given` is the key of seat `number`. A wrong key is an error.
    async fn check_key(&self, number: u8, given: Option<&str>) -> Result<(Seat, bool), Refusal> {
        let seat = Seat::new(number).and_then(|s| Some((s, self.keys().get(s.index())?.clone()?)));
        let Some((seat, key)) = seat else {
            let problem = format!("seat {number} is not a human or remote seat of this match");
            return Err((StatusCode::NOT_FOUND, problem));
        };
        if given.is_some_and(|given| !keys::matches(&key, given)) {
            tokio::time::sleep(WRONG_KEY_DELAY).await;
            let problem = format!("that is not the key of seat {seat}; ask whoever runs the match");
            return Err((StatusCode::FORBIDDEN, problem));
        }
        Ok((seat, given.is_some()))
    }

    /// Gives a browser a seat, and the key that its answers must come with.
    pub async fn claim(
        self: &Arc<Self>,
        number: u8,
        claim: Claim,
        is_owner: bool,
    ) -> Result<String, Refusal> {
        let given = claim.key.as_deref().filter(|key| !key.trim().is_empty());
        let (seat, has_key) = self.check_key(number, given).await?;
        let mut stage = self.stage();
        if stage.status == Status::Over {
            return conflict("the match is over");
        }
        let chair = &mut stage.seats[seat.index()];
        if !chair.playable {
            return conflict("a browser plays at one table: run the match with --concurrency 1");
        }
        let is_entitled = has_key || is_owner;
        if !is_entitled && chair.needs_key {
            let problem = format!("seat {seat} needs its key; ask whoever runs the match");
            return Err((StatusCode::FORBIDDEN, problem));
        }
        let can_take_over = is_entitled && (chair.is_in_browser() || chair.port_has_key);
        if (chair.taken || chair.is_in_browser()) && !can_take_over {
            return conflict(format!("seat {seat} is taken; choose another, or watch"));
        }
        if !chair.is_in_browser() {
            let (answers, inbox) = mpsc::channel(1);
            chair.relay = Some(answers);
            let hello = Hello::new(claim.name, chair.port_has_key.then(|| chair.key.clone()));
            let (live, address) = (Arc::clone(self), from_here(chair.address));
            tokio::spawn(async move {
                // However it ends, the table deals with it as with any player that has gone.
                let _ = live.relay(seat, address, hello, inbox).await;
                let chair = &mut live.stage().seats[seat.index()];
                (chair.relay, chair.asked) = (None, None);
            });
        }
        Ok(chair.key.clone())
    }

    /// Passes on an answer. A wrong or a repeated one is refused here, and costs no retry.
    pub async fn answer(&self, number: u8, answer: Answer) -> Result<(), Refusal> {
        let Answer { key, id, mv, yields } = answer;
        let (seat, _) = self.check_key(number, Some(&key)).await?;
        let chair = &mut self.stage().seats[seat.index()];
        let Some((asked, relay)) = chair.asked.as_ref().zip(chair.relay.as_ref()) else {
            return conflict(format!("it is not the turn of seat {seat}"));
        };
        let message = match (mv, yields) {
            _ if asked.id != id => return conflict(format!("turn {id} is not the one to answer")),
            (Some(mv), false) if asked.legal.contains(&mv) => ToReferee::Move { id, mv },
            (None, true) => ToReferee::Yield { id },
            _ => {
                let problem = r#"send one of the legal moves as "move", or "yield": true"#;
                return Err((StatusCode::BAD_REQUEST, problem.into()));
            }
        };
        relay.try_send(message).or_else(|_| conflict("the seat's connection has closed"))?;
        chair.asked = None;
        Ok(())
    }

    async fn relay(
        &self,
        seat: Seat,
        address: SocketAddr,
        hello: Hello,
        mut answers: mpsc::Receiver<ToReferee>,
    ) -> io::Result<()> {
        let mut stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let (reader, mut writer) = stream.split();
        let mut lines = BufReader::new(reader).lines();
        let mut outgoing = Some(ToReferee::Hello(hello));
        loop {
            if let Some(message) = outgoing.take() {
                let mut line = Vec::new();
                protocol::encode(&message, &mut line);
                writer.write_all(&line).await?;
            }
            tokio::select! {
                Some(answer) = answers.recv() => outgoing = Some(answer),
                line = lines.next_line() => {
                    let Some(line) = line? else { return Ok(()) };
                    let mut stage = self.stage();
                    if let Ok(ToPlayer::Turn(turn)) = ToPlayer::decode(line.as_bytes())
                        && stage.is_at(turn.game, turn.ply)
                    {
                        let question = Question { id: turn.id, legal: turn.legal };
                        stage.seats[seat.index()].asked = Some(question);
                    }
                }
            }
        }
    }
}
