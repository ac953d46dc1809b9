//! The processes, threads, files and memory that the system may refuse us.

use std::io;
use std::path::Path;

/// What the system ran out of. That is no fault of a player.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("{}", self.fix())]
pub enum Shortage {
    /// Processes or threads.
    Processes,
    /// Open files, which include sockets and pipes.
    Files,
    /// Memory.
    Memory,
}

impl Shortage {
    /// The cause, and what to do about it.
    pub fn fix(self) -> &'static str {
        match self {
            // A thread is also refused when there is no room for its stack.
            Shortage::Processes => {
                "the system has no process or thread to spare (run fewer, or raise ulimit -u or -v)"
            }
            Shortage::Files => {
                "the system has no open file to spare (run fewer players, or raise ulimit -n)"
            }
            Shortage::Memory => "the system has no memory to spare (run fewer players)",
        }
    }

    /// The shortage that caused `error`, however it was wrapped since.
    pub fn behind(error: &anyhow::Error) -> Option<Shortage> {
        error.chain().find_map(|cause| Shortage::of(cause.downcast_ref()?))
    }

    /// The shortage that `error` reports. A non-blocking call also returns EAGAIN when it would
    /// block, so its caller must rule that out first.
    #[cfg(unix)]
    pub fn of(error: &io::Error) -> Option<Shortage> {
        use nix::errno::Errno;
        match Errno::from_raw(error.raw_os_error()?) {
            Errno::EAGAIN => Some(Shortage::Processes),
            Errno::EMFILE | Errno::ENFILE => Some(Shortage::Files),
            Errno::ENOMEM | Errno::ENOBUFS => Some(Shortage::Memory),
            _ => None,
        }
    }

    /// The shortage that `error` reports.
    #[cfg(not(unix))]
    pub fn of(error: &io::Error) -> Option<Shortage> {
        match error.raw_os_error()? {
            // ERROR_NO_PROC_SLOTS, ERROR_MAX_THRDS_REACHED
            89 | 164 => Some(Shortage::Processes),
            // ERROR_TOO_MANY_OPEN_FILES, WSAEMFILE
            4 | 10024 => Some(Shortage::Files),
            // ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY, ERROR_NO_SYSTEM_RESOURCES,
            // ERROR_COMMITMENT_LIMIT, WSAENOBUFS
            8 | 14 | 1450 | 1455 | 10055 => Some(Shortage::Memory),
            _ => None,
        }
    }
}

/// Whether the disk that holds `folder` is known to have less free space than `bytes`.
#[cfg(unix)]
pub fn has_less_room(folder: &Path, bytes: u64) -> bool {
    nix::sys::statvfs::statvfs(folder).is_ok_and(|disk| {
        // Some file systems do not count their files.
        let has_no_file_left = disk.files() > 0 && disk.files_available() == 0;
        let room = disk.blocks_available() as u128 * disk.fragment_size() as u128;
        disk.blocks() > 0 && (has_no_file_left || room < bytes.into())
    })
}

/// Free space is known only on Unix.
#[cfg(not(unix))]
pub fn has_less_room(_folder: &Path, _bytes: u64) -> bool {
    false
}

/// Starts a detached thread. `std::thread::spawn` would panic if it were refused.
pub(crate) fn spawn_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<()> {
    std::thread::Builder::new().spawn(work).map(drop)
}
