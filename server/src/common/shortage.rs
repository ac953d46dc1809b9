//! Telling when the system has run out of something, which is never a player's fault.

use std::io;

/// What the system had no more of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shortage {
    OpenFiles,
    Processes,
    Memory,
}

impl Shortage {
    /// The shortage that made a call fail with `error`, if one did.
    pub fn of(error: &io::Error) -> Option<Shortage> {
        #[cfg(unix)]
        if let Some(nix::libc::EMFILE | nix::libc::ENFILE) = error.raw_os_error() {
            return Some(Shortage::OpenFiles);
        }
        match error.kind() {
            // It is what starting a process or a thread gives.
            io::ErrorKind::WouldBlock => Some(Shortage::Processes),
            io::ErrorKind::OutOfMemory => Some(Shortage::Memory),
            _ => None,
        }
    }

    pub fn fix(self) -> &'static str {
        match self {
            Shortage::OpenFiles => "raise `ulimit -n`, or play fewer tables at once",
            Shortage::Processes => "raise `ulimit -u`, or play fewer tables at once",
            Shortage::Memory => "free some memory, or play fewer tables at once",
        }
    }
}
