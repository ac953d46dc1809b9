//! From a new connection to a player: `welcome` out, and a valid `hello` in, in either order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use protocol::text::{clean_name, excerpt};
use protocol::{ErrorCode, Hello, ToPlayer, ToReferee};
use tokio::sync::Semaphore;

use super::connection::DetachedConnection;
use super::seat_port::PortState;
use super::{Connection, Offer, Presence};
use crate::common::keys;

/// The wait before a wrong key is refused. It holds up only the connection that guessed.
const WRONG_KEY_DELAY: Duration = Duration::from_millis(500);

/// The bytes of a first line that any caller may send. A `hello` is far shorter.
const SHORT_LINE: usize = 2048;

/// Only so many callers, over all ports, are read past that at once, which bounds their memory.
static LONG_LINES: Semaphore = Semaphore::const_new(64);

/// A caller at a table's port, and how its greeting went.
pub enum Arrival {
    /// It said a valid `hello`, with this name.
    Player(Box<DetachedConnection>, Option<String>),
    /// It was refused, for this reason.
    Refused(String),
}

type Refusal = (ErrorCode, String);

/// Counts a caller in a port's [`Presence`] for as long as it lives.
struct Counted<'a>(&'a PortState, fn(&mut Presence) -> &mut usize);

impl<'a> Counted<'a> {
    fn new(state: &'a PortState, field: fn(&mut Presence) -> &mut usize) -> Counted<'a> {
        state.presence.send_modify(|presence| *field(presence) += 1);
        Counted(state, field)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.presence.send_modify(|presence| *self.1(presence) -= 1);
    }
}

/// Greets one caller, and hands it to the table or refuses it.
pub(super) async fn greet(
    mut connection: Connection,
    state: Arc<PortState>,
    known: Arc<AtomicBool>,
) {
    let mut offer = None;
    match meet(&mut connection, &state, &known, &mut offer).await {
        Ok(Some(hello)) => {
            if let (Some(offer), Ok(detached)) = (offer, connection.detach()) {
                let name = hello.name.as_deref().and_then(clean_name);
                (offer.admit)(Arrival::Player(Box::new(detached), name));
            }
        }
        Ok(None) => {}
        Err((code, message)) => {
            tracing::info!("refused a connection: {message}");
            if code == ErrorCode::BadKey {
                tokio::time::sleep(WRONG_KEY_DELAY).await;
            }
            if let Some(offer) = offer {
                (offer.admit)(Arrival::Refused(message.clone()));
            }
            connection.refuse(code, message).await;
        }
    }
}

/// Gives the `hello` once `welcomed` holds the offer whose `welcome` was sent. Gives `None` if
/// the caller leaves, or if that match ends first.
async fn meet(
    connection: &mut Connection,
    state: &PortState,
    known: &AtomicBool,
    welcomed: &mut Option<Arc<Offer>>,
) -> Result<Option<Hello>, Refusal> {
    let _caller = Counted::new(state, |presence| &mut presence.callers);
    let mut offers = state.offer.subscribe();
    let mut welcome = |connection: &mut Connection, offer: Option<Arc<Offer>>| {
        if let Some(offer) = &offer {
            connection.tap.clone_from(&offer.tap);
            connection.queue(&ToPlayer::Welcome(offer.welcome.clone()));
            connection.flush();
        }
        *welcomed = offer;
        welcomed.is_some()
    };
    let mut is_welcomed = welcome(connection, offers.borrow_and_update().clone());
    let mut long_line = None;
    let (hello, line) = loop {
        match connection.next_line() {
            Ok(Some(line)) => break (check(line, state.key.as_deref())?, line.to_vec()),
            Ok(None) => {}
            Err(too_long) => return Err((ErrorCode::LineTooLong, too_long.to_string())),
        }
        if long_line.is_none() && connection.unfinished().len() > SHORT_LINE {
            long_line = Some(LONG_LINES.acquire().await);
        }
        tokio::select! {
            read = connection.read() => if read.is_err() { return Ok(None) },
            _ = offers.changed() => {
                if is_welcomed {
                    return Ok(None);
                }
                is_welcomed = welcome(connection, offers.borrow_and_update().clone());
            }
        }
    };
    drop(long_line);
    if is_welcomed {
        return Ok(Some(hello));
    }
    known.store(true, Ordering::Relaxed);
    let offer = wait_for_offer(connection, state).await?;
    if !welcome(connection, offer) {
        return Ok(None);
    }
    connection.tap.iter().for_each(|tap| tap.show(false, &line));
    Ok(Some(hello))
}

/// Keeps a player until a table wants it. A port keeps one: with a key the latest, else the first.
async fn wait_for_offer(
    connection: &mut Connection,
    state: &PortState,
) -> Result<Option<Arc<Offer>>, Refusal> {
    if state.key.is_none() && state.presence.borrow().ready > 0 {
        return Err((ErrorCode::SeatTaken, "another player is waiting for this seat".into()));
    }
    let _ready = Counted::new(state, |presence| &mut presence.ready);
    state.hellos.send_modify(|count| *count += 1);
    let (mut hellos, mut offers) = (state.hellos.subscribe(), state.offer.subscribe());
    let mut is_open = true;
    loop {
        let has_room = is_open && connection.unfinished().len() < protocol::MAX_LINE;
        tokio::select! {
            offer = offers.wait_for(Option::is_some) => {
                return Ok(offer.ok().and_then(|offer| offer.clone()));
            }
            _ = hellos.changed() => {
                let message = "a newer connection with this seat's key took its place";
                return Err((ErrorCode::SeatTaken, message.into()));
            }
            read = connection.read(), if has_room => {
                is_open = read.is_ok();
                // `nc < answers` says all that it has to say, and closes its half.
                if !is_open && !connection.has_unread() {
                    return Ok(None);
                }
            }
        }
    }
}

/// Judges a caller's first line.
pub fn check(line: &[u8], key: Option<&str>) -> Result<Hello, Refusal> {
    const EXAMPLE: &str = r#"the first line must be {"type":"hello","protocol":1}"#;
    let hello = match ToReferee::decode(line) {
        Ok(ToReferee::Hello(hello)) => hello,
        Ok(_) => return Err((ErrorCode::BadMessage, EXAMPLE.into())),
        Err(bad) if bad.code == ErrorCode::BadProtocol => return Err((bad.code, bad.message)),
        Err(_) if line.ends_with(b" HTTP/1.1") || line.ends_with(b" HTTP/1.0") => {
            let message = "this port is for players, not for browsers or HTTP; \
                           `referee gui` or --http gives a page to open";
            return Err((ErrorCode::BadMessage, message.into()));
        }
        Err(bad) => {
            let sent = excerpt(keys::blank(line, key).as_bytes());
            return Err((ErrorCode::BadMessage, format!("{bad}; {EXAMPLE}, not: {sent}")));
        }
    };
    let problem = match (key, &hello.key) {
        (Some(_), None) => r#"this seat has a key: send it as "key" in hello, or with --key"#,
        (Some(key), Some(given)) if !keys::matches(key, given) => {
            "that is not this seat's key: the referee printed it beside the port"
        }
        _ => return Ok(hello),
    };
    Err((ErrorCode::BadKey, problem.into()))
}
