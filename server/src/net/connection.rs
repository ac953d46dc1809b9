//! One player's connection. Sending never waits, and memory is bounded whatever the player does.

use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use games::Action;
use games::core::LegalMoves;
use player_agent::Kind;
use player_agent::sandbox::Sandbox;
use protocol::message::{ToPlayer, Turn};
use protocol::{LineBuffer, LineTooLong, Wants, silent_loss};
use socket2::SockRef;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::watch;

use super::engine::Engine;
use super::link::{self, LinkedStream};
use super::stream::{self, DetachedStream, Stream};
use super::wire::ShownConnection;
use super::{LinkState, Rejection, WireReporter};
use crate::process::pipes::Pipes;
use crate::process::player::ProcessHandle;
use crate::record::traffic::Closer;

/// The most bytes kept for a player that is not reading, beyond what the system keeps.
const MAX_BACKLOG: usize = 1 << 20;

/// How long a closing connection is given to take its last line.
const LINGER: Duration = Duration::from_millis(200);

/// This many reads empty a full pipe.
const READS_OF_A_PIPE: usize = 32;

/// How a connection ended.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Disconnect {
    #[error("the connection closed")]
    Closed,
    #[error("the program closed its output")]
    OutputClosed,
    #[error("the connection was lost: {0}")]
    Lost(Arc<io::Error>),
    #[error("the connection was cut from the Wire page")]
    Cut,
    #[error("it does not read what the referee sends")]
    NotReading,
    /// Nothing after such a line can be read.
    #[error(transparent)]
    LineTooLong(LineTooLong),
}

/// The lines to and from one player.
pub struct Connection {
    stream: Box<dyn Stream>,
    incoming: LineBuffer,
    outgoing: Vec<u8>,
    /// Set once the player has let [`MAX_BACKLOG`] pile up.
    is_backed_up: bool,
    /// What its `hello` asked for.
    pub wants: Wants,
    /// Present if the stream is the pipes of a program that we launched.
    program: Option<Box<Program>>,
    wire: Option<Box<ShownConnection>>,
    /// Present if the stream is behind a link.
    link: Option<watch::Receiver<LinkState>>,
}

struct Program {
    process: ProcessHandle,
    /// Present if it speaks Gomocup's protocol, not ours.
    engine: Option<Engine>,
}

/// A connection on its way to another thread's runtime.
pub struct DetachedConnection(Box<dyn FnOnce() -> io::Result<Connection> + Send>);

impl DetachedConnection {
    pub fn attach(self) -> io::Result<Connection> {
        self.0()
    }
}

impl Connection {
    pub fn new(stream: TcpStream) -> Connection {
        // On this machine nothing is lost on its way, and a player may be paused for any time.
        match stream.peer_addr().is_ok_and(|peer| peer.ip().is_loopback()) {
            true => silent_loss::enable_keepalive(&SockRef::from(&stream)),
            false => silent_loss::enable_detection(&SockRef::from(&stream)),
        }
        let _ = stream.set_nodelay(true);
        Connection::over(Box::new(stream), None)
    }

    /// The connection to a launched program of this `kind`.
    pub fn to_program(
        kind: &Kind,
        sandbox: Option<&Sandbox>,
        process: ProcessHandle,
        pipes: Pipes,
    ) -> Connection {
        let engine = matches!(kind, Kind::Gomocup(_)).then(|| Engine::new(kind, sandbox, &process));
        Connection::over(stream::of_pipes(pipes), Some(Box::new(Program { process, engine })))
    }

    fn over(stream: Box<dyn Stream>, program: Option<Box<Program>>) -> Connection {
        let (incoming, outgoing, wants, wire, link) = Default::default();
        Connection { stream, incoming, outgoing, is_backed_up: false, wants, program, wire, link }
    }

    /// Shows all that happens from now on to a match's views.
    pub(super) fn show_to(&mut self, reporter: WireReporter) {
        let port = self.peer().map(|peer| peer.port());
        self.wire = Some(Box::new(ShownConnection::open(reporter, port)));
    }

    /// Shows a line that the player sent before there was a match to show it to.
    pub(super) fn show_earlier_line(&self, line: &[u8]) {
        if let Some(wire) = &self.wire {
            wire.show_line(false, line);
        }
    }

    /// Sends all bytes through `link` from now on.
    pub(super) fn put_behind(&mut self, link: watch::Receiver<LinkState>) {
        LinkedStream::wrap(&mut self.stream, link.clone());
        self.link = Some(link);
    }

    fn link_state(&self) -> LinkState {
        self.link.as_ref().map(|link| *link.borrow()).unwrap_or_default()
    }

    /// How much longer than usual its last line may take to reach the player.
    pub fn closing_delay(&self) -> Duration {
        let LinkState { link, is_frozen, .. } = self.link_state();
        if link.is_perfect() || is_frozen { Duration::ZERO } else { link::CLOSING_TIME }
    }

    /// Whether it was cut on purpose.
    pub fn is_cut(&self) -> bool {
        self.link.is_some() && self.stream.is_cut()
    }

    /// Makes the system delay its TCP acknowledgements, or send them now. False if that is not
    /// supported, as on any system but Linux.
    pub fn hold_acknowledgements(&self, hold: bool) -> bool {
        self.stream.hold_acknowledgements(hold)
    }

    /// The player's end of the connection, if that is a socket.
    pub fn peer(&self) -> Option<std::net::SocketAddr> {
        self.stream.addresses().map(|(_, peer)| peer)
    }

    /// Whether the other end is a program that we launched, and so can be nobody else.
    pub fn is_to_program(&self) -> bool {
        self.program.is_some()
    }

    pub fn detach(self) -> io::Result<DetachedConnection> {
        let Connection { stream, incoming, outgoing, is_backed_up, wants, program, wire, link } =
            self;
        let stream: DetachedStream = stream.detach()?;
        Ok(DetachedConnection(Box::new(move || {
            let stream = stream()?;
            Ok(Connection { stream, incoming, outgoing, is_backed_up, wants, program, wire, link })
        })))
    }

    fn engine(&mut self) -> Option<&mut Engine> {
        self.program.as_mut()?.engine.as_mut()
    }

    /// Adds a message to what the next [`Connection::flush`] sends.
    pub fn queue(&mut self, message: &ToPlayer) {
        self.queue_line(|out| protocol::encode(message, out));
        if let Some(engine) = self.engine() {
            engine.on_message(message);
        }
    }

    /// As [`Connection::queue`], for a `turn` with these `legal` moves.
    pub fn queue_turn(&mut self, turn: &Turn<Action>, legal: &LegalMoves) {
        self.queue_line(|out| protocol::encode_turn(turn, legal, out));
        if self.engine().is_some() {
            // What it has said since its last move is no answer to this turn.
            (0..READS_OF_A_PIPE).take_while(|_| self.read_now()).count();
        }
        if let Some(engine) = self.engine() {
            engine.on_turn(turn);
        }
    }

    /// An engine is never sent our lines, so for one they are written only if they are shown.
    fn queue_line(&mut self, encode: impl FnOnce(&mut Vec<u8>)) {
        self.is_backed_up |= self.outgoing.len() > MAX_BACKLOG;
        let is_sent = self.engine().is_none();
        if self.is_backed_up || !(is_sent || self.wire.is_some()) {
            return;
        }
        let start = self.outgoing.len();
        encode(&mut self.outgoing);
        if let Some(wire) = &self.wire {
            wire.show_line(true, &self.outgoing[start..self.outgoing.len() - 1]);
        }
        if !is_sent {
            self.outgoing.truncate(start);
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

    /// Sends as much as the stream takes now. [`Connection::poll_read`] sends the rest.
    pub fn flush(&mut self) {
        if let Some(Program { process, engine: Some(engine) }) = self.program.as_deref_mut() {
            engine.act(process, &mut self.outgoing, &mut self.incoming);
        }
        if !self.outgoing.is_empty() {
            let sent = self.stream.write_now(&self.outgoing);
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

    /// Ready once all that is queued has been sent.
    fn poll_send(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        while !self.outgoing.is_empty() {
            let sent = ready!(self.stream.poll_write(cx, &self.outgoing));
            self.sent(sent);
        }
        Poll::Ready(())
    }

    /// The next whole line among the bytes that have been read.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>, LineTooLong> {
        match &mut self.wire {
            Some(wire) => wire.next_line(&mut self.incoming),
            None => self.incoming.next_line(),
        }
    }

    /// Bytes that have been read and have no newline yet.
    pub fn unfinished(&self) -> &[u8] {
        self.incoming.pending()
    }

    /// Takes in the `count` bytes that were just read into the space of `incoming`.
    fn received(&mut self, count: usize) {
        match self.program.as_mut().and_then(|program| program.engine.as_mut()) {
            Some(engine) if count > 0 => {
                engine.on_engine_output(&self.incoming.space()[..count]);
                self.flush();
            }
            _ => {
                if let (Some(wire), 1..) = (&mut self.wire, count) {
                    wire.show_read(&self.incoming.space()[..count]);
                }
                self.incoming.filled(count);
            }
        }
    }

    /// Reads more bytes, and meanwhile sends what is queued.
    pub fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Disconnect>> {
        if self.is_backed_up {
            return Poll::Ready(Err(Disconnect::NotReading));
        }
        if self.engine().is_some_and(|engine| engine.poll_due(cx).is_ready()) {
            self.read_now();
            self.flush();
            return Poll::Ready(Ok(()));
        }
        let _ = self.poll_send(cx);
        let mut space = ReadBuf::new(self.incoming.space());
        let result = ready!(Pin::new(&mut self.stream).poll_read(cx, &mut space));
        let count = space.filled().len();
        self.received(count);
        let (closer, how) = match result {
            Ok(()) if count > 0 => return Poll::Ready(Ok(())),
            _ if self.is_cut() => (Closer::Cut, Disconnect::Cut),
            Err(error) if error.kind() != ErrorKind::ConnectionReset => {
                (Closer::Network, Disconnect::Lost(Arc::new(error)))
            }
            _ if self.engine_to_replace(true).is_some() => return Poll::Ready(Ok(())),
            Ok(()) => (Closer::Player, self.closed()),
            Err(_) => (Closer::Reset, self.closed()),
        };
        if let Some(wire) = &mut self.wire {
            wire.show_closed(closer);
        }
        Poll::Ready(Err(how))
    }

    /// Shows that the referee is ending the connection, unless it finds it ended already.
    pub fn show_closing(&mut self) {
        let Some(mut wire) = self.wire.take() else { return };
        wire.show_closed(match self.is_closed() {
            true if self.is_cut() => Closer::Cut,
            true => Closer::Player,
            false => Closer::Referee,
        });
    }

    /// The player has closed its end. A launched program that keeps running after that has failed.
    fn closed(&self) -> Disconnect {
        let Some(program) = &self.program else { return Disconnect::Closed };
        program.process.fail_if_it_stays(Disconnect::OutputClosed.to_string());
        Disconnect::OutputClosed
    }

    pub async fn read(&mut self) -> Result<(), Disconnect> {
        poll_fn(|cx| self.poll_read(cx)).await
    }

    /// If a Gomocup engine needs a new process to go on, how long the old one has to end.
    pub fn engine_to_replace(&mut self, has_ended: bool) -> Option<Duration> {
        if has_ended && !self.is_cut() && self.engine()?.ended() {
            self.flush();
        }
        self.engine()?.to_replace
    }

    /// Continues with a Gomocup engine's new process.
    pub fn replace_engine(&mut self, new: ProcessHandle, pipes: Pipes) {
        if let Some(Program { process, engine: Some(engine) }) = self.program.as_deref_mut() {
            engine.replaced_by(&new);
            (*process, self.stream, self.outgoing) = (new, stream::of_pipes(pipes), Vec::new());
            if let Some(link) = self.link.take() {
                self.put_behind(link);
            }
            self.flush();
        }
    }

    /// Whether the runtime has seen the player close its end. It costs no system call.
    pub fn seems_closed(&self) -> bool {
        self.stream.seems_closed()
    }

    /// Whether the player has closed its end.
    pub fn is_closed(&self) -> bool {
        let is_lost = |error: io::Error| error.kind() != ErrorKind::WouldBlock;
        self.seems_closed() || self.stream.peek_now().map_or_else(is_lost, |has_byte| !has_byte)
    }

    /// Whether the player has sent a line, or any bytes, that have not been taken yet.
    pub fn has_unread(&self) -> bool {
        self.unfinished().contains(&b'\n') || self.stream.peek_now().unwrap_or(false)
    }

    /// Whether the player's machine has yet to acknowledge bytes that were sent to it. After a
    /// while, that means a broken network: the machine acknowledges them even for a program that
    /// hangs. A frozen link stands for such a network.
    pub fn has_unacknowledged_bytes(&self) -> bool {
        self.link_state().is_frozen || self.has_bytes_in_flight()
    }

    #[cfg(target_os = "linux")]
    fn has_bytes_in_flight(&self) -> bool {
        let ends = self.stream.addresses();
        let mut sockets =
            [procfs::net::tcp, procfs::net::tcp6].into_iter().flat_map(|list| list()).flatten();
        sockets.any(|one| Some((one.local_address, one.remote_address)) == ends && one.tx_queue > 0)
    }

    #[cfg(not(target_os = "linux"))]
    fn has_bytes_in_flight(&self) -> bool {
        false
    }

    /// Reads what the system holds, whether or not the async runtime has noticed it. True if any.
    pub fn read_now(&mut self) -> bool {
        let count = self.stream.read_now(self.incoming.space()).unwrap_or(0);
        self.received(count);
        count > 0
    }

    /// Reads the answer of a player on this machine, by busy-waiting for up to `limit`.
    ///
    /// One that shares this core has often answered by the time that the write returns, and
    /// otherwise needs only to be given the core. For a quick one on another core, going to sleep
    /// and being woken takes longer than its move. Each costs less than a wait in the runtime.
    pub fn spin_for_answer(&mut self, limit: Duration) {
        if self.read_now() {
            return;
        }
        let began = std::time::Instant::now();
        loop {
            std::thread::yield_now();
            if self.read_now() || began.elapsed() >= limit {
                return;
            }
        }
    }

    /// Tells the player that nothing more will come. What it sends can still be read.
    pub async fn finish_sending(&mut self) -> io::Result<()> {
        poll_fn(|cx| self.poll_send(cx)).await;
        self.stream.finish_writing()
    }

    /// Closes a program's input at once, with no more than it has taken.
    pub fn close_input(&mut self) {
        let _ = self.stream.finish_writing();
    }

    /// Sends one `error`, and closes.
    pub async fn refuse(mut self, why: Rejection) {
        self.queue(&why.message());
        if let Some(program) = &self.program {
            program.process.fail_if_it_stays(format!("the referee refused this player: {why}"));
        }
        self.close().await;
    }

    /// Sends what is queued, and closes. Closing a socket with unread bytes resets it, which
    /// can destroy the last line on its way, so they are read first.
    pub async fn close(mut self) {
        self.show_closing();
        self.flush();
        let linger = LINGER + self.closing_delay();
        // Behind a frozen link, the end of a program's output would never be read.
        let is_to_program = self.is_to_program() && !self.link_state().is_frozen;
        let closing = async move {
            self.finish_sending().await?;
            tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await
        };
        if is_to_program {
            // What it prints after `bye` has nowhere to go, but must not kill it while it saves.
            tokio::spawn(closing);
        } else {
            let _ = tokio::time::timeout(linger, closing).await;
        }
    }
}
