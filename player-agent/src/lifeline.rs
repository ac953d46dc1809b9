//! The lifeline: a launched agent's standard input, whose other end the referee holds.
//!
//! The system closes that end however the referee ends, even by `kill -9`, which no signal or
//! message could report. The agent then ends too.
//!
//! When the referee talks to a program itself, the lifeline is a socket. It first carries the
//! program's ends of the two pipes, and later one byte, when the program has made a move.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::family;
use crate::resources::spawn_thread;

static HAS_MOVED: AtomicBool = AtomicBool::new(false);

/// From now on, this process and its program end when standard input closes, even during a search.
pub(crate) fn watch() -> io::Result<()> {
    // Our program may have stopped us, and we must be running to see it close.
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

/// Receives the program's standard input and output, which the referee sends first.
#[cfg(target_os = "linux")]
pub(crate) fn receive_pipes() -> io::Result<[std::os::fd::OwnedFd; 2]> {
    crate::fd_passing::receive(io::stdin(), nix::sys::socket::MsgFlags::empty())
}
