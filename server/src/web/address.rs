//! The value of `--http`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use crate::settings::BadSetting;

/// The port of the pages, just below the seats' ports.
const PORT: u16 = 7400;

/// Where the pages are served: `PORT`, `HOST` or `HOST:PORT`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HttpAddress {
    pub socket: SocketAddr,
    /// The host's name, if it was given as one. Requests may then use it.
    pub name: Option<String>,
}

impl HttpAddress {
    /// This machine alone; port 0 is any free one.
    pub fn loopback(port: u16) -> HttpAddress {
        HttpAddress { socket: (Ipv4Addr::LOCALHOST, port).into(), name: None }
    }
}

impl Default for HttpAddress {
    fn default() -> HttpAddress {
        HttpAddress::loopback(PORT)
    }
}

const FIX: &str = "use a port, or an address such as 127.0.0.1:7400 or 0.0.0.0:7400";

impl FromStr for HttpAddress {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<HttpAddress, BadSetting> {
        let text = text.trim().trim_start_matches("http://").trim_end_matches('/');
        let ip = |host: &str| host.trim_matches(['[', ']']).parse::<IpAddr>().ok();
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if ip(text).is_none() => (host, Some(port)),
            _ if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", Some(text)),
            _ => (text, None),
        };
        let port = port.map_or(Ok(PORT), str::parse).map_err(|_| BadSetting::new(FIX))?;
        if host.is_empty() || host.eq_ignore_ascii_case("localhost") {
            return Ok(HttpAddress::loopback(port));
        }
        if let Some(ip) = ip(host) {
            return Ok(HttpAddress { socket: (ip, port).into(), name: None });
        }
        let found = (host, port).to_socket_addrs().ok();
        let socket = found.and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
        let socket =
            socket.ok_or_else(|| BadSetting(format!("no machine has that name; {FIX}")))?;
        Ok(HttpAddress { socket, name: Some(host.to_ascii_lowercase()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_part_can_be_left_out() {
        let read = |text: &str| text.parse::<HttpAddress>().map(|a| a.socket.to_string()).ok();
        for text in ["8080", ":8080", "LOCALHOST:8080", "http://127.0.0.1:8080/"] {
            assert_eq!(read(text).as_deref(), Some("127.0.0.1:8080"), "{text}");
        }
        assert_eq!(read("0.0.0.0").as_deref(), Some("0.0.0.0:7400"));
        assert_eq!(read("::1").as_deref(), Some("[::1]:7400"));
        assert_eq!(read("[::1]:80").as_deref(), Some("[::1]:80"));
        assert_eq!([read(""), read("70000"), read("0.0.0.0:x")], [None, None, None]);
    }
}
