//! One player's socket. Sending never waits, and memory is bounded whatever the player does.

use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use protocol::{LineBuffer, LineTooLong, silent_loss};
use serde::Serialize;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, Interest, ReadBuf};
use tokio::net::TcpStream;

use super::{Rejection, WireReporter};

/// The most bytes kept for a player that is not reading, beyond what the system keeps.
const MAX_BACKLOG: usize = 1 << 20;

/// How long a closing connection is given to take its last line.
const LINGER: Duration = Duration::from_millis(200);

/// How a connection ended.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Disconnect {
    #[error("the connection closed")]
    Closed,
    #[error("the connection was lost: {0}")]
    Lost(Arc<io::Error>),
    #[error("it does not read what the referee sends")]
    NotReading,
    /// Nothing after such a line can be read.
    #[error(transparent)]
    LineTooLong(LineTooLong),
}

/// The lines to and from one player.
pub struct Connection {
    stream: TcpStream,
    incoming: LineBuffer,
    outgoing: Vec<u8>,
    /// Set once the player has let [`MAX_BACKLOG`] pile up.
    is_backed_up: bool,
    pub wire: Option<WireReporter>,
}

/// A connection on its way to another thread's runtime.
pub struct DetachedConnection(std::net::TcpStream, LineBuffer, Vec<u8>, Option<WireReporter>);

impl DetachedConnection {
    pub fn attach(self) -> io::Result<Connection> {
        let DetachedConnection(stream, incoming, outgoing, wire) = self;
        Ok(Connection {
            stream: TcpStream::from_std(stream)?,
            incoming,
            outgoing,
            is_backed_up: false,
            wire,
        })
    }
}

impl Connection {
    pub fn new(stream: TcpStream) -> Connection {
        // On this machine nothing is lost on its way, and a player may be paused for any time.
        match stream.peer_addr().is_ok_and(|peer| peer.ip().is_loopback()) {
            true => silent_loss::notice_when_idle(&SockRef::from(&stream)),
            false => silent_loss::notice(&SockRef::from(&stream)),
        }
        let _ = stream.set_nodelay(true);
        let (incoming, outgoing) = Default::default();
        Connection { stream, incoming, outgoing, is_backed_up: false, wire: None }
    }

    /// The player's end of the connection.
    pub fn peer(&self) -> Option<std::net::SocketAddr> {
        self.stream.peer_addr().ok()
    }

    pub fn detach(self) -> io::Result<DetachedConnection> {
        Ok(DetachedConnection(self.stream.into_std()?, self.incoming, self.outgoing, self.wire))
    }

    /// Adds a message to what the next [`Connection::flush`] sends.
    pub fn queue(&mut self, message: &impl Serialize) {
        self.is_backed_up |= self.outgoing.len() > MAX_BACKLOG;
        if self.is_backed_up {
            return;
        }
        let start = self.outgoing.len();
        protocol::encode(message, &mut self.outgoing);
        if let Some(wire) = &self.wire {
            wire.show(true, &self.outgoing[start..self.outgoing.len() - 1]);
        }
    }

    /// Adds bytes as they are, even part of a line. They are not shown to the views.
    pub fn queue_bytes(&mut self, bytes: &[u8]) {
        self.outgoing.extend(bytes);
    }

    /// How many bytes are waiting to be sent.
    pub fn queued(&self) -> usize {
        self.outgoing.len()
    }

    /// Sends as much as the socket takes now. [`Connection::poll_read`] sends the rest.
    pub fn flush(&mut self) {
        if !self.outgoing.is_empty() {
            let sent = SockRef::from(&self.stream).send(&self.outgoing);
            self.sent(sent);
        }
    }

    /// A failed write is not yet a disconnect: the player's last lines may still be unread.
    fn sent(&mut self, result: io::Result<usize>) {
        match result {
            Ok(count) => {
                self.outgoing.drain(..count);
            }
            Err(e) if matches!(e.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(_) => self.outgoing.clear(),
        }
    }

    /// The next whole line among the bytes that have been read.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>, LineTooLong> {
        let line = self.incoming.next_line()?;
        if let (Some(wire), Some(line)) = (&self.wire, line) {
            wire.show(false, line);
        }
        Ok(line)
    }

    /// Bytes that have been read and have no newline yet.
    pub fn unfinished(&self) -> &[u8] {
        self.incoming.pending()
    }

    /// Reads more bytes, and meanwhile sends what is queued.
    pub fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Disconnect>> {
        if self.is_backed_up {
            return Poll::Ready(Err(Disconnect::NotReading));
        }
        while !self.outgoing.is_empty()
            && let Poll::Ready(sent) = Pin::new(&mut self.stream).poll_write(cx, &self.outgoing)
        {
            self.sent(sent);
        }
        let mut space = ReadBuf::new(self.incoming.space());
        let result = ready!(Pin::new(&mut self.stream).poll_read(cx, &mut space));
        let count = space.filled().len();
        self.incoming.filled(count);
        Poll::Ready(match result {
            Ok(()) if count > 0 => Ok(()),
            Err(error) if error.kind() != ErrorKind::ConnectionReset => {
                Err(Disconnect::Lost(Arc::new(error)))
            }
            _ => Err(Disconnect::Closed),
        })
    }

    pub async fn read(&mut self) -> Result<(), Disconnect> {
        poll_fn(|cx| self.poll_read(cx)).await
    }

    /// Whether the runtime has seen the player close its end. It costs no system call.
    pub fn seems_closed(&self) -> bool {
        let readiness = pin!(self.stream.ready(Interest::READABLE));
        match readiness.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(readiness) => readiness.map_or(true, |ready| ready.is_read_closed()),
            Poll::Pending => false,
        }
    }

    /// Whether the player has closed its end.
    pub fn is_closed(&self) -> bool {
        self.seems_closed() || self.peek().map_or_else(|e| e != ErrorKind::WouldBlock, |n| n == 0)
    }

    /// Whether the player has sent a line, or any bytes, that have not been taken yet.
    pub fn has_unread(&self) -> bool {
        self.unfinished().contains(&b'\n') || self.peek().is_ok_and(|count| count > 0)
    }

    /// Whether the player's machine has yet to confirm bytes that were sent to it. After a while,
    /// that means a broken network: the machine confirms them even for a program that hangs.
    #[cfg(target_os = "linux")]
    pub fn is_unconfirmed(&self) -> bool {
        let ends = self.stream.local_addr().ok().zip(self.peer());
        let mut sockets =
            [procfs::net::tcp, procfs::net::tcp6].into_iter().flat_map(|list| list()).flatten();
        sockets.any(|one| Some((one.local_address, one.remote_address)) == ends && one.tx_queue > 0)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn is_unconfirmed(&self) -> bool {
        false
    }

    /// Reads what the system holds, whether or not the runtime has heard of it. True if any.
    pub fn read_now(&mut self) -> bool {
        let read = io::Read::read(&mut &*SockRef::from(&self.stream), self.incoming.space());
        let count = read.unwrap_or(0);
        self.incoming.filled(count);
        count > 0
    }

    /// Reads the answer of a player that shares this core, if it has one at once.
    ///
    /// Such a player has often answered by the time that the write returns, and otherwise needs
    /// only to be given the core. Either costs less than a wait in the runtime.
    pub fn read_prompt_answer(&mut self) {
        if !self.read_now() {
            std::thread::yield_now();
            self.read_now();
        }
    }

    fn peek(&self) -> Result<usize, ErrorKind> {
        SockRef::from(&self.stream).peek(&mut [MaybeUninit::uninit()]).map_err(|e| e.kind())
    }

    /// Tells the player that nothing more will come. What it sends can still be read.
    pub async fn finish_sending(&mut self) -> io::Result<()> {
        self.stream.write_all(&std::mem::take(&mut self.outgoing)).await?;
        self.stream.shutdown().await
    }

    /// Sends one `error`, and closes.
    pub async fn refuse(mut self, why: Rejection) {
        self.queue(&why.message());
        self.close().await;
    }

    /// Sends what is queued, and closes. Closing a socket with unread bytes resets it, which
    /// can destroy the last line on its way, so they are read first.
    pub async fn close(mut self) {
        self.flush();
        let _ = tokio::time::timeout(LINGER, async {
            self.finish_sending().await?;
            while self.stream.read(self.incoming.space()).await? > 0 {}
            io::Result::Ok(())
        })
        .await;
    }
}
