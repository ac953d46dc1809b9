//! What carries a player's bytes: a socket, or the pipes of a program that we launched.

use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, Interest, Ready};
use tokio::net::TcpStream;

use crate::process::pipes::Pipes;

/// A stream that belongs to no runtime. Calling it registers it with the current one.
pub type DetachedStream = Box<dyn FnOnce() -> io::Result<Box<dyn Stream>> + Send>;

/// No method blocks. Those that end in `_now` make a system call, and bypass tokio's cached
/// readiness.
pub trait Stream: AsyncRead + Send + Unpin {
    fn write_now(&self, bytes: &[u8]) -> io::Result<usize>;

    fn read_now(&self, space: &mut [u8]) -> io::Result<usize>;

    /// Whether there is a byte to read; `Ok(false)` if the other end has closed.
    fn peek_now(&self) -> io::Result<bool>;

    fn poll_write(&mut self, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>>;

    /// Tells the player that nothing more will come.
    fn finish_writing(&mut self) -> io::Result<()>;

    /// Whether the runtime has seen the player close its end. It costs no system call.
    fn seems_closed(&self) -> bool;

    fn detach(self: Box<Self>) -> io::Result<DetachedStream>;

    /// As [`Stream::write_now`], but a socket does not merge these bytes with later ones.
    fn write_segment(&self, bytes: &[u8]) -> io::Result<usize> {
        self.write_now(bytes)
    }

    /// Our address and the player's, if this is a socket.
    fn addresses(&self) -> Option<(SocketAddr, SocketAddr)> {
        None
    }

    /// Makes a socket close with a TCP reset.
    fn reset_when_dropped(&self) {}

    /// Whether its link has been cut.
    fn is_cut(&self) -> bool {
        false
    }

    /// See [`super::Connection::hold_acknowledgements`].
    fn hold_acknowledgements(&self, _hold: bool) -> bool {
        false
    }
}

fn is_read_closed(readiness: impl Future<Output = io::Result<Ready>>) -> bool {
    match pin!(readiness).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(readiness) => readiness.map_or(true, |ready| ready.is_read_closed()),
        Poll::Pending => false,
    }
}

impl Stream for TcpStream {
    fn write_now(&self, bytes: &[u8]) -> io::Result<usize> {
        SockRef::from(self).send(bytes)
    }

    fn read_now(&self, space: &mut [u8]) -> io::Result<usize> {
        io::Read::read(&mut &*SockRef::from(self), space)
    }

    fn peek_now(&self) -> io::Result<bool> {
        Ok(SockRef::from(self).peek(&mut [MaybeUninit::uninit()])? > 0)
    }

    fn poll_write(&mut self, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        AsyncWrite::poll_write(Pin::new(self), cx, bytes)
    }

    fn finish_writing(&mut self) -> io::Result<()> {
        match SockRef::from(&*self).shutdown(std::net::Shutdown::Write) {
            Err(error) if error.kind() == ErrorKind::NotConnected => Ok(()),
            result => result,
        }
    }

    fn seems_closed(&self) -> bool {
        is_read_closed(self.ready(Interest::READABLE))
    }

    fn detach(self: Box<Self>) -> io::Result<DetachedStream> {
        let socket = self.into_std()?;
        Ok(Box::new(|| Ok(Box::new(TcpStream::from_std(socket)?))))
    }

    /// Even with Nagle's algorithm off, Linux merges writes that have to wait their turn.
    #[cfg(target_os = "linux")]
    fn write_segment(&self, bytes: &[u8]) -> io::Result<usize> {
        SockRef::from(self).send_with_flags(bytes, nix::libc::MSG_EOR)
    }

    fn addresses(&self) -> Option<(SocketAddr, SocketAddr)> {
        self.local_addr().ok().zip(self.peer_addr().ok())
    }

    fn reset_when_dropped(&self) {
        let _ = SockRef::from(self).set_linger(Some(Duration::ZERO));
    }

    #[cfg(target_os = "linux")]
    fn hold_acknowledgements(&self, hold: bool) -> bool {
        SockRef::from(self).set_tcp_quickack(!hold).is_ok()
    }
}

#[cfg(target_os = "linux")]
pub fn of_pipes(pipes: Pipes) -> Box<dyn Stream> {
    Box::new(pipes)
}

#[cfg(not(target_os = "linux"))]
pub fn of_pipes(pipes: Pipes) -> Box<dyn Stream> {
    match pipes {}
}

#[cfg(target_os = "linux")]
impl AsyncRead for Pipes {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        space: &mut tokio::io::ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.output).poll_read(cx, space)
    }
}

#[cfg(target_os = "linux")]
impl Stream for Pipes {
    fn write_now(&self, bytes: &[u8]) -> io::Result<usize> {
        Ok(nix::unistd::write(self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?, bytes)?)
    }

    fn read_now(&self, space: &mut [u8]) -> io::Result<usize> {
        Ok(nix::unistd::read(&self.output, space)?)
    }

    fn peek_now(&self) -> io::Result<bool> {
        use std::os::fd::AsFd;

        use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

        let mut pipe = [PollFd::new(self.output.as_fd(), PollFlags::POLLIN)];
        // A signal interrupts even a poll that does not wait.
        while poll(&mut pipe, PollTimeout::ZERO) == Err(nix::Error::EINTR) {}
        let has_bytes = pipe[0].revents().is_some_and(|events| events.contains(PollFlags::POLLIN));
        if has_bytes || self.seems_closed() {
            Ok(has_bytes)
        } else {
            Err(ErrorKind::WouldBlock.into())
        }
    }

    fn poll_write(&mut self, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(self.input.as_mut().ok_or(io::Error::from(ErrorKind::BrokenPipe))?)
            .poll_write(cx, bytes)
    }

    fn finish_writing(&mut self) -> io::Result<()> {
        self.input = None;
        Ok(())
    }

    fn seems_closed(&self) -> bool {
        is_read_closed(self.output.ready(Interest::READABLE))
    }

    /// A program is greeted on its table's thread, so its pipes never change runtimes.
    fn detach(self: Box<Self>) -> io::Result<DetachedStream> {
        Ok(Box::new(|| Ok(self)))
    }
}
