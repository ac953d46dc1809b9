//! A [`Stream`] whose bytes cross a link.
//!
//! A table polls only the mover, but every seat's bytes must keep moving. So each linked
//! stream has a task that forwards them. While the link is perfect, bytes go straight through.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Waker, ready};
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::watch;
use tokio::task::AbortHandle;

use super::LinkState;
use super::queue::{Piece, Queue};
use crate::common::lock;
use crate::net::stream::{DetachedStream, Stream};
use crate::record::link::Link;

/// How long a link may delay a connection that is closing. Then the rest crosses at once, so
/// that `bye` arrives and the referee still ends promptly.
pub const CLOSING_TIME: Duration = Duration::from_secs(2);

/// The most bytes in one read of the inner stream.
const READ_SIZE: usize = 2048;

/// The most pieces that have crossed and wait to be read.
const MAX_ARRIVED: usize = 32;

pub struct LinkedStream {
    shared: Arc<Mutex<Shared>>,
    forwarder: AbortHandle,
}

impl Drop for LinkedStream {
    fn drop(&mut self) {
        self.forwarder.abort();
    }
}

/// What a [`LinkedStream`] shares with its task.
struct Shared {
    /// The socket or the pipes. `None` once they are cut.
    inner: Option<Box<dyn Stream>>,
    changes: watch::Receiver<LinkState>,
    /// The latest of those that has been acted on.
    state: LinkState,
    outgoing: Queue,
    incoming: Queue,
    /// The pieces that have left `incoming`. Each is one read.
    arrived: VecDeque<Vec<u8>>,
    player: PlayerEnd,
    /// Once we have finished writing, when the link stops delaying bytes.
    flush_at: Option<Instant>,
    /// Wakes the task.
    forwarder: Waker,
    /// Wakes whoever waits to read or to write.
    user: Waker,
}

/// Whether the player has closed its end, and whether that has crossed the link yet.
#[derive(Clone, Copy, PartialEq)]
enum PlayerEnd {
    Open,
    /// It is in `incoming`. Holds the error, unless the player closed cleanly.
    Closing(Option<ErrorKind>),
    Closed(Option<ErrorKind>),
}

impl LinkedStream {
    /// Puts `stream` behind a link, on the current runtime.
    pub fn wrap(stream: &mut Box<dyn Stream>, mut changes: watch::Receiver<LinkState>) {
        let state = *changes.borrow_and_update();
        let shared = Arc::new(Mutex::new(Shared {
            inner: None,
            changes,
            state,
            outgoing: Queue::default(),
            incoming: Queue::default(),
            arrived: VecDeque::new(),
            player: PlayerEnd::Open,
            flush_at: None,
            forwarder: Waker::noop().clone(),
            user: Waker::noop().clone(),
        }));
        let linked = Box::new(LinkedStream::start(Arc::clone(&shared)));
        lock(&shared).inner = Some(std::mem::replace(stream, linked));
    }

    fn start(shared: Arc<Mutex<Shared>>) -> LinkedStream {
        let forwarder = tokio::spawn(keep_forwarding(Arc::clone(&shared))).abort_handle();
        LinkedStream { shared, forwarder }
    }

    /// The shared state, with the latest change in force even if the task has not run since.
    fn current(&self) -> MutexGuard<'_, Shared> {
        let mut shared = lock(&self.shared);
        shared.follow_changes();
        shared
    }
}

/// Moves each piece when it is due, until the stream is dropped.
async fn keep_forwarding(shared: Arc<Mutex<Shared>>) {
    let mut changes = lock(&shared).changes.clone();
    let mut timer = pin!(tokio::time::sleep(Duration::ZERO));
    loop {
        let next_is_due = poll_fn(|cx| {
            let Some(due) = lock(&shared).forward(cx) else { return Poll::Pending };
            timer.as_mut().reset(due.into());
            timer.as_mut().poll(cx)
        });
        tokio::select! {
            () = next_is_due => {}
            Ok(()) = changes.changed() => {}
        }
    }
}

/// A random number from -1 to 1. Jitter belongs to the network, so it does not come from the seed.
fn random_jitter_factor() -> f64 {
    getrandom::u32().map_or(0.0, |bits| f64::from(bits) / f64::from(u32::MAX) * 2.0 - 1.0)
}

impl Shared {
    fn follow_changes(&mut self) {
        if !self.changes.has_changed().unwrap_or(false) {
            return;
        }
        let before = std::mem::replace(&mut self.state, *self.changes.borrow_and_update());
        if self.state.cuts != before.cuts
            && let Some(inner) = self.inner.take()
        {
            inner.reset_when_dropped();
            (self.outgoing, self.incoming, self.arrived) = Default::default();
            self.player = PlayerEnd::Closed(Some(ErrorKind::ConnectionReset));
        }
        self.user.wake_by_ref();
    }

    fn is_perfect(&self) -> bool {
        self.state.link.is_perfect() && !self.state.is_frozen
    }

    /// The inner stream, if a write to it would be neither too early nor out of order.
    fn direct_writer(&mut self) -> Option<&mut Box<dyn Stream>> {
        let is_direct = self.is_perfect() && self.outgoing.is_empty();
        self.inner.as_mut().filter(|_| is_direct)
    }

    /// As [`Shared::direct_writer`], for a read.
    fn direct_reader(&mut self) -> Option<&mut Box<dyn Stream>> {
        let is_drained = self.incoming.is_empty() && self.arrived.is_empty();
        let is_direct = self.is_perfect() && is_drained && self.player == PlayerEnd::Open;
        self.inner.as_mut().filter(|_| is_direct)
    }

    fn write_to_queue(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.inner.is_none() || self.flush_at.is_some() {
            return Err(ErrorKind::BrokenPipe.into());
        }
        let count = bytes.len().min(self.outgoing.room());
        if count == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        self.outgoing.push(&bytes[..count], Instant::now(), random_jitter_factor());
        self.forwarder.wake_by_ref();
        Ok(count)
    }

    fn read_arrived(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let Some(piece) = self.arrived.front_mut() else {
            return match self.player {
                PlayerEnd::Closed(error) => error.map_or(Ok(0), |kind| Err(kind.into())),
                _ => Err(ErrorKind::WouldBlock.into()),
            };
        };
        let count = piece.len().min(space.len());
        space[..count].copy_from_slice(piece.drain(..count).as_slice());
        if piece.is_empty() {
            self.arrived.pop_front();
        }
        self.forwarder.wake_by_ref();
        Ok(count)
    }

    /// Turns `WouldBlock` into a wait for the task.
    fn or_wait(&mut self, cx: &Context<'_>, result: io::Result<usize>) -> Poll<io::Result<usize>> {
        self.user.clone_from(cx.waker());
        match result {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Poll::Pending,
            result => Poll::Ready(result),
        }
    }

    /// The task's work: moves all that is due, and returns when more will be.
    fn forward(&mut self, cx: &mut Context<'_>) -> Option<Instant> {
        self.forwarder.clone_from(cx.waker());
        self.follow_changes();
        if self.state.is_frozen {
            return None;
        }
        self.take_from_player(cx);
        let now = Instant::now();
        let is_flushing = self.flush_at.is_some_and(|at| at <= now);
        let link = if is_flushing { Link::default() } else { self.state.link };
        let deadlines = [self.give_to_player(cx, &link, now), self.give_to_reader(&link, now)];
        deadlines.into_iter().flatten().chain(self.flush_at.filter(|_| !is_flushing)).min()
    }

    fn take_from_player(&mut self, cx: &mut Context<'_>) {
        while !self.is_perfect() && self.player == PlayerEnd::Open && self.incoming.room() > 0 {
            let Some(inner) = &mut self.inner else { return };
            let mut bytes = [0; READ_SIZE];
            let mut space = ReadBuf::new(&mut bytes);
            let Poll::Ready(result) = Pin::new(inner).poll_read(cx, &mut space) else { return };
            if space.filled().is_empty() {
                self.player = PlayerEnd::Closing(result.err().map(|error| error.kind()));
            }
            self.incoming.push(space.filled(), Instant::now(), random_jitter_factor());
        }
    }

    fn give_to_player(
        &mut self,
        cx: &mut Context<'_>,
        link: &Link,
        now: Instant,
    ) -> Option<Instant> {
        loop {
            let (inner, Piece { bytes, due }) = (self.inner.as_mut()?, self.outgoing.next(link)?);
            if due > now {
                return Some(due);
            }
            let written = match bytes {
                [] => inner.finish_writing().map(|()| 0),
                _ => inner.write_segment(bytes),
            };
            let written = match written {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    let Poll::Ready(written) = inner.poll_write(cx, bytes) else { return None };
                    written
                }
                written => written,
            };
            // What cannot be written is dropped. A read finds out why.
            self.outgoing.pop(written.unwrap_or(bytes.len()), due, now);
            self.user.wake_by_ref();
        }
    }

    fn give_to_reader(&mut self, link: &Link, now: Instant) -> Option<Instant> {
        while self.arrived.len() < MAX_ARRIVED {
            let Piece { bytes, due } = self.incoming.next(link)?;
            if due > now {
                return Some(due);
            }
            match (bytes, self.player) {
                ([], PlayerEnd::Closing(error)) => self.player = PlayerEnd::Closed(error),
                _ => self.arrived.push_back(bytes.to_vec()),
            }
            self.incoming.pop(bytes.len(), due, now);
            self.user.wake_by_ref();
            // There is room again for what the player has sent.
            self.forwarder.wake_by_ref();
        }
        None
    }
}

impl AsyncRead for LinkedStream {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        space: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let mut shared = self.current();
        // Also for a direct read, since the link may be changed while that waits.
        shared.user.clone_from(cx.waker());
        if let Some(inner) = shared.direct_reader() {
            return Pin::new(inner).poll_read(cx, space);
        }
        let read = shared.read_arrived(space.initialize_unfilled());
        space.advance(ready!(shared.or_wait(cx, read))?);
        Poll::Ready(Ok(()))
    }
}

impl Stream for LinkedStream {
    fn write_now(&self, bytes: &[u8]) -> io::Result<usize> {
        let mut shared = self.current();
        match shared.direct_writer() {
            Some(inner) => inner.write_now(bytes),
            None => shared.write_to_queue(bytes),
        }
    }

    fn read_now(&self, space: &mut [u8]) -> io::Result<usize> {
        let mut shared = self.current();
        match shared.direct_reader() {
            Some(inner) => inner.read_now(space),
            None => shared.read_arrived(space),
        }
    }

    /// Bytes in transit count, or a program that answers and exits would seem not to
    /// have answered. Those behind a frozen link do not, since they may never come.
    fn peek_now(&self) -> io::Result<bool> {
        let mut shared = self.current();
        if let Some(inner) = shared.direct_reader() {
            return inner.peek_now();
        }
        let is_in_system = || shared.inner.as_ref().is_some_and(|r| r.peek_now().unwrap_or(false));
        let is_coming = || shared.incoming.bytes() > 0 || is_in_system();
        match shared.player {
            _ if !shared.arrived.is_empty() => Ok(true),
            PlayerEnd::Closed(_) => Ok(false),
            _ if !shared.state.is_frozen && is_coming() => Ok(true),
            _ => Err(ErrorKind::WouldBlock.into()),
        }
    }

    fn poll_write(&mut self, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let mut shared = self.current();
        if let Some(inner) = shared.direct_writer() {
            return inner.poll_write(cx, bytes);
        }
        let written = shared.write_to_queue(bytes);
        shared.or_wait(cx, written)
    }

    fn finish_writing(&mut self) -> io::Result<()> {
        let mut shared = self.current();
        if let Some(inner) = shared.direct_writer() {
            return inner.finish_writing();
        }
        if shared.flush_at.is_none() {
            let now = Instant::now();
            shared.flush_at = Some(now + CLOSING_TIME);
            shared.outgoing.push(&[], now, random_jitter_factor());
            shared.forwarder.wake_by_ref();
        }
        Ok(())
    }

    fn seems_closed(&self) -> bool {
        let mut shared = self.current();
        match shared.direct_reader() {
            Some(inner) => inner.seems_closed(),
            None => matches!(shared.player, PlayerEnd::Closed(_)),
        }
    }

    fn detach(self: Box<Self>) -> io::Result<DetachedStream> {
        let shared = Arc::clone(&self.shared);
        let inner = lock(&shared).inner.take().ok_or(ErrorKind::ConnectionReset)?.detach()?;
        Ok(Box::new(move || {
            lock(&shared).inner = Some(inner()?);
            Ok(Box::new(LinkedStream::start(shared)))
        }))
    }

    fn addresses(&self) -> Option<(SocketAddr, SocketAddr)> {
        self.current().inner.as_ref()?.addresses()
    }

    fn is_cut(&self) -> bool {
        self.current().inner.is_none()
    }
}
