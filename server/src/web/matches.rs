//! The routes under `/api/matches`, and the matches that they share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::extract::{FromRequestParts, Path, State, WebSocketUpgrade};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, RequestPartsExt, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::access::{Access, IsOwner, MayControl};
use super::error::HttpError;
use super::live::{ControlRequest, LiveMatch, Origin, SeatRequest, Sitting, TurnAnswer};
use super::match_request::MatchRequest;
use super::publisher::json_response;
use super::wire;
use crate::common::lock;
use crate::referee::control::Stop;
use crate::referee::session::{Humans, Session, SessionOptions};
use crate::settings::{LogTarget, Settings};

/// The most matches that run at once, and the most that are remembered.
const MAX_RUNNING: usize = 8;
const MAX_KEPT: usize = 32;

/// The matches of one site.
#[derive(Clone, Default)]
pub struct Matches {
    /// The newest first.
    own: Arc<Mutex<Vec<Arc<LiveMatch>>>>,
    /// A class's, the oldest first. It limits by itself how many of them run.
    of_class: Arc<Mutex<Vec<Arc<LiveMatch>>>>,
}

impl Matches {
    pub fn add(&self, live: &Arc<LiveMatch>) {
        if live.origin == Origin::Class {
            let mut all = lock(&self.of_class);
            // An older one stays while something else holds it: its table, or a page of the class.
            let recent = all.len().saturating_sub(MAX_KEPT);
            all.extract_if(..recent, |live| Arc::strong_count(live) == 1).count();
            return all.push(Arc::clone(live));
        }
        let mut all = lock(&self.own);
        all.insert(0, Arc::clone(live));
        if let Some(oldest) = all.iter().rposition(|live| live.is_over())
            && all.len() > MAX_KEPT
        {
            all.remove(oldest);
        }
    }

    /// The site's own matches and then a class's, each the newest first.
    fn all(&self) -> Vec<Arc<LiveMatch>> {
        let mut all = lock(&self.own).clone();
        all.extend(lock(&self.of_class).iter().rev().cloned());
        all
    }

    /// Sees that another match can run. A person has no clock, so the match of a page that
    /// was closed would wait for ever: the oldest such gives way.
    async fn make_room(&self) -> Result<(), HttpError> {
        loop {
            let running: Vec<_> =
                lock(&self.own).iter().filter(|l| !l.is_over()).cloned().collect();
            if running.len() < MAX_RUNNING {
                return Ok(());
            }
            let Some(idle) = running.iter().rfind(|live| live.is_abandoned()) else {
                return Err(HttpError::TooManyMatches { limit: MAX_RUNNING });
            };
            idle.stop(Stop::Asked("nobody had it open, and its room was needed".into())).await;
        }
    }

    /// Stops every match, and waits until their logs are closed and their players gone.
    pub async fn interrupt(&self) {
        let all = lock(&self.own).clone();
        let stops = all.into_iter().map(async |live| live.stop(Stop::Interrupted).await);
        tokio::task::JoinSet::from_iter(stops).join_all().await;
    }

    /// The routes that watch, control and play these matches.
    pub fn routes(&self) -> Router {
        Router::new()
            .route("/api/matches", get(list))
            .route("/api/matches/{id}", get(state))
            .route("/api/matches/{id}/live", get(follow_state))
            .route("/api/matches/{id}/control", post(control))
            .route("/api/matches/{id}/keys", get(keys))
            .route("/api/matches/{id}/seats/{seat}", post(take_seat))
            .route("/api/matches/{id}/seats/{seat}/answer", post(answer))
            .route("/api/matches/{id}/seats/{seat}/leave", post(leave_seat))
            .route("/api/matches/{id}/seats/{seat}/free", post(free_seat))
            .merge(wire::routes())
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

/// What a path under `/api/matches/ID` names.
pub(super) struct MatchPath {
    pub live: Arc<LiveMatch>,
    /// The number of the seat, or 0 if the path names none.
    pub seat: u8,
}

impl FromRequestParts<Matches> for MatchPath {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, matches: &Matches) -> Result<Self, HttpError> {
        #[derive(Deserialize)]
        struct Segments {
            id: String,
            #[serde(default)]
            seat: u8,
        }
        let Path(Segments { id, seat }) = parts.extract().await?;
        let live = matches.all().into_iter().find(|live| live.id == id);
        Ok(MatchPath { live: live.ok_or(HttpError::NoSuchMatch)?, seat })
    }
}

/// A [`MatchPath`] whose match the request may control.
pub(super) struct Controlled(pub MatchPath);

impl FromRequestParts<Matches> for Controlled {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, matches: &Matches) -> Result<Self, HttpError> {
        parts.extract::<MayControl>().await?;
        let path = MatchPath::from_request_parts(parts, matches).await?;
        if path.live.origin == Origin::Class {
            parts.extract::<IsOwner>().await?;
        }
        Ok(Controlled(path))
    }
}

async fn list(State(matches): State<Matches>) -> Json<Vec<Value>> {
    Json(matches.all().iter().map(|live| live.listing()).collect())
}

async fn state(path: MatchPath) -> Response {
    json_response(path.live.state_json())
}

async fn follow_state(path: MatchPath, request: WebSocketUpgrade) -> Result<Response, HttpError> {
    path.live.follow_state(request)
}

async fn control(
    Controlled(path): Controlled,
    Json(request): Json<ControlRequest>,
) -> Result<StatusCode, HttpError> {
    path.live.control(request).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Even on loopback this needs the control link, since the players may be on this machine.
async fn keys(_: IsOwner, path: MatchPath) -> Json<Vec<Option<String>>> {
    Json(path.live.keys())
}

async fn take_seat(
    path: MatchPath,
    Extension(access): Extension<Arc<Access>>,
    headers: HeaderMap,
    Json(request): Json<SeatRequest>,
) -> Result<Json<Sitting>, HttpError> {
    path.live.take_seat(path.seat, request, access.is_owner(&headers)).await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LeaveRequest {
    key: String,
}

async fn leave_seat(
    path: MatchPath,
    Json(request): Json<LeaveRequest>,
) -> Result<StatusCode, HttpError> {
    path.live.leave_seat(path.seat, &request.key).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn free_seat(Controlled(path): Controlled) -> Result<StatusCode, HttpError> {
    path.live.free_seat(path.seat).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn answer(path: MatchPath, Json(answer): Json<TurnAnswer>) -> Result<StatusCode, HttpError> {
    path.live.answer(path.seat, answer).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Checks a request. One that cannot work is an ordinary answer here: a form is being filled in.
async fn command(
    Extension(access): Extension<Arc<Access>>,
    Json(request): Json<MatchRequest>,
) -> Json<Value> {
    Json(match request.resolve(access.address().ip()) {
        Ok((settings, command)) => json!({ "command": command, "rules": settings.setup.rules }),
        Err(error) => json!({ "problem": error.to_string() }),
    })
}

async fn start(
    _: MayControl,
    State((matches, logs)): State<(Matches, PathBuf)>,
    Extension(access): Extension<Arc<Access>>,
    Json(request): Json<MatchRequest>,
) -> Result<(StatusCode, Json<Value>), HttpError> {
    let (mut settings, command) = request.resolve(access.address().ip())?;
    matches.make_room().await?;
    std::fs::create_dir_all(&logs).map_err(HttpError::NoLogFolder)?;
    if let LogTarget::Folder { folder, .. } = &mut settings.log {
        *folder = logs;
    }
    let open = |settings| {
        Session::open(
            settings,
            SessionOptions { humans: Humans::Browser, ..SessionOptions::default() },
        )
    };
    // If the usual ports are taken, any will do: the page shows them.
    let session = open(settings.clone()).or_else(|_| open(Settings { port: 0, ..settings }));
    let session = session.map_err(HttpError::CannotStart)?;
    let origin = if request.featured == Some(false) { Origin::Aside } else { Origin::Featured };
    let live = LiveMatch::new(&session, &access, origin);
    matches.add(&live);
    let answer = json!({ "id": live.id, "command": command });
    tokio::spawn(async move { live.play(session, Vec::new()).await });
    Ok((StatusCode::CREATED, Json(answer)))
}
