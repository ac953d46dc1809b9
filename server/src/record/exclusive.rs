//! Opening a log so that no other referee can write it, while anyone can still read it.
//!
//! A lock on the whole file would not do: on Windows and on SMB shares it keeps readers out.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Opens `path` to read and write, making it if `is_new`. `None` if another referee has it.
pub fn open(path: &Path, is_new: bool) -> io::Result<Option<File>> {
    // NFS grants a write lock only on a file that is open for writing.
    let mut options = OpenOptions::new();
    // A log holds the seed, and a player may be another user of this machine.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    system::open(options.read(true).write(true).create_new(is_new), path)
}

/// Whether a referee has the log at `path`. One that we may not write may be another user's.
pub fn is_being_written(path: &Path) -> bool {
    match open(path, false) {
        Ok(file) => file.inspect(release).is_none(),
        Err(error) => error.kind() == io::ErrorKind::PermissionDenied,
    }
}

pub use system::release;

#[cfg(target_os = "linux")]
mod system {
    use nix::errno::Errno;
    use nix::fcntl::{FcntlArg, fcntl};
    use nix::libc;

    use super::*;

    /// Some network file systems have no locks; a log there is written without one.
    pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
        let file = options.open(path)?;
        let is_held = matches!(set_lock(&file, libc::F_WRLCK), Err(Errno::EAGAIN | Errno::EACCES));
        Ok((!is_held).then_some(file))
    }

    /// A player that another thread is launching shares the lock until it has started.
    pub fn release(file: &File) {
        let _ = set_lock(file, libc::F_UNLCK);
    }

    /// The lock is on one byte far past the end of any log, where nobody reads.
    fn set_lock(file: &File, kind: libc::c_int) -> nix::Result<libc::c_int> {
        let byte = libc::flock {
            l_type: kind as libc::c_short,
            l_whence: libc::SEEK_SET as libc::c_short,
            l_start: libc::off_t::MAX / 2,
            l_len: 1,
            l_pid: 0,
        };
        fcntl(file, FcntlArg::F_OFD_SETLK(&byte))
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
mod system {
    use std::fs::TryLockError;

    use super::*;

    /// These systems have no lock on a range that belongs to one open file.
    pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
        let file = options.open(path)?;
        Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
    }

    /// A player that another thread is launching shares the lock until it has started.
    pub fn release(file: &File) {
        let _ = file.unlock();
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    /// No lock is needed: the file is opened to be shared with anyone but a writer.
    pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
        match options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
            opened => opened.map(Some),
        }
    }

    pub fn release(_: &File) {}
}
