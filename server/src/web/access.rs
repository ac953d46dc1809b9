//! Who may ask for what: the Host and Origin checks, and the control link.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, header};

use super::error::HttpError;
use super::public_url::PublicUrl;
use crate::common::{keys, lock};
use crate::net::addresses;

/// Where a site listens, and the secret in its control link. Handlers get it as an `Extension`.
#[derive(Debug)]
pub struct Access {
    address: SocketAddr,
    name: Option<String>,
    /// Where a proxy shows the site, if one does.
    url: Option<PublicUrl>,
    secret: String,
    /// Can be traded for the control link, once.
    ticket: Mutex<Option<String>>,
    /// New at each start, so that a page can tell that the referee is not the one that it knew.
    pub(super) run: HeaderValue,
}

impl Access {
    pub(super) fn new(address: SocketAddr, name: Option<String>) -> Access {
        let run = keys::new_key().parse().expect("a key is letters and digits");
        Access {
            address,
            name,
            url: None,
            secret: keys::new_key() + &keys::new_key(),
            ticket: Mutex::default(),
            run,
        }
    }

    /// The same, for a site whose links outlive a restart.
    pub(super) fn lasting(&self, secret: String, url: Option<PublicUrl>) -> Access {
        Access { secret, url, ..Access::new(self.address, self.name.clone()) }
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The value of `--http` that opens a site at this same address.
    pub fn as_flag(&self) -> String {
        let named = self.name.as_ref().map(|name| format!("{name}:{}", self.address.port()));
        named.unwrap_or_else(|| self.address.to_string())
    }

    /// Whether other machines can reach the site.
    pub fn is_public(&self) -> bool {
        !self.address.ip().is_loopback() || self.url.is_some()
    }

    /// The address of `path` for a browser on this machine.
    pub fn link(&self, path: &str) -> String {
        match &self.url {
            Some(url) => format!("{url}{path}"),
            None => format!("http://{}{path}", from_here(self.address)),
        }
    }

    /// The address of `path` that most browsers can open.
    pub fn link_for_others(&self, path: &str) -> String {
        self.public_links(path).into_iter().next().unwrap_or_else(|| self.link(path))
    }

    /// As [`Access::link`], with the secret. It is in the fragment, which browsers never send.
    pub fn control_link(&self, path: &str) -> String {
        format!("{}#control={}", self.link(path), self.secret)
    }

    /// A link that leads to the control link once. It is for a browser's command line, which every
    /// user of the machine can read.
    pub fn link_for_one_use(&self) -> String {
        let ticket = keys::new_key() + &keys::new_key();
        self.link(&format!("/enter/{}", lock(&self.ticket).insert(ticket)))
    }

    /// Where such a link leads.
    pub(super) fn redeem(&self, given: &str) -> String {
        match lock(&self.ticket).take_if(|ticket| keys::matches(ticket, given)) {
            Some(_) => format!("/#control={}", self.secret),
            None => "/".into(),
        }
    }

    /// The addresses of `path` for other machines.
    pub fn public_links(&self, path: &str) -> Vec<String> {
        if self.url.is_some() {
            return vec![self.link(path)];
        }
        let port = self.address.port();
        let named = self.name.iter().map(|name| format!("{name}:{port}"));
        let ips = addresses::reachable(self.address.ip()).into_iter();
        let hosts = named.chain(ips.map(|ip| SocketAddr::new(ip, port).to_string()));
        hosts.map(|host| format!("http://{host}{path}")).collect()
    }

    /// Whether the request shows the control link's secret.
    pub fn is_owner(&self, headers: &HeaderMap) -> bool {
        presented_key(headers).is_some_and(|given| keys::matches(&self.secret, given))
    }

    /// Whether the request may start and stop a match that is not a class's.
    pub fn may_control(&self, headers: &HeaderMap) -> bool {
        !self.is_public() || self.is_owner(headers)
    }

    /// Another site can point a name of its own at this machine, so only names that we know
    /// will do. It cannot do that with an IP address. Any port will do, for tunnels.
    fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().to_ascii_lowercase();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            _ if host.contains('@') => false,
            _ if self.url.as_ref().is_some_and(|url| url.host() == name) => true,
            Ok(ip) => ip.is_loopback() || self.is_public(),
            Err(_) => name == "localhost" || Some(name) == self.name,
        }
    }

    /// Refuses a request that another site may have had a browser send.
    pub(super) fn check_origin(&self, headers: &HeaderMap) -> Result<(), HttpError> {
        let host = text(headers, header::HOST).filter(|host| self.answers_to(host));
        let host = host.ok_or(HttpError::UnknownHost)?;
        let own = [Some(format!("http://{host}")), self.url.as_ref().map(PublicUrl::to_string)];
        let is_own = |origin: &HeaderValue| {
            own.iter().flatten().any(|own| origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()))
        };
        if !headers.get(header::ORIGIN).is_none_or(is_own) {
            return Err(HttpError::ForeignOrigin);
        }
        Ok(())
    }
}

/// Where this machine reaches a socket that is bound to `address`.
pub fn from_here(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        ip if !ip.is_unspecified() => {}
        IpAddr::V4(_) => address.set_ip(std::net::Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(_) => address.set_ip(std::net::Ipv6Addr::LOCALHOST.into()),
    }
    address
}

/// The secret or the key that a request presents. A browser can add no header to a WebSocket, so
/// there it is the name of a protocol.
pub(super) fn presented_key(headers: &HeaderMap) -> Option<&str> {
    let bearer = text(headers, header::AUTHORIZATION).and_then(|v| v.strip_prefix("Bearer "));
    let mut protocols =
        text(headers, header::SEC_WEBSOCKET_PROTOCOL).unwrap_or_default().split(',');
    bearer.or_else(|| protocols.find_map(|protocol| protocol.trim().strip_prefix("key.")))
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// Proof that a request may start and stop a match: any on loopback, or else the control link's.
pub struct MayControl;

impl<S: Sync> FromRequestParts<S> for MayControl {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<MayControl, HttpError> {
        let access = parts.extensions.get::<Arc<Access>>();
        let allowed = access.is_some_and(|access| access.may_control(&parts.headers));
        allowed.then_some(MayControl).ok_or(HttpError::NeedsControlLink)
    }
}

/// Proof that a request has the control link. A class always needs it: students may be users of the
/// same machine, or come through a proxy on it.
pub struct IsOwner;

impl<S: Sync> FromRequestParts<S> for IsOwner {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<IsOwner, HttpError> {
        let access = parts.extensions.get::<Arc<Access>>();
        let allowed = access.is_some_and(|access| access.is_owner(&parts.headers));
        allowed.then_some(IsOwner).ok_or(HttpError::NeedsControlLink)
    }
}
