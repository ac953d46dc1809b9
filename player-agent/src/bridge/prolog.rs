//! `prolog:`: a client of the classic Java/Prolog tic-tac-toe, with us in the Java window's place.
//!
//! The client connects to its own machine by name, reads `(X,Y).` for each move of its opponent
//! and answers `X,Y`: column, then row, from 1. It cannot be reset, so each game has a new one.

use std::io::{self, ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use games::Move;
use protocol::message::{ToPlayer, Turn};
use serde_json::{Value, json};

use super::parse::prolog_move;
use super::program::{SETTLE, Wiring};
use super::translator::{Heard, Translator};
use crate::link::Link;
use crate::{CommandLine, Kind};

const POLL: Duration = Duration::from_millis(2);

/// A bridge holds the port only until its client connects, so several can take turns with it.
const PORT_PATIENCE: Duration = Duration::from_secs(5);

/// A connected client.
struct PrologClient {
    socket: TcpStream,
    /// The game that it is playing, once it has been given a move.
    game: Option<u64>,
    /// The ply of its next turn.
    ply: usize,
    /// The id of its last turn, and its answer.
    answered: Option<(u64, Value)>,
}

/// Plays one match.
pub(crate) fn play(kind: &Kind, port: u16, command: &CommandLine, link: &Link) -> Result<()> {
    let mut bridge = Translator::connect(kind, link)?;
    let mut client = launch(&mut bridge, port, command)?;
    bridge.hello()?;
    loop {
        // A client may exit when it sees its game end, so its exit counts only on its turn.
        let is_unused = client.as_ref().is_some_and(|client| client.game.is_none());
        match bridge.next_message(Duration::MAX, is_unused)? {
            Some(ToPlayer::Turn(turn)) => {
                if client.as_ref().is_none_or(|old| old.game.is_some_and(|game| game != turn.game))
                {
                    // The old one goes first, or it would complain of its closed socket.
                    bridge.stop(Duration::ZERO)?;
                    client = launch(&mut bridge, port, command)?;
                }
                if let Some(client) = &mut client {
                    client.take(&turn, &mut bridge)?;
                }
            }
            Some(ToPlayer::Bye(_)) => {
                client.map(|client| client.socket.shutdown(std::net::Shutdown::Write));
                return bridge.stop(SETTLE);
            }
            _ => {}
        }
    }
}

impl PrologClient {
    fn take(&mut self, turn: &Turn, bridge: &mut Translator<'_>) -> Result<()> {
        if let Some((_, answer)) = self.answered.as_ref().filter(|(id, _)| *id == turn.id) {
            // A client cannot take a move back, so a wrong answer stands until the retries are gone.
            return bridge.answer(turn, answer);
        }
        let (Some(Move(row, col)), true) = (turn.last, turn.ply == self.ply) else {
            bail!(
                "a prolog: client only moves second, from an empty board: \
                 give the referee --first {} and no --openings",
                3 - turn.seat.number().min(2)
            );
        };
        (self.game, self.ply) = (Some(turn.game), self.ply + 2);
        let request = format!("({},{}).\n", u16::from(col) + 1, u16::from(row) + 1);
        // A failure shows up as the client's end.
        let _ = self.socket.write_all(request.as_bytes());
        let Heard::Line(line) = bridge.next_line(Duration::MAX)? else { return Ok(()) };
        let cell = prolog_move(&line).map(|(x, y)| json!([i64::from(y) - 1, i64::from(x) - 1]));
        bridge.answer(turn, &self.answered.insert((turn.id, cell.unwrap_or(json!(line)))).1)
    }
}

/// Starts a client and waits for it to connect; `None` if the game ends first.
fn launch(
    bridge: &mut Translator<'_>,
    port: u16,
    command: &CommandLine,
) -> Result<Option<PrologClient>> {
    let listeners = listen(port)?;
    let port = listeners[0].local_addr()?.port().to_string();
    bridge.start(command, &[("{port}", &port)], Wiring::NoInput)?;
    loop {
        for (socket, peer) in listeners.iter().filter_map(|listener| listener.accept().ok()) {
            // The host's name may be an address on the LAN, where others could connect too.
            if peer.ip().is_loopback() || peer.ip() == socket.local_addr()?.ip() {
                socket.set_nonblocking(false)?;
                socket.set_nodelay(true)?;
                bridge.read_from(socket.try_clone()?);
                return Ok(Some(PrologClient { socket, game: None, ply: 1, answered: None }));
            }
        }
        if let Heard::TooLate = bridge.next_line(POLL)? {
            return Ok(None);
        }
    }
}

/// Listens on loopback, and on each address that this machine's name stands for.
fn listen(port: u16) -> Result<Vec<TcpListener>> {
    let named = (host_name(), 0).to_socket_addrs().into_iter().flatten().map(|at| at.ip());
    let mut addresses: Vec<IpAddr> = named.filter(IpAddr::is_ipv4).collect();
    addresses.push(Ipv4Addr::LOCALHOST.into());
    addresses.sort();
    addresses.dedup();
    let started = Instant::now();
    loop {
        match listen_on_all(&addresses, port) {
            Ok(listeners) if !listeners.is_empty() => return Ok(listeners),
            Ok(_) => bail!("this machine has no IPv4 address for a prolog: client to connect to"),
            Err(error) => ensure!(
                error.kind() == ErrorKind::AddrInUse && started.elapsed() < PORT_PATIENCE,
                "cannot listen on port {port} for the client ({error}): free it, or change the \
                 port in the client and use \"prolog:port=N COMMAND\""
            ),
        }
        std::thread::sleep(10 * POLL);
    }
}

fn listen_on_all(addresses: &[IpAddr], mut port: u16) -> io::Result<Vec<TcpListener>> {
    let mut listeners = Vec::new();
    for &address in addresses {
        match TcpListener::bind((address, port)) {
            Err(error) if error.kind() == ErrorKind::AddrNotAvailable => {}
            listener => {
                let listener = listener?;
                listener.set_nonblocking(true)?;
                port = listener.local_addr()?.port();
                listeners.push(listener);
            }
        }
    }
    Ok(listeners)
}

#[cfg(unix)]
fn host_name() -> String {
    nix::unistd::gethostname().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(not(unix))]
fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}
