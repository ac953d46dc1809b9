//! Reaching a seat, and the ways in which a connection to it ends.

use std::cell::Cell;
use std::fmt;
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use games::Seed;
use protocol::message::{Bye, ToPlayer};
use protocol::text::printable;
use protocol::{
    Client, ClientError, ErrorCode, Hello, Mistake, Move, ToReferee, Wants, connect_to_any,
};
use serde::de::DeserializeOwned;

use crate::resources::{Shortage, spawn_thread};
use crate::sandbox::Sandbox;

const CONNECT_TIME: Duration = Duration::from_secs(3);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// A host and a port, as typed. The name is looked up on each try.
#[derive(Debug, Clone)]
pub(crate) struct Address {
    pub host: String,
    pub port: u16,
}

impl FromStr for Address {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Address> {
        let (host, port) = text.trim().rsplit_once(':').unwrap_or(("", text.trim()));
        let port = port.parse().ok().filter(|&port| port > 0 && !host.contains('/'));
        let host = if host.is_empty() { "127.0.0.1" } else { host.trim_matches(['[', ']']) };
        port.map(|port| Address { host: host.into(), port })
            .context("give the host and the port that the referee prints, such as 127.0.0.1:7401")
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Address { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

/// The seat was lost in a way that joining again may fix.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Lost(pub String);

/// Another player has the seat.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Taken(String);

impl Lost {
    pub fn closed() -> Lost {
        Lost("the referee closed the connection before the match was over".into())
    }
}

impl From<io::Error> for Lost {
    fn from(error: io::Error) -> Lost {
        Lost(format!("the connection to the referee failed: {error}"))
    }
}

/// Everything that is needed to join one seat.
#[derive(Debug)]
pub(crate) struct Link {
    pub address: Address,
    pub name: Option<String>,
    pub key: Option<String>,
    pub seed: Seed,
    /// How long to keep trying to connect; `None` is for ever.
    pub connect_timeout: Option<Duration>,
    /// The referee started us, so nobody is reading our progress.
    pub launched: bool,
    pub prints_score: bool,
    /// How long a program may take to end after `bye`, if we were started by hand.
    pub bye_time: Duration,
    pub sandbox: Option<Sandbox>,
    /// How many programs we have started.
    pub launches: Cell<u64>,
}

impl Link {
    /// Connects, waiting for a referee that has not started yet.
    pub fn connect(&self) -> Result<TcpStream> {
        let (address, started) = (&self.address, Instant::now());
        let mut announced = false;
        loop {
            let targets = (address.host.as_str(), address.port).to_socket_addrs();
            let error = match targets {
                Ok(targets) => match connect_to_any(targets, CONNECT_TIME) {
                    Ok(stream) => return Ok(stream),
                    Err(error)
                        if self.connect_timeout.is_some() && Shortage::of(&error).is_some() =>
                    {
                        return Err(error).context("cannot connect to the referee");
                    }
                    Err(error) => error,
                },
                Err(error) if self.connect_timeout.is_none() => error,
                Err(_) => bail!("cannot find the host {:?}: check --connect", address.host),
            };
            if let Some(connect_timeout) =
                self.connect_timeout.filter(|&limit| started.elapsed() >= limit)
            {
                bail!(
                    "no referee answered at {address} in {connect_timeout:?} ({error}): start \
                     `referee serve`, and check the address, its --bind and the firewall"
                );
            }
            if !std::mem::replace(&mut announced, true) {
                say!("waiting for a referee at {address}: {error}");
            }
            std::thread::sleep(RETRY_PAUSE);
        }
    }

    /// Connects and says `hello` at once, since a tournament's lobby welcomes only after it.
    pub fn join(&self, label: String, wants: Wants) -> Result<Client> {
        let mut client = Client::over(self.connect()?).map_err(Lost::from)?;
        client.send(&self.hello(label, wants)).map_err(Lost::from)?;
        Ok(client)
    }

    /// Our `hello`, named `label` unless the user gave a name.
    pub fn hello(&self, label: String, wants: Wants) -> ToReferee {
        let mut hello = Hello::new(self.name.clone().or(Some(label)), self.key.clone());
        hello.wants = wants;
        ToReferee::Hello(hello)
    }

    /// A `hello` that takes no seat, for a player that needs the `welcome` to get ready: a
    /// tournament's lobby welcomes only a player that has spoken.
    pub fn loading_hello(&self, label: String) -> ToReferee {
        let mut message = self.hello(label, Wants::default());
        if let ToReferee::Hello(hello) = &mut message {
            hello.loading = true;
        }
        message
    }

    /// The seed for a program that is about to start. No two get the same, or a program that is
    /// started again would repeat its games.
    pub fn seed_for_next_launch(&self) -> Seed {
        match self.launches.replace(self.launches.get() + 1) {
            0 => self.seed.clone(),
            earlier => self.seed.derive(format_args!("relaunch/{earlier}")),
        }
    }

    /// Whether joining again may fix `error`.
    ///
    /// A seat with a key is taken only by a newer player with that key. Joining again would replace
    /// that player, and the two would replace each other for ever.
    pub fn may_rejoin_after(&self, error: &anyhow::Error) -> bool {
        error.is::<Lost>() || (error.is::<Taken>() && self.key.is_none())
    }

    /// Tells whoever started this player by hand how the match went.
    pub fn report(&self, bye: &Bye) {
        if self.prints_score {
            say!("{}", score(bye));
        }
    }
}

/// A message from the referee, or the reason why no more will come.
pub(crate) fn message_or_error<M>(
    received: Result<Option<ToPlayer<M>>, ClientError>,
) -> Result<ToPlayer<M>> {
    match received {
        Ok(Some(ToPlayer::Error(mistake))) if is_refusal(&mistake) => Err(refusal(&mistake)),
        Ok(Some(message)) => Ok(message),
        Ok(None) => Err(Lost::closed().into()),
        Err(ClientError::Io(error)) => Err(Lost::from(error).into()),
        Err(error) => Err(error).context("cannot understand the referee"),
    }
}

/// Hands each message to `deliver` on a thread of its own, up to `bye` or a failure.
pub(crate) fn listen<M: From<Move> + DeserializeOwned>(
    client: &Client,
    deliver: impl Fn(Result<Box<ToPlayer<M>>>) -> bool + Send + 'static,
) -> io::Result<()> {
    let mut client = Client::over(client.stream().try_clone()?)?;
    spawn_thread(move || {
        loop {
            let message = message_or_error(client.next_message_as(|_| true));
            let is_last = matches!(message, Err(_) | Ok(ToPlayer::Bye(_)));
            if !deliver(message.map(Box::new)) || is_last {
                return;
            }
        }
    })
}

fn is_refusal(mistake: &Mistake) -> bool {
    matches!(mistake.code, ErrorCode::SeatTaken | ErrorCode::BadKey | ErrorCode::BadProtocol)
}

/// The error for a `mistake` with which the referee refused this player.
pub(crate) fn refusal(mistake: &Mistake) -> anyhow::Error {
    let text = format!("the referee refused this player: {}", printable(&mistake.message));
    match mistake.code {
        ErrorCode::SeatTaken => Taken(text).into(),
        _ => anyhow!(text),
    }
}

fn score(bye: &Bye) -> String {
    let summary = &bye.summary;
    let wins = summary.players.iter().map(|player| {
        format!("seat {} ({}) won {}, ", player.seat, printable(&player.name), player.wins)
    });
    let stopped = summary.stopped.as_deref().map(|why| format!("; {}", printable(why)));
    let (wins, stopped) = (wins.collect::<String>(), stopped.unwrap_or_default());
    format!("match over: {wins}{} drawn{stopped}", summary.draws)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_silent_connection_is_given_up_after_about_20_seconds() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let stream = connect_to_any(listener.local_addr().into_iter(), CONNECT_TIME).unwrap();
        let socket = socket2::SockRef::from(&stream);
        assert!(socket.keepalive().unwrap());
        let probing =
            socket.tcp_keepalive_interval().unwrap() * socket.tcp_keepalive_retries().unwrap();
        assert_eq!(socket.tcp_keepalive_time().unwrap() + probing, Duration::from_secs(21));
        assert_eq!(socket.tcp_user_timeout().unwrap(), Some(Duration::from_secs(20)));
    }
}
