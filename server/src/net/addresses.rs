//! Listening, and saying where others can reach us.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use player_agent::Shortage;
use tokio::net::{TcpListener, TcpSocket};

/// Listens on `address`. The error names the cause, and `flag` as the way to change the port.
pub fn listen(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    let attempt = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Unix this lets a restart have its port at once. On Windows it would steal ports.
        socket.set_reuseaddr(cfg!(unix))?;
        // Or another program could bind the same port, and take our connections.
        #[cfg(windows)]
        socket2::SockRef::from(&socket).set_exclusive_address(true)?;
        socket.bind(address)?;
        socket.listen(1024)
    };
    attempt().map_err(|error| {
        let (ip, port) = (address.ip(), address.port());
        anyhow::Error::msg(match error.kind() {
            ErrorKind::AddrInUse => format!(
                "port {port} is already in use on {ip}; stop what holds it, or choose another {flag}"
            ),
            ErrorKind::AddrNotAvailable => format!(
                "cannot listen on {ip}, which is not an address of this machine; try 0.0.0.0"
            ),
            _ => match Shortage::of(&error) {
                Some(shortage) => format!("cannot listen on {address}: {error}; {}", shortage.fix()),
                None => format!("cannot listen on {address}: {error}; choose another {flag}"),
            },
        })
    })
}

/// The addresses at which other machines can reach a socket that is bound to `bound`.
pub fn reachable(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return Vec::from_iter(Some(bound).filter(|ip| !ip.is_loopback()));
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let usable = interfaces.iter().filter(|found| !found.is_loopback() && !found.is_link_local());
    usable.map(if_addrs::Interface::ip).filter(|ip| ip.is_ipv4() || bound.is_ipv6()).collect()
}

/// The addresses to give out for a socket that is bound to `bound`. There is at least one.
pub fn for_players(bound: IpAddr) -> Vec<IpAddr> {
    let mut hosts = reachable(bound);
    if hosts.is_empty() {
        hosts.push(if bound.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { bound });
    }
    hosts
}

/// A line for each other address at which a socket that is bound to `address` can be reached.
/// Each begins with its line break.
pub fn from_other_machines(address: SocketAddr) -> String {
    let others = reachable(address.ip()).into_iter().filter(|&ip| ip != address.ip());
    let line = |ip| format!("\n  from another machine: {}", SocketAddr::new(ip, address.port()));
    others.map(line).collect()
}
