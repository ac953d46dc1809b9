//! The handshake with a new connection: we send `welcome` and it sends `hello`, in either order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use protocol::Hello;
use protocol::message::ToPlayer;
use protocol::text::clean_name;
use tokio::sync::Semaphore;

use super::port_state::{Arrival, Offer, PartialLine, PortState, PresenceGuard};
use super::{Connection, Rejection, hello};
use crate::common::keys::WRONG_KEY_DELAY;
use crate::common::lock;

/// The bytes of a first line that any caller may send. A `hello` is far shorter.
const SHORT_LINE: usize = 2048;

/// Limits how many callers, over all ports, may send a longer line at once. That bounds memory.
static LONG_LINES: Semaphore = Semaphore::const_new(64);

/// One caller on its way to a seat.
struct Greeting<'a> {
    connection: Connection,
    port: &'a PortState,
    /// The offer whose `welcome` it was sent.
    offer: Option<Arc<Offer>>,
    first_line: Vec<u8>,
}

/// Greets one caller, and hands it to the match or refuses it.
pub(super) async fn greet(connection: Connection, port: &PortState, said_hello: &AtomicBool) {
    let mut greeting = Greeting { connection, port, offer: None, first_line: Vec::new() };
    let outcome = tokio::select! {
        outcome = greeting.exchange_greetings(said_hello) => outcome,
        () = port.freed.notified() => Err(Rejection::Freed),
    };
    let Greeting { mut connection, offer, first_line, .. } = greeting;
    match outcome {
        Ok(Some(hello)) => {
            connection.wants = hello.wants;
            if let (Some(offer), Ok(detached)) = (offer, connection.detach()) {
                let name = hello.name.as_deref().and_then(clean_name);
                (offer.admit)(Arrival::Player(Box::new(detached), name));
            }
        }
        Ok(None) => {}
        Err(rejection) => {
            tracing::info!("refused a connection: {rejection}");
            if matches!(rejection, Rejection::NoKey | Rejection::WrongKey) {
                tokio::time::sleep(WRONG_KEY_DELAY).await;
            }
            let refusal = Arrival::Refused(rejection.clone(), first_line);
            if let Some(offer) = offer {
                (offer.admit)(refusal);
                if offer.keeps_refused {
                    connection.queue(&rejection.message());
                    connection.flush();
                    return std::future::pending().await;
                }
            } else if rejection.is_for_a_bad_hello() {
                port.report_early_refusal(refusal);
            }
            connection.refuse(rejection).await;
        }
    }
}

impl Greeting<'_> {
    /// Returns the `hello`, once a `welcome` has been sent too. Gives `None` if the caller leaves,
    /// or if the match that welcomed it ends first.
    async fn exchange_greetings(
        &mut self,
        said_hello: &AtomicBool,
    ) -> Result<Option<Hello>, Rejection> {
        let _caller = PresenceGuard::new(self.port, |presence| &mut presence.callers);
        let Some(hello) = self.read_hello().await? else { return Ok(None) };
        if self.offer.is_none() {
            said_hello.store(true, Ordering::Relaxed);
            let Some(offer) = self.wait_for_offer().await? else { return Ok(None) };
            self.welcome(Some(offer));
            self.connection.show_earlier_line(&self.first_line);
        }
        if hello.loading {
            return self.read_second_hello().await;
        }
        Ok(Some(hello))
    }

    /// Waits for a player that needed its `welcome` to get ready. It has no seat yet, and so no clock.
    async fn read_second_hello(&mut self) -> Result<Option<Hello>, Rejection> {
        let mut offers = self.port.offer.subscribe();
        let is_withdrawn = |offer: &Option<Arc<Offer>>| {
            !offer.as_ref().zip(self.offer.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
        };
        loop {
            if let Some(line) = self.connection.next_line()? {
                return hello::parse(line, None).map(Some);
            }
            if self.connection.unfinished().len() > SHORT_LINE {
                return Err(Rejection::NotHello);
            }
            tokio::select! {
                read = self.connection.read() => if read.is_err() { return Ok(None) },
                _ = offers.wait_for(is_withdrawn) => return Ok(None),
            }
        }
    }

    fn welcome(&mut self, offer: Option<Arc<Offer>>) {
        if let Some(offer) = &offer {
            if let Some(wire) = &offer.wire {
                self.connection.show_to(wire.clone());
            }
            if let Some(link) = &offer.link {
                self.connection.put_behind(link.clone());
            }
            self.connection.queue(&ToPlayer::Welcome(offer.welcome.clone()));
            self.connection.flush();
        }
        self.offer = offer;
    }

    /// Reads and validates the first line. A player may wait for `welcome` before it speaks, so
    /// that is sent as soon as there is an offer.
    async fn read_hello(&mut self) -> Result<Option<Hello>, Rejection> {
        let mut offers = self.port.offer.subscribe();
        self.welcome(offers.borrow_and_update().clone());
        let (mut long_line, mut has_spoken) = (None, false);
        let key = self.port.key.as_deref().filter(|_| !self.connection.is_to_program());
        loop {
            match self.connection.next_line() {
                Ok(Some(line)) => {
                    self.first_line = line.to_vec();
                    return hello::parse(line, key).map(Some);
                }
                Ok(None) if has_spoken => self.report_partial_line(false),
                Ok(None) => {}
                Err(too_long) => {
                    self.first_line = self.connection.unfinished().to_vec();
                    return Err(too_long.into());
                }
            }
            if long_line.is_none() && self.connection.unfinished().len() > SHORT_LINE {
                long_line = Some(LONG_LINES.acquire().await);
            }
            tokio::select! {
                read = self.connection.read() => match read {
                    Ok(()) => has_spoken = true,
                    Err(_) => break,
                },
                _ = offers.changed() => match self.offer {
                    Some(_) => return Ok(None),
                    None => self.welcome(offers.borrow_and_update().clone()),
                },
            }
        }
        if has_spoken {
            self.report_partial_line(true);
        }
        Ok(None)
    }

    fn report_partial_line(&self, is_final: bool) {
        if let Some(watch) = self.offer.as_ref().and_then(|offer| offer.partial_line.as_ref()) {
            let bytes = self.connection.unfinished().to_vec();
            watch.send_replace(PartialLine { bytes, is_final });
        }
    }

    /// Keeps a player until a match wants it. A port keeps one player: with a key the latest,
    /// and otherwise the first.
    async fn wait_for_offer(&mut self) -> Result<Option<Arc<Offer>>, Rejection> {
        let (connection, port) = (&mut self.connection, self.port);
        if port.key.is_none() && port.presence.borrow().ready > 0 {
            return Err(Rejection::AnotherIsWaiting);
        }
        let _ready = PresenceGuard::new(port, |presence| &mut presence.ready);
        port.hellos.send_modify(|count| *count += 1);
        *lock(&port.unheard_refusal) = None;
        let (mut hellos, mut offers) = (port.hellos.subscribe(), port.offer.subscribe());
        let mut is_open = true;
        loop {
            let has_room = is_open && connection.unfinished().len() < protocol::MAX_LINE;
            tokio::select! {
                offer = offers.wait_for(Option::is_some) => {
                    return Ok(offer.ok().and_then(|offer| offer.clone()));
                }
                _ = hellos.changed() => return Err(Rejection::Replaced),
                read = connection.read(), if has_room => {
                    is_open = read.is_ok();
                    // `nc < answers` sends all its lines and then half-closes, so it keeps its
                    // place. Blank lines do not count: a player may send them to test its
                    // connection.
                    let is_blank = connection.unfinished().trim_ascii().is_empty();
                    if !is_open && (is_blank || !connection.has_unread()) {
                        return Ok(None);
                    }
                }
            }
        }
    }
}
