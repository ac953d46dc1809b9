//! Sending open file descriptors to another process, over a Unix socket.

use std::io::{self, IoSlice, IoSliceMut};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};

use nix::errno::Errno;
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg};

/// Sends `files`, attached to one byte, since a message cannot be empty.
pub fn send<const N: usize>(socket: impl AsFd, files: [BorrowedFd<'_>; N]) -> io::Result<()> {
    let (socket, files) = (socket.as_fd().as_raw_fd(), files.map(|file| file.as_raw_fd()));
    let attached = [ControlMessage::ScmRights(&files)];
    sendmsg::<()>(socket, &[IoSlice::new(&[0])], &attached, MsgFlags::empty(), None)?;
    Ok(())
}

/// Receives what [`send`] sent. The files are closed on exec.
#[expect(unsafe_code, reason = "nix returns the received descriptors as plain numbers")]
pub fn receive<const N: usize>(socket: impl AsFd, flags: MsgFlags) -> io::Result<[OwnedFd; N]> {
    let (socket, flags) = (socket.as_fd().as_raw_fd(), flags | MsgFlags::MSG_CMSG_CLOEXEC);
    let (mut byte, mut space) = ([0], nix::cmsg_space!([RawFd; N]));
    let mut data = [IoSliceMut::new(&mut byte)];
    let message = recvmsg::<()>(socket, &mut data, Some(&mut space), flags)?;
    // The kernel leaves out the files that would put this process over its limit.
    let Ok(Some(ControlMessageOwned::ScmRights(files))) = message.cmsgs().map(|mut all| all.next())
    else {
        return Err(Errno::EMFILE.into());
    };
    // SAFETY: the kernel has just opened these for this process, and nothing else owns them.
    let files = files.into_iter().map(|file| unsafe { OwnedFd::from_raw_fd(file) });
    Vec::from_iter(files).try_into().map_err(|_| Errno::EMFILE.into())
}
