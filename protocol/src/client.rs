//! A player's end of the connection, on a plain blocking socket.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

use games::{Action, Move};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::info::WithInfo;
use crate::message::{Info, ToPlayer};
use crate::text::excerpt;
use crate::{LineBuffer, LineTooLong, ToReferee, encode, silent_loss};

/// How long one address is given to answer.
const CONNECT_TIME: Duration = Duration::from_secs(5);

/// A connection to one seat.
#[derive(Debug)]
pub struct Client {
    stream: TcpStream,
    incoming: LineBuffer,
    outgoing: Vec<u8>,
}

/// Why the referee's next message could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The connection failed.
    #[error("the connection to the referee failed: {0}")]
    Io(#[from] io::Error),
    /// The other end sent an endless line.
    #[error(transparent)]
    TooLong(#[from] LineTooLong),
    /// The other end does not speak the protocol.
    #[error("this is not a referee's message ({problem}): {line}; check the host and the port")]
    NotAMessage {
        /// What the decoder found.
        problem: serde_json::Error,
        /// The start of the line.
        line: String,
    },
}

impl Client {
    /// Connects to a seat's port. Take the seat by sending [`ToReferee::Hello`].
    ///
    /// If the network dies, reading fails within about 20 seconds. A referee that is only silent
    /// causes no error.
    pub fn connect(address: impl ToSocketAddrs) -> io::Result<Client> {
        Client::over(connect_to_any(address.to_socket_addrs()?, CONNECT_TIME)?)
    }

    /// Speaks the protocol over a connection that is already open.
    pub fn over(stream: TcpStream) -> io::Result<Client> {
        stream.set_nodelay(true)?;
        Ok(Client { stream, incoming: LineBuffer::for_referee_lines(), outgoing: Vec::new() })
    }

    /// The socket underneath.
    pub fn stream(&self) -> &TcpStream {
        &self.stream
    }

    /// Sends one message, in one write.
    pub fn send(&mut self, message: &ToReferee) -> io::Result<()> {
        self.write(message)
    }

    /// Answers the turn `id` with a move and its `info`.
    pub fn send_move(&mut self, id: u64, mv: Move, info: &Info) -> io::Result<()> {
        self.write(&WithInfo::Move { id, mv, info })
    }

    /// The same in any game, where a move need not be two numbers.
    pub fn send_action(&mut self, id: u64, mv: &Action, info: Option<&Info>) -> io::Result<()> {
        match info {
            Some(info) => self.write(&WithInfo::Move { id, mv, info }),
            None => self.write(&ToReferee::Move { id, mv }),
        }
    }

    fn write(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.outgoing.clear();
        encode(message, &mut self.outgoing);
        self.stream.write_all(&self.outgoing)
    }

    /// Waits for the next message; `None` once the referee has closed the connection.
    pub fn next_message(&mut self) -> Result<Option<ToPlayer>, ClientError> {
        self.next_message_if(|_| true)
    }

    /// As [`Client::next_message`], skipping lines that are not `wanted` without decoding them.
    pub fn next_message_if(
        &mut self,
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<ToPlayer>, ClientError> {
        self.next_message_as(wanted)
    }

    /// As [`Client::next_message_if`], with moves of the type `M`. [`Action`] works for any game.
    pub fn next_message_as<M: From<Move> + DeserializeOwned>(
        &mut self,
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<ToPlayer<M>>, ClientError> {
        loop {
            while let Some(line) = self.incoming.next_line()? {
                if wanted(line) {
                    let refuse =
                        |problem| ClientError::NotAMessage { problem, line: excerpt(line) };
                    return ToPlayer::decode_as(line).map(Some).map_err(refuse);
                }
            }
            match self.stream.read(self.incoming.space()) {
                Ok(0) => return Ok(None),
                Ok(count) => self.incoming.filled(count),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
}

/// Connects to the first of `targets` that answers within `timeout`.
pub fn connect_to_any(
    targets: impl Iterator<Item = SocketAddr>,
    timeout: Duration,
) -> io::Result<TcpStream> {
    let mut error = io::Error::new(io::ErrorKind::InvalidInput, "the host has no address");
    for target in targets {
        match TcpStream::connect_timeout(&target, timeout) {
            // Retrying a free local port can, in time, connect a socket to itself.
            Ok(stream) if stream.local_addr().is_ok_and(|local| local == target) => {
                error = io::ErrorKind::AddrNotAvailable.into();
            }
            Ok(stream) => {
                stream.set_nodelay(true)?;
                silent_loss::enable_detection(&(&stream).into());
                return Ok(stream);
            }
            Err(failure) => error = failure,
        }
    }
    Err(error)
}
