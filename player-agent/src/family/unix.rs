//! On macOS and other Unix systems the program has a process group of its own, which is killed.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use nix::sys::signal::{self, Signal};
use nix::unistd::Pid;

/// A program and its group. Dropping this kills them.
pub struct Family(Pid);

impl Family {
    pub fn start(mut command: Command, shares_terminal: bool) -> io::Result<(Child, Family)> {
        if !shares_terminal {
            command.process_group(0);
        }
        let child = command.spawn()?;
        let family = Family(Pid::from_raw(child.id() as i32));
        Ok((child, family))
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let kill_it_alone = |_| signal::kill(self.0, Signal::SIGKILL);
        let _ = signal::killpg(self.0, Signal::SIGKILL).or_else(kill_it_alone);
    }
}
