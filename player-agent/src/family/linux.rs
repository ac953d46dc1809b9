//! On Linux the agent is a subreaper: it adopts orphans, so it can kill even a process that has
//! left its group. And the kernel kills the program's group if the agent itself is killed.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc;
use nix::sys::prctl;

use super::tree;

/// A program and all that it has started. Dropping this kills them.
pub struct Family {
    /// A pipe that carries nothing. However this process ends, the system closes one end first,
    /// and the other then sends SIGKILL.
    kill_switch: Option<(PipeReader, PipeWriter)>,
}

impl Family {
    pub fn start(mut command: Command, shares_terminal: bool) -> io::Result<(Child, Family)> {
        prctl::set_child_subreaper(true)?;
        // So that `killall -9 referee` leaves us alive to end the program.
        prctl::set_name(c"player-agent")?;
        if !shares_terminal {
            command.process_group(0);
        }
        let (reader, writer) = io::pipe()?;
        let mut family = Family { kill_switch: None };
        let child = command.spawn()?;
        // A negative id names a process group.
        let target = if shares_terminal { child.id() as i32 } else { -(child.id() as i32) };
        for end in [reader.as_fd(), writer.as_fd()] {
            match kill_when_other_end_closes(end, target) {
                Ok(()) | Err(Errno::ESRCH) => {}
                Err(error) => return Err(error.into()),
            }
        }
        family.kill_switch = Some((reader, writer));
        Ok((child, family))
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // The whole group dies at once, so no process can fork while we search for the rest.
        self.kill_switch = None;
        tree::kill_children(&[]);
    }
}

/// The kernel remembers the process or the group, not its number, so a later one is never hit.
#[expect(unsafe_code, reason = "no library wraps these two requests")]
fn kill_when_other_end_closes(end: BorrowedFd<'_>, target: i32) -> nix::Result<()> {
    const F_SETSIG: i32 = 10;
    for (request, value) in [(libc::F_SETOWN, target), (F_SETSIG, libc::SIGKILL)] {
        // SAFETY: the file is open, and both requests take a plain number.
        Errno::result(unsafe { libc::fcntl(end.as_raw_fd(), request, value) })?;
    }
    fcntl(end, FcntlArg::F_SETFL(OFlag::O_ASYNC)).map(drop)
}
