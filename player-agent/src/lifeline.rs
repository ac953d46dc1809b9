//! A launched agent's stdin, whose other end the referee holds.
//!
//! The system closes that end however the referee ends, even by `kill -9`, which no signal or
//! message could report. The agent then ends too.
//!
//! When the referee talks to a program itself, the lifeline is a socket. It first carries the
//! program's ends of the two pipes, and later one byte, when the program has made a move.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};

#[cfg(target_os = "linux")]
pub(crate) use pipes::receive_pipes;
#[cfg(target_os = "linux")]
pub use pipes::send_pipes;

use crate::family;
use crate::resources::spawn_thread;

static HAS_MOVED: AtomicBool = AtomicBool::new(false);

/// From now on, the end of stdin ends this process and its program, even in mid-search.
pub(crate) fn watch() -> io::Result<()> {
    // Our program may have stopped us, and we must be running to see the end.
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGCONT)?;
    spawn_thread(|| {
        while io::stdin().read_exact(&mut [0]).is_ok() {
            HAS_MOVED.store(true, Ordering::SeqCst);
        }
        family::exit(0, None)
    })
}

/// Whether the referee has said that our program has made a move.
#[cfg(target_os = "linux")]
pub(crate) fn has_moved() -> bool {
    HAS_MOVED.load(Ordering::SeqCst)
}

#[cfg(target_os = "linux")]
mod pipes {
    use std::io::{self, IoSlice, IoSliceMut};
    use std::mem::MaybeUninit;
    use std::os::fd::{BorrowedFd, OwnedFd};
    use std::os::unix::net::UnixStream;

    use rustix::net::{
        RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
        SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
    };

    const ROOM: usize = rustix::cmsg_space!(ScmRights(2));

    /// Sends an agent its program's stdin and stdout.
    pub fn send_pipes(lifeline: &UnixStream, ends: [BorrowedFd<'_>; 2]) -> io::Result<()> {
        let mut room = [MaybeUninit::uninit(); ROOM];
        let mut attached = SendAncillaryBuffer::new(&mut room);
        attached.push(SendAncillaryMessage::ScmRights(&ends));
        sendmsg(lifeline, &[IoSlice::new(&[0])], &mut attached, SendFlags::empty())?;
        Ok(())
    }

    /// Takes what [`send_pipes`] sent.
    pub fn receive_pipes() -> io::Result<[OwnedFd; 2]> {
        let mut room = [MaybeUninit::uninit(); ROOM];
        let mut attached = RecvAncillaryBuffer::new(&mut room);
        let flags = RecvFlags::CMSG_CLOEXEC;
        recvmsg(io::stdin(), &mut [IoSliceMut::new(&mut [0])], &mut attached, flags)?;
        let ends: Vec<_> = match attached.drain().next() {
            Some(RecvAncillaryMessage::ScmRights(ends)) => ends.collect(),
            _ => Vec::new(),
        };
        // The system leaves out the files that this process has no room for.
        ends.try_into().map_err(|_| nix::Error::EMFILE.into())
    }
}
