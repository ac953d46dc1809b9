//! Seccomp's user notification: the kernel suspends a program's system call, and its agent answers
//! it.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;

use nix::errno::Errno;
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::socket::MsgFlags;
use seccompiler::BpfProgram;
use syscalls::Sysno;

use crate::fd_passing;

nix::ioctl_readwrite!(receive_notification, b'!', 0, libc::seccomp_notif);
nix::ioctl_readwrite!(send_answer, b'!', 1, libc::seccomp_notif_resp);
nix::ioctl_write_ptr!(check_notification, b'!', 2, u64);
nix::ioctl_write_ptr!(add_file, b'!', 3, libc::seccomp_notif_addfd);

/// Where the suspended calls of one program arrive.
pub struct Listener(OwnedFd);

/// A suspended system call.
pub struct Call {
    id: u64,
    /// The thread that made it.
    pub thread: u32,
    pub name: &'static str,
    pub arguments: [u64; 6],
}

impl Listener {
    /// Applies `filter` to this thread, and returns the listener for the calls that it suspends.
    pub fn install(filter: &BpfProgram) -> io::Result<Listener> {
        let (len, filter) = (filter.len() as u16, filter.as_ptr().cast_mut().cast());
        let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
        // SAFETY: the filter outlives the call, which gives a new file that nothing else owns.
        unsafe {
            let program = libc::sock_fprog { len, filter };
            let file = Errno::result(libc::syscall(libc::SYS_seccomp, mode, flags, &program))?;
            Ok(Listener(OwnedFd::from_raw_fd(file as i32)))
        }
    }

    /// Sends it from the program's process to the agent's.
    pub fn send(self, channel: &UnixStream) -> io::Result<()> {
        fd_passing::send(channel, [self.0.as_fd()])
    }

    pub fn receive(channel: &UnixStream) -> io::Result<Listener> {
        let [file] = fd_passing::receive(channel, MsgFlags::MSG_DONTWAIT)?;
        Ok(Listener(file))
    }

    /// Waits for the next call. `None` once the program is gone.
    pub fn next(&self) -> Option<Call> {
        loop {
            let mut waiting = [PollFd::new(self.0.as_fd(), PollFlags::POLLIN)];
            if poll(&mut waiting, PollTimeout::NONE).is_err() {
                continue;
            }
            if !waiting[0].revents().is_some_and(|events| events.contains(PollFlags::POLLIN)) {
                return None;
            }
            // SAFETY: all zeros are a valid notification, which the kernel then fills in.
            let mut notification: libc::seccomp_notif = unsafe { std::mem::zeroed() };
            // This fails if a signal has interrupted the call since.
            if unsafe { receive_notification(self.0.as_raw_fd(), &mut notification) }.is_ok() {
                // The filter suspends only calls that `syscalls` knows by name.
                let (name, arguments) =
                    (Sysno::from(notification.data.nr).name(), notification.data.args);
                return Some(Call {
                    id: notification.id,
                    thread: notification.pid,
                    name,
                    arguments,
                });
            }
        }
    }

    /// Ends `call` with this result. The call itself is never made, since the program could change
    /// what it points to after our check. False if the caller no longer waits.
    pub fn answer(&self, call: &Call, result: Result<i64, Errno>) -> bool {
        let (val, error) = result.map_or_else(|error| (0, -(error as i32)), |value| (value, 0));
        let mut answer = libc::seccomp_notif_resp { id: call.id, val, error, flags: 0 };
        // SAFETY: the answer is initialised, and outlives the call.
        unsafe { send_answer(self.0.as_raw_fd(), &mut answer) }.is_ok()
    }

    /// Duplicates `file` into the calling process, and returns its descriptor there.
    pub fn share(&self, call: &Call, file: BorrowedFd<'_>, flags: u32) -> Result<i64, Errno> {
        let srcfd = file.as_raw_fd() as u32;
        let request = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd,
            newfd: 0,
            newfd_flags: flags,
        };
        // SAFETY: the request is initialised, and its file is open.
        unsafe { add_file(self.0.as_raw_fd(), &request) }.map(i64::from)
    }

    /// Up to `length` bytes from `address` in the caller's memory.
    pub fn read(&self, call: &Call, address: u64, length: usize) -> Result<Vec<u8>, Errno> {
        let memory = File::open(format!("/proc/{}/mem", call.thread)).map_err(|_| Errno::EACCES)?;
        // If the caller still waits, its thread id has not been reused.
        // SAFETY: the id outlives the call.
        unsafe { check_notification(self.0.as_raw_fd(), &call.id) }?;
        let mut bytes = vec![0; length];
        let count = memory.read_at(&mut bytes, address).map_err(|_| Errno::EFAULT)?;
        bytes.truncate(count);
        Ok(bytes)
    }
}
