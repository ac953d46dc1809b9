//! The routes under `/api/matches`, and the matches that they share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::extract::{FromRequestParts, Path, State, WebSocketUpgrade};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, RequestPartsExt, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::guard::needs_control_link;
use super::live::{Answer, Claim, Live, Steer, Stream};
use super::order::Order;
use super::{Controller, Gate, Refusal};
use crate::common::lock;
use crate::referee::control::Stop;
use crate::referee::session::{Humans, Options, Session};
use crate::settings::{LogTarget, Settings};

/// The most matches that run at once, and the most that are remembered.
const MAX_RUNNING: usize = 8;
const MAX_KEPT: usize = 32;

/// The matches of one site, the newest first.
#[derive(Clone, Default)]
pub struct Matches(Arc<Mutex<Vec<Arc<Live>>>>);

impl Matches {
    pub fn add(&self, live: &Arc<Live>) {
        let mut all = lock(&self.0);
        all.insert(0, Arc::clone(live));
        if let Some(oldest) = all.iter().rposition(|live| live.is_over())
            && all.len() > MAX_KEPT
        {
            all.remove(oldest);
        }
    }

    /// Sees that another match can run. A person has no clock, so the match of a Nim page that
    /// was closed would wait for ever: the oldest such gives way.
    async fn make_room(&self) -> Result<(), Refusal> {
        loop {
            let running: Vec<_> = lock(&self.0).iter().filter(|l| !l.is_over()).cloned().collect();
            if running.len() < MAX_RUNNING {
                return Ok(());
            }
            let Some(idle) = running.iter().rfind(|live| live.is_abandoned()) else {
                let problem = format!("{MAX_RUNNING} matches are running; stop one under Set up");
                return Err((StatusCode::TOO_MANY_REQUESTS, problem));
            };
            idle.stop(Stop::Asked("nobody had it open, and its room was needed".into())).await;
        }
    }

    /// Stops every match, and waits until their logs are closed and their players gone.
    pub async fn interrupt(&self) {
        let all = lock(&self.0).clone();
        let stops = all.into_iter().map(async |live| live.stop(Stop::Interrupted).await);
        tokio::task::JoinSet::from_iter(stops).join_all().await;
    }

    /// The routes that watch, steer and play these matches.
    pub fn routes(&self) -> Router {
        let stream = |stream| {
            get(async move |Found(live, _), request: WebSocketUpgrade| live.attach(stream, request))
        };
        Router::new()
            .route("/api/matches", get(list))
            .route("/api/matches/{id}", get(state))
            .route("/api/matches/{id}/live", stream(Stream::State))
            .route("/api/matches/{id}/wire", stream(Stream::Wire))
            .route("/api/matches/{id}/control", post(steer))
            .route("/api/matches/{id}/keys", get(keys))
            .route("/api/matches/{id}/seats/{seat}", post(claim))
            .route("/api/matches/{id}/seats/{seat}/answer", post(answer))
            .with_state(self.clone())
    }

    /// The routes that start new ones, whose logs go in `folder`.
    pub fn starting_routes(&self, folder: PathBuf) -> Router {
        Router::new()
            .route("/api/command", post(command))
            .route("/api/matches", post(start))
            .with_state((self.clone(), folder))
    }
}

/// The match that a path names, and the number of the seat, or 0.
struct Found(Arc<Live>, u8);

impl FromRequestParts<Matches> for Found {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, matches: &Matches) -> Result<Found, Refusal> {
        #[derive(Deserialize)]
        struct Names {
            id: String,
            #[serde(default)]
            seat: u8,
        }
        let names = parts.extract::<Path<Names>>().await;
        let Path(names) = names.map_err(|error| (error.status(), error.body_text()))?;
        let live = lock(&matches.0).iter().find(|live| live.id == names.id).cloned();
        let problem = || (StatusCode::NOT_FOUND, "there is no such match any more".into());
        live.map(|live| Found(live, names.seat)).ok_or_else(problem)
    }
}

fn bad_request(problem: String) -> Refusal {
    (StatusCode::BAD_REQUEST, problem)
}

async fn list(State(matches): State<Matches>) -> Json<Vec<Value>> {
    Json(lock(&matches.0).iter().map(|live| live.outline()).collect())
}

async fn state(Found(live, _): Found) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], live.state()).into_response()
}

async fn steer(
    _: Controller,
    Found(live, _): Found,
    Json(order): Json<Steer>,
) -> Result<StatusCode, Refusal> {
    live.steer(order).await.map(|()| StatusCode::NO_CONTENT).map_err(bad_request)
}

/// Even on loopback this needs the control link, since the players may be on this machine.
async fn keys(
    Found(live, _): Found,
    Extension(gate): Extension<Arc<Gate>>,
    headers: HeaderMap,
) -> Result<Json<Vec<Option<String>>>, Refusal> {
    gate.is_owner(&headers).then(|| Json(live.keys())).ok_or_else(needs_control_link)
}

async fn claim(
    Found(live, seat): Found,
    Extension(gate): Extension<Arc<Gate>>,
    headers: HeaderMap,
    Json(claim): Json<Claim>,
) -> Result<Json<Value>, Refusal> {
    let key = live.claim(seat, claim, gate.is_owner(&headers)).await?;
    Ok(Json(json!({ "key": key })))
}

async fn answer(
    Found(live, seat): Found,
    Json(answer): Json<Answer>,
) -> Result<StatusCode, Refusal> {
    live.answer(seat, answer).await.map(|()| StatusCode::NO_CONTENT)
}

/// Checks an order. One that cannot work is an ordinary answer here: a form is being filled in.
async fn command(Extension(gate): Extension<Arc<Gate>>, Json(order): Json<Order>) -> Json<Value> {
    Json(match order.settle(gate.address().ip()) {
        Ok((settings, command)) => json!({ "command": command, "rules": settings.setup.rules }),
        Err(problem) => json!({ "problem": problem }),
    })
}

async fn start(
    _: Controller,
    State((matches, logs)): State<(Matches, PathBuf)>,
    Extension(gate): Extension<Arc<Gate>>,
    Json(order): Json<Order>,
) -> Result<(StatusCode, Json<Value>), Refusal> {
    let (mut settings, command) = order.settle(gate.address().ip()).map_err(bad_request)?;
    matches.make_room().await?;
    let failure = |problem| (StatusCode::INTERNAL_SERVER_ERROR, problem);
    std::fs::create_dir_all(&logs).map_err(|error| {
        failure(format!("the log folder cannot be made: {error}; start with another --logs"))
    })?;
    if let LogTarget::Folder { folder, .. } = &mut settings.log {
        *folder = logs;
    }
    let open = |settings| {
        Session::open(settings, Options { humans: Humans::Browser, ..Options::default() })
    };
    // If the usual ports are taken, any will do: the page shows them.
    let session = open(settings.clone()).or_else(|_| open(Settings { port: 0, ..settings }));
    let session = session.map_err(|error| failure(format!("the match cannot start: {error:#}")))?;
    let live = Live::new(&session, &gate, order.featured.unwrap_or(true));
    matches.add(&live);
    let answer = json!({ "id": live.id, "command": command });
    tokio::spawn(async move { live.play(session, Vec::new()).await });
    Ok((StatusCode::CREATED, Json(answer)))
}
