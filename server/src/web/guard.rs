//! Who may ask for what: the Host and Origin checks, the control link and the security headers.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Refusal;
use crate::common::keys;
use crate::net::addresses;

/// The longest that a request may take, its body included.
const REQUEST_TIME: Duration = Duration::from_secs(300);

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Where a site listens, and the secret in its control link. Handlers get it as an `Extension`.
#[derive(Debug)]
pub struct Gate {
    address: SocketAddr,
    name: Option<String>,
    secret: String,
}

impl Gate {
    pub(super) fn new(address: SocketAddr, name: Option<String>) -> Gate {
        Gate { address, name, secret: keys::new_key() + &keys::new_key() }
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether other machines can reach the site.
    pub fn is_public(&self) -> bool {
        !self.address.ip().is_loopback()
    }

    /// The address of `path` for a browser on this machine.
    pub fn link(&self, path: &str) -> String {
        format!("http://{}{path}", from_here(self.address))
    }

    /// As [`Gate::link`], with the secret. It is in the fragment, which browsers never send.
    pub fn control_link(&self, path: &str) -> String {
        format!("{}#control={}", self.link(path), self.secret)
    }

    /// The addresses of `path` for other machines.
    pub fn public_links(&self, path: &str) -> Vec<String> {
        let port = self.address.port();
        let named = self.name.iter().map(|name| format!("{name}:{port}"));
        let ips = addresses::reachable(self.address.ip()).into_iter();
        let hosts = named.chain(ips.map(|ip| SocketAddr::new(ip, port).to_string()));
        hosts.map(|host| format!("http://{host}{path}")).collect()
    }

    /// Whether the request shows the control link's secret.
    pub fn is_owner(&self, headers: &HeaderMap) -> bool {
        let given = text(headers, header::AUTHORIZATION).and_then(|v| v.strip_prefix("Bearer "));
        given.is_some_and(|given| keys::matches(&self.secret, given))
    }

    /// Whether the request may start and stop things.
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
            Ok(ip) => ip.is_loopback() || self.is_public(),
            Err(_) => name == "localhost" || Some(name) == self.name,
        }
    }

    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let Some(host) = text(headers, header::HOST).filter(|host| self.answers_to(host)) else {
            let fix = "use its IP address, or start it with --http NAME:PORT";
            let problem = format!("the referee does not answer to this Host; {fix}");
            return Err((StatusCode::FORBIDDEN, problem));
        };
        let own = format!("http://{host}");
        let is_own = |origin: &HeaderValue| origin.as_bytes().eq_ignore_ascii_case(own.as_bytes());
        if !headers.get(header::ORIGIN).is_none_or(is_own) {
            let problem = "a page from another site cannot use the referee; open its own address";
            return Err((StatusCode::FORBIDDEN, problem.into()));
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

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// The layer around every route.
pub(super) async fn check(
    State(gate): State<Arc<Gate>>,
    mut request: Request,
    next: Next,
) -> Response {
    let mut response = match gate.admit(request.headers()) {
        Ok(()) => {
            request.extensions_mut().insert(gate);
            let late = (StatusCode::REQUEST_TIMEOUT, "the request took too long; try again");
            let answer = tokio::time::timeout(REQUEST_TIME, next.run(request)).await;
            answer.unwrap_or_else(|_| late.into_response())
        }
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Proof that a request may start and stop things: any on loopback, or else the control link's.
pub struct Controller;

impl<S: Sync> FromRequestParts<S> for Controller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Controller, Refusal> {
        let gate = parts.extensions.get::<Arc<Gate>>();
        let allowed = gate.is_some_and(|gate| gate.may_control(&parts.headers));
        allowed.then_some(Controller).ok_or_else(needs_control_link)
    }
}

pub(super) fn needs_control_link() -> Refusal {
    let problem = "this needs the control link, which the referee printed when it started";
    (StatusCode::FORBIDDEN, problem.into())
}
