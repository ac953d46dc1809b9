//! Noticing, in about 20 seconds, that the other end of a connection has vanished.
//!
//! A laptop that sleeps or loses its Wi-Fi sends no goodbye. A system that lacks one of these
//! options only notices later.

use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};

/// Has the system ask after the other end whenever the connection is quiet.
pub fn notice_when_idle(socket: &SockRef<'_>) {
    let (idle, interval) = (Duration::from_secs(5), Duration::from_secs(2));
    let probes = TcpKeepalive::new().with_time(idle).with_interval(interval);
    #[cfg(any(target_os = "linux", target_os = "macos", windows))]
    let probes = probes.with_retries(8);
    let _ = socket.set_tcp_keepalive(&probes);
}

/// The same, and on Linux also while bytes are on their way, when no probes are sent. That ends a
/// connection whose other end has long stopped reading, too.
pub fn notice(socket: &SockRef<'_>) {
    notice_when_idle(socket);
    #[cfg(target_os = "linux")]
    let _ = socket.set_tcp_user_timeout(Some(Duration::from_secs(20)));
}
