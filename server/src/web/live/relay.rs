//! A seat that is played from a browser.
//!
//! A relay joins the seat's port like any other player, and passes turns to the page and answers
//! back. It belongs to the match and not to the page, so a reload loses nothing.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use games::{Action, Seat};
use protocol::message::ToPlayer;
use protocol::{Hello, ToReferee};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::mpsc;

use super::seat::{OpenTurn, SeatInfo, Vacancy};
use super::state::MatchStatus;
use super::{LiveMatch, Origin};
use crate::common::keys;
use crate::settings::BadSetting;
use crate::web::access::from_here;
use crate::web::error::HttpError;

/// A request for a seat.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeatRequest {
    name: Option<String>,
    key: Option<String>,
}

/// What a browser gets with a seat.
#[derive(Serialize)]
pub struct Sitting {
    /// What its answers must come with.
    key: String,
    /// See [`SeatInfo::sitting`].
    sitting: u64,
    /// With this a page knows the match again when it is resumed.
    first_id: String,
}

/// A browser's answer to an [`OpenTurn`]: a move, or `"yield": true`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TurnAnswer {
    key: String,
    id: u64,
    #[serde(rename = "move")]
    mv: Option<Action>,
    #[serde(default, rename = "yield")]
    yields: bool,
}

impl LiveMatch {
    /// Each seat's key, or `None` for a seat that cannot be had. For the control link alone.
    pub fn keys(&self) -> Vec<Option<String>> {
        self.state().seats.iter().map(SeatInfo::key_to_give).collect()
    }

    /// The human or remote seat `number`. If a key is `given`, it must be that seat's.
    async fn find_seat(&self, number: u8, given: Option<&str>) -> Result<Seat, HttpError> {
        let seat = Seat::new(number).ok_or(HttpError::NoSuchSeat(number))?;
        let key = self.state().seats.get(seat.index()).and_then(SeatInfo::key_to_give);
        let key = key.ok_or(HttpError::NoSuchSeat(number))?;
        if given.is_some_and(|given| !keys::matches(&key, given)) {
            tokio::time::sleep(keys::WRONG_KEY_DELAY).await;
            return Err(HttpError::WrongKey(seat));
        }
        Ok(seat)
    }

    /// Gives a browser a seat.
    pub async fn take_seat(
        self: &Arc<Self>,
        number: u8,
        request: SeatRequest,
        is_owner: bool,
    ) -> Result<Sitting, HttpError> {
        protocol::text::checked_name(request.name.as_deref().unwrap_or_default())
            .map_err(BadSetting::new)?;
        let given = request.key.as_deref().filter(|key| !key.trim().is_empty());
        let seat = self.find_seat(number, given).await?;
        let mut state = self.state();
        if state.status == MatchStatus::Over {
            return Err(HttpError::MatchOver);
        }
        if self.origin == Origin::Class {
            return Err(HttpError::SeatOfClass);
        }
        let info = &mut state.seats[seat.index()];
        if !info.playable {
            return Err(HttpError::SeveralTables);
        }
        let is_entitled = given.is_some() || is_owner;
        if !is_entitled && info.needs_key {
            return Err(HttpError::NeedsKey(seat));
        }
        let can_take_over = is_entitled && (info.is_in_browser() || info.port_key.is_some());
        if (info.taken || info.is_in_browser()) && !can_take_over {
            return Err(HttpError::SeatTaken(seat));
        }
        if !info.is_in_browser() {
            let (answers, inbox) = mpsc::channel(1);
            info.relay = Some(answers);
            info.sitting += 1;
            let hello = Hello::new(request.name, info.port_key.clone());
            let (live, address, sitting) =
                (Arc::clone(self), from_here(info.address), info.sitting);
            tokio::spawn(async move {
                // However it ends, the table deals with it as with any player that has gone.
                let _ = live.relay(seat, address, hello, inbox).await;
                let info = &mut live.state().seats[seat.index()];
                if info.sitting == sitting && info.is_in_browser() {
                    info.end_sitting();
                }
            });
        }
        Ok(Sitting {
            key: info.key.clone(),
            sitting: info.sitting,
            first_id: self.first_id.clone(),
        })
    }

    /// Gives up the seat whose `key` this is. As for a program that closes its connection, that
    /// loses the game in progress. Otherwise leaving would be a way to stop one's clock.
    pub async fn leave_seat(&self, number: u8, key: &str) -> Result<(), HttpError> {
        let seat = self.find_seat(number, Some(key)).await?;
        let info = &mut self.state().seats[seat.index()];
        if info.is_in_browser() {
            info.explain_vacancy(Vacancy::Left);
        }
        info.end_sitting();
        Ok(())
    }

    /// Removes whoever has a seat, at no cost to its score.
    pub async fn free_seat(&self, number: u8) -> Result<(), HttpError> {
        let seat = self.find_seat(number, None).await?;
        if self.origin == Origin::Class {
            return Err(HttpError::SeatOfClass);
        }
        // The table must know why before it sees the relay go.
        self.control.free(seat);
        let info = &mut self.state().seats[seat.index()];
        info.explain_vacancy(Vacancy::Freed);
        info.end_sitting();
        Ok(())
    }

    /// Passes on an answer. A wrong or a repeated one is refused here, and costs no retry.
    pub async fn answer(&self, number: u8, answer: TurnAnswer) -> Result<(), HttpError> {
        let TurnAnswer { key, id, mv, yields } = answer;
        let seat = self.find_seat(number, Some(&key)).await?;
        let info = &mut self.state().seats[seat.index()];
        let Some((asked, relay)) = info.asked.as_ref().zip(info.relay.as_ref()) else {
            return Err(HttpError::OutOfTurn(seat));
        };
        let mv = mv.map(|mv| legal_move(&asked.legal, &mv));
        let message = match (mv, yields) {
            _ if asked.id != id => return Err(HttpError::WrongTurnId(id)),
            (Some(Some(mv)), false) => ToReferee::Move { id, mv },
            (None, true) => ToReferee::Yield { id },
            _ => return Err(HttpError::IllegalAnswer),
        };
        relay.try_send(message).map_err(|_| HttpError::SeatDisconnected)?;
        info.asked = None;
        Ok(())
    }

    /// Plays `seat` through its port, until the referee closes the connection or the sitting ends.
    async fn relay(
        &self,
        seat: Seat,
        address: SocketAddr,
        hello: Hello,
        mut answers: mpsc::Receiver<ToReferee<Action>>,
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
                answer = answers.recv() => match answer {
                    Some(answer) => outgoing = Some(answer),
                    None => return Ok(()),
                },
                line = lines.next_line() => {
                    let Some(line) = line? else { return Ok(()) };
                    let mut state = self.state();
                    if let Ok(ToPlayer::Turn(turn)) = ToPlayer::decode_as(line.as_bytes())
                        && state.is_at(turn.game, turn.ply)
                    {
                        // The turn's own `time_ms` is out of date if a link has held it up.
                        let info = &mut state.seats[seat.index()];
                        let countdown = info.countdown.clone();
                        info.asked = Some(OpenTurn { id: turn.id, legal: turn.legal, countdown });
                    }
                }
            }
        }
    }
}

/// The one of the `legal` moves that a page means by `sent`. JavaScript rounds a whole number above
/// 2⁵³, such as a bit of a bitboard.
fn legal_move(legal: &[Action], sent: &Action) -> Option<Action> {
    fn rounded(json: Value) -> Value {
        match json {
            Value::Number(number) => number.as_f64().into(),
            Value::Array(items) => items.into_iter().map(rounded).collect(),
            other => other,
        }
    }
    if legal.contains(sent) {
        return Some(sent.clone());
    }
    let sent = rounded(sent.to_json());
    let mut alike = legal.iter().filter(|action| rounded(action.to_json()) == sent);
    alike.next().filter(|_| alike.next().is_none()).cloned()
}
