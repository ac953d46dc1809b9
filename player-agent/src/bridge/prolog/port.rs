//! The port that a `prolog:` client connects to, on every address that its machine's name has.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use socket2::{Domain, Socket, Type};

use crate::resources::Shortage;

/// A bridge holds the port only until its client connects, so several can take turns with it.
const PORT_WAIT: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(20);

/// One listener for each address, all with the same port. Never empty.
pub(super) struct ClientPort(Vec<TcpListener>);

impl ClientPort {
    /// Listens on loopback, and on each address that this machine's name stands for.
    pub fn open(port: u16) -> Result<ClientPort> {
        let named = (host_name(), 0).to_socket_addrs().into_iter().flatten().map(|at| at.ip());
        let mut addresses: Vec<IpAddr> = named.filter(IpAddr::is_ipv4).collect();
        addresses.push(Ipv4Addr::LOCALHOST.into());
        addresses.sort();
        addresses.dedup();
        let started = Instant::now();
        loop {
            match listen_on_all(&addresses, port) {
                Ok(listeners) if !listeners.is_empty() => return Ok(ClientPort(listeners)),
                Ok(_) => {
                    bail!("this machine has no IPv4 address for a prolog: client to connect to")
                }
                Err(error) if Shortage::of(&error).is_some() => {
                    return Err(error).context("cannot listen for the client");
                }
                Err(error) if is_in_use(&error) && started.elapsed() < PORT_WAIT => {}
                Err(error) => bail!(
                    "cannot listen on port {port} for the client ({error}): free it, or change \
                     the port in the client and use \"prolog:port=N COMMAND\""
                ),
            }
            std::thread::sleep(RETRY_PAUSE);
        }
    }

    pub fn number(&self) -> io::Result<u16> {
        Ok(self.0[0].local_addr()?.port())
    }

    /// A connection from this machine, if one is waiting.
    pub fn accept(&self) -> io::Result<Option<TcpStream>> {
        for listener in &self.0 {
            let (socket, peer) = match listener.accept() {
                Ok(accepted) => accepted,
                Err(error) if error.kind() == ErrorKind::WouldBlock => continue,
                Err(error) if Shortage::of(&error).is_some() => return Err(error),
                // A client that has already disconnected.
                Err(_) => continue,
            };
            // The host's name may be an address on the LAN, where others could connect too.
            if peer.ip().is_loopback() || peer.ip() == socket.local_addr()?.ip() {
                socket.set_nonblocking(false)?;
                socket.set_nodelay(true)?;
                return Ok(Some(socket));
            }
        }
        Ok(None)
    }
}

/// Whether the other end of `socket` is owned by a descendant of this process.
#[cfg(target_os = "linux")]
pub(super) fn is_from_our_program(socket: &TcpStream) -> bool {
    use procfs::process::{FDTarget, Process};

    let plain = |end: SocketAddr| (end.ip().to_canonical(), end.port());
    let ends = socket.peer_addr().ok().map(plain).zip(socket.local_addr().ok().map(plain));
    let mut all =
        [procfs::net::tcp, procfs::net::tcp6].into_iter().flat_map(|list| list()).flatten();
    let theirs =
        all.find(|one| Some((plain(one.local_address), plain(one.remote_address))) == ends);
    let below = crate::family::tree::descendants(nix::unistd::Pid::this());
    let mut files = below.flat_map(|id| Process::new(id.as_raw())?.fd()).flatten().flatten();
    theirs.is_some_and(|theirs| files.any(|file| file.target == FDTarget::Socket(theirs.inode)))
}

/// Only a sandboxed program's connection is in doubt.
#[cfg(not(target_os = "linux"))]
pub(super) fn is_from_our_program(_: &TcpStream) -> bool {
    true
}

/// Windows may call it a lack of permission when the holder has the port exclusively.
fn is_in_use(error: &io::Error) -> bool {
    error.kind() == ErrorKind::AddrInUse
        || (cfg!(windows) && error.kind() == ErrorKind::PermissionDenied)
}

fn listen_on_all(addresses: &[IpAddr], mut port: u16) -> io::Result<Vec<TcpListener>> {
    let mut listeners = Vec::new();
    for &address in addresses {
        match listen(SocketAddr::new(address, port)) {
            Err(error) if error.kind() == ErrorKind::AddrNotAvailable => {}
            listener => {
                let listener = listener?;
                port = listener.local_addr()?.port();
                listeners.push(listener);
            }
        }
    }
    Ok(listeners)
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // The last game's connection must not keep the port from the next game.
    #[cfg(unix)]
    socket.set_reuse_address(true)?;
    // Otherwise Windows lets another program bind the same port, and take our client.
    #[cfg(windows)]
    socket.set_exclusive_address(true)?;
    socket.bind(&address.into())?;
    socket.listen(16)?;
    socket.set_nonblocking(true)?;
    Ok(socket.into())
}

#[cfg(unix)]
fn host_name() -> String {
    nix::unistd::gethostname().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(not(unix))]
fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}
