//! Noticing, in about 20 seconds, that the other end of a connection has vanished.
//!
//! A laptop that sleeps or loses its Wi-Fi sends no goodbye. A system that lacks one of these
//! options only notices later.

use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};

/// Turns on TCP keepalive, so that the system probes the other end of a quiet connection.
pub fn enable_keepalive(socket: &SockRef<'_>) {
    let (idle, interval) = (Duration::from_secs(5), Duration::from_secs(2));
    let probes = TcpKeepalive::new().with_time(idle).with_interval(interval);
    #[cfg(any(target_os = "linux", target_os = "macos", windows))]
    let probes = probes.with_retries(8);
    let _ = socket.set_tcp_keepalive(&probes);
}

/// Turns on TCP keepalive, and on Linux also `TCP_USER_TIMEOUT`, since no probes are sent while
/// bytes are unacknowledged. That also ends a connection whose other end has long stopped reading.
pub fn enable_detection(socket: &SockRef<'_>) {
    enable_keepalive(socket);
    #[cfg(target_os = "linux")]
    let _ = socket.set_tcp_user_timeout(Some(Duration::from_secs(20)));
}
