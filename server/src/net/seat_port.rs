//! A seat's port. It greets callers concurrently, so a stray connection cannot delay the real
//! player.
//!
//! A caller gets its `welcome` from the current [`Offer`]. While there is none, it waits.

use std::collections::HashMap;
use std::fmt::Display;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use player_agent::Shortage;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};
use tokio::task::{AbortHandle, JoinSet};

use super::port_state::{Offer, PortState, Presence};
use super::{Connection, addresses, greeting};
use crate::common::lock;

/// How many unseated callers each port always has room for.
const CALLERS_PER_PORT: usize = 64;

/// Room for more, shared by all ports, so that a flood cannot use up the file descriptors.
static EXTRA_CALLERS: Semaphore = Semaphore::const_new(1024);

/// A listening port. Dropping it closes the port and every caller that has no seat.
pub struct SeatPort {
    address: SocketAddr,
    state: Arc<PortState>,
    task: AbortHandle,
}

impl SeatPort {
    /// Listens on `address`, on the current runtime.
    pub fn open(address: SocketAddr, key: Option<String>) -> anyhow::Result<SeatPort> {
        let listener = addresses::listen(address, "--port")?;
        let address = listener.local_addr()?;
        let state = Arc::new(PortState { key, ..PortState::default() });
        let task = tokio::spawn(accept_callers(listener, Arc::clone(&state))).abort_handle();
        Ok(SeatPort { address, state, task })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn key(&self) -> Option<&str> {
        self.state.key.as_deref()
    }

    /// The line that tells a player where to join. Scripts read it, so its form is fixed.
    pub fn listening_line(&self, seat: impl Display) -> String {
        let key = self.key().map(|key| format!(" key {key}")).unwrap_or_default();
        format!("seat {seat} listening on {}{key}", self.address)
    }

    /// Who is waiting, now and as it changes.
    pub fn presence(&self) -> watch::Receiver<Presence> {
        self.state.presence.subscribe()
    }

    /// How many players have said `hello` and waited for a match, ever.
    pub fn hellos(&self) -> u64 {
        *self.state.hellos.borrow()
    }

    /// Sends away every caller that has no seat, and tells it why.
    pub fn free(&self) {
        self.state.freed.notify_waiters();
    }

    /// What the system was short of, if it has kept a caller out since the latest offer. It is kept
    /// even after the shortage is over, since that caller may have been turned away.
    pub fn shortage(&self) -> Option<Arc<io::Error>> {
        lock(&self.state.shortage).clone()
    }

    /// Greets a launched program as if it had connected, on the current runtime.
    pub fn greet(&self, connection: Connection) {
        let port = Arc::clone(&self.state);
        tokio::spawn(
            async move { greeting::greet(connection, &port, &AtomicBool::default()).await },
        );
    }

    /// Sends callers to a match, or with `None` has them wait.
    pub fn offer(&self, offer: Option<Offer>) {
        *lock(&self.state.shortage) = None;
        let mut unheard = lock(&self.state.unheard_refusal);
        if let Some(offer) = &offer
            && let Some(refusal) = unheard.take()
        {
            (offer.admit)(refusal);
        }
        self.state.offer.send_replace(offer.map(Arc::new));
    }
}

impl Drop for SeatPort {
    fn drop(&mut self) {
        self.task.abort();
    }
}

struct Caller {
    ip: IpAddr,
    /// Whether it has said a valid `hello`.
    said_hello: Arc<AtomicBool>,
    task: AbortHandle,
}

async fn accept_callers(listener: TcpListener, state: Arc<PortState>) {
    let mut tasks = JoinSet::new();
    let mut callers: Vec<Caller> = Vec::new();
    loop {
        let accepted = listener.accept().await;
        while tasks.try_join_next().is_some() {}
        callers.retain(|caller| !caller.task.is_finished());
        let room = (callers.len() >= CALLERS_PER_PORT).then(|| EXTRA_CALLERS.try_acquire());
        if accepted.is_err() || matches!(room, Some(Err(_))) {
            evict_one(&mut callers);
        }
        let (stream, peer) = match accepted {
            Ok(caller) => caller,
            Err(error) => {
                if Shortage::of(&error).is_some() {
                    *lock(&state.shortage) = Some(Arc::new(error));
                }
                tokio::time::sleep(Duration::from_millis(10)).await;
                continue;
            }
        };
        tracing::debug!(%peer, "connected");
        let said_hello = Arc::<AtomicBool>::default();
        let (port, flag) = (Arc::clone(&state), Arc::clone(&said_hello));
        let task = tasks.spawn(async move {
            let _room = room;
            greeting::greet(Connection::new(stream), &port, &flag).await;
        });
        callers.push(Caller { ip: peer.ip(), said_hello, task });
        // Let it be greeted before a burst of callers behind it can push it out.
        tokio::task::yield_now().await;
    }
}

/// Closes the oldest caller that has not said `hello`, from the address with the most callers.
fn evict_one(callers: &mut Vec<Caller>) {
    let mut counts: HashMap<IpAddr, usize> = HashMap::new();
    for caller in callers.iter() {
        *counts.entry(caller.ip).or_default() += 1;
    }
    let silent = (0..callers.len()).filter(|&at| !callers[at].said_hello.load(Ordering::Relaxed));
    if let Some(oldest) = silent.rev().max_by_key(|&at| counts[&callers[at].ip]) {
        callers.remove(oldest).task.abort();
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;
    use std::sync::mpsc;

    use games::core::{GAMES, Rules, Setup};
    use games::{Seat, Seed};
    use protocol::message::Welcome;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;

    use super::*;
    use crate::net::{Arrival, Rejection};

    async fn say(port: &SeatPort, key: &str) -> TcpStream {
        let mut caller = TcpStream::connect(port.address()).await.unwrap();
        let hello = serde_json::json!({ "type": "hello", "protocol": 1, "key": key });
        caller.write_all(format!("{hello}\n").as_bytes()).await.unwrap();
        caller
    }

    async fn port_that_refused_a_key() -> SeatPort {
        let port = SeatPort::open((Ipv4Addr::LOCALHOST, 0).into(), Some("right".into())).unwrap();
        say(&port, "wrong").await.read_to_end(&mut Vec::new()).await.unwrap();
        port
    }

    /// What a match that makes an offer hears of at once.
    fn heard_by_next_match(port: &SeatPort) -> Vec<Arrival> {
        let setup = Setup::new(Rules::new(GAMES[0], &[]), 1, Seed::new("s"));
        let (sender, arrivals) = mpsc::channel();
        port.offer(Some(Offer {
            welcome: Welcome::of(&setup, Seat::FIRST, None),
            wire: None,
            link: None,
            admit: Box::new(move |arrival| drop(sender.send(arrival))),
            partial_line: None,
            keeps_refused: false,
        }));
        arrivals.try_iter().collect()
    }

    #[tokio::test]
    async fn a_refusal_before_any_match_is_told_to_the_next_and_only_to_that() {
        let port = port_that_refused_a_key().await;
        assert!(matches!(
            heard_by_next_match(&port)[..],
            [Arrival::Refused(Rejection::WrongKey, _)]
        ));
        assert!(heard_by_next_match(&port).is_empty());
    }

    #[tokio::test]
    async fn a_refusal_is_forgotten_once_the_player_gets_it_right() {
        let port = port_that_refused_a_key().await;
        let _player = say(&port, "right").await;
        port.presence().wait_for(|presence| presence.ready == 1).await.unwrap();
        assert!(heard_by_next_match(&port).is_empty());
    }
}
