//! Our ends of a launched program's stdin and stdout.
//!
//! They are real pipes, since a program cannot open `/dev/stdin` on a socket.

#[cfg(target_os = "linux")]
pub struct Pipes {
    /// `None` once it is closed.
    pub input: Option<tokio::net::unix::pipe::Sender>,
    pub output: tokio::net::unix::pipe::Receiver,
}

/// Other systems leave a program's pipes to its agent.
#[cfg(not(target_os = "linux"))]
pub enum Pipes {}

#[cfg(target_os = "linux")]
impl Pipes {
    /// Makes the pipes, and sends the program's ends to its agent.
    pub(super) fn send_through(
        lifeline: &std::os::unix::net::UnixStream,
    ) -> std::io::Result<Pipes> {
        use std::os::fd::AsFd;

        use tokio::net::unix::pipe::{Receiver, Sender};

        let ((stdin, input), (output, stdout)) = (std::io::pipe()?, std::io::pipe()?);
        player_agent::fd_passing::send(lifeline, [stdin.as_fd(), stdout.as_fd()])?;
        Ok(Pipes {
            input: Some(Sender::from_owned_fd(input.into())?),
            output: Receiver::from_owned_fd(output.into())?,
        })
    }
}
