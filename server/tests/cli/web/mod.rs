//! The HTTP routes. What the pages do with them is tested in Chromium, in `tests/browser`.

mod class;
mod course;
mod hosted;
#[cfg(target_os = "linux")]
mod ladder;
mod pausing;
mod practice;
mod replay;
mod resuming;
mod safety;
mod seats;
mod thoughts;
mod viewers;
mod wheels;

use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::client::IntoClientRequest;
use tungstenite::http::header::AUTHORIZATION;

use crate::support::{Folder, PATIENCE, Running, eventually};

/// A referee with pages, and a client for them that has no control link.
pub struct Site {
    referee: Running,
    host: String,
    /// Whether the client has opened the control link after all.
    is_owner: bool,
}

#[derive(Debug)]
pub struct Reply {
    status: u16,
    text: String,
    headers: ureq::http::HeaderMap,
}

impl Reply {
    /// The answer to a request that must have succeeded.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.status < 300, "{self:?}");
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    #[track_caller]
    fn is_refused(&self, status: u16, words: &str) {
        assert!(self.status == status && self.text.contains(words), "{self:?}");
    }
}

impl Site {
    fn start(folder: &Folder, words: &str) -> Site {
        Site::of(folder.start(words))
    }

    fn of(referee: Running) -> Site {
        let host = eventually("the address", || {
            let printed = referee.stdout() + &referee.stderr();
            Some(printed.split_once("http://")?.1.split_once('/')?.0.to_owned())
        });
        Site { referee, host, is_owner: false }
    }

    fn with_control_link(self) -> Site {
        Site { is_owner: true, ..self }
    }

    pub fn gui(folder: &Folder) -> Site {
        Site::start(folder, "gui --no-open --http 127.0.0.1:0 --port 0")
    }

    /// The header that the control link makes a page send.
    fn authority(&self) -> String {
        eventually("the control link", || {
            let printed = self.referee.stdout() + &self.referee.stderr();
            Some(format!("Bearer {}", printed.split_once("#control=")?.1.split_once('\n')?.0))
        })
    }

    /// A POST if there is a body, and else a GET.
    fn send(&self, path: &str, headers: &[(&str, &str)], body: Option<&[u8]>) -> Reply {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = config.timeout_global(Some(PATIENCE)).build().new_agent();
        let request = ureq::http::Request::builder().uri(format!("http://{}{path}", self.host));
        let request = headers.iter().fold(request, |request, &(k, v)| request.header(k, v));
        let request =
            if self.is_owner { request.header("authorization", self.authority()) } else { request };
        let response = match body {
            Some(body) => {
                let request = request.method("POST").header("content-type", "application/json");
                agent.run(request.body(body).unwrap())
            }
            None => agent.run(request.body(()).unwrap()),
        };
        let (parts, mut body) = response.unwrap().into_parts();
        let text = body.read_to_string().unwrap();
        Reply { status: parts.status.as_u16(), text, headers: parts.headers }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(path, &[], None)
    }

    fn post(&self, path: &str, body: Value) -> Reply {
        self.send(path, &[], Some(body.to_string().as_bytes()))
    }

    /// Starts a match, and gives its path.
    fn start_match(&self, request: Value) -> String {
        self.post("/api/matches", request).json();
        self.latest()
    }

    /// The path of the newest match.
    fn latest(&self) -> String {
        format!("/api/matches/{}", self.get("/api/matches").json()[0]["id"].as_str().unwrap())
    }

    fn control(&self, path: &str, action: &str) -> Reply {
        self.post(&format!("{path}/control"), json!({ "action": action }))
    }

    /// The state of the match at `path`, once it is as `wanted`.
    fn until(&self, path: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        eventually("the state", || Some(self.get(path).json()).filter(&wanted))
    }

    fn socket(&self, path: &str) -> Viewer {
        self.socket_with(path, None)
    }

    fn socket_with(&self, path: &str, authority: Option<&str>) -> Viewer {
        let mut request = format!("ws://{}{path}", self.host).into_client_request().unwrap();
        request.headers_mut().extend(authority.map(|key| (AUTHORIZATION, key.parse().unwrap())));
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Viewer(tungstenite::client(request, stream).unwrap().0)
    }
}

struct Viewer(WebSocket<TcpStream>);

impl Iterator for Viewer {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        loop {
            match self.0.read().unwrap() {
                tungstenite::Message::Text(text) => return Some(text.to_string()),
                tungstenite::Message::Close(_) => return None,
                _ => {}
            }
        }
    }
}

fn players(kinds: &[&str]) -> Value {
    kinds.iter().map(|kind| json!({ "kind": kind })).collect()
}
