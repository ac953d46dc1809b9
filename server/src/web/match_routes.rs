//! The routes under `/api/matches`.

use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::{State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::access::{Access, IsOwner, MayControl};
use super::error::HttpError;
use super::live::{ControlRequest, SeatRequest, Sitting, TurnAnswer};
use super::match_request::MatchRequest;
use super::matches::{Controlled, MatchPath, Matches};
use super::named_games::NamedGames;
use super::publisher::json_response;
use super::wire;
use crate::competition::store::seats::{StoredMatch, StoredSeats};
use crate::competition::store::stored::Stored;
use crate::referee::session::{Humans, Session, SessionOptions};
use crate::settings::Settings;

impl Matches {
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

    /// The routes that start new ones, whose logs go in `folder`. `first_port` is the value of
    /// `--port`.
    pub fn starting_routes(&self, folder: PathBuf, first_port: Option<u64>) -> Router {
        Router::new()
            .route("/api/command", post(command))
            .route("/api/matches", post(start))
            .with_state((self.clone(), folder, first_port))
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

/// Checks a request while its form is being filled in, so one that cannot work is no HTTP error.
async fn command(
    Extension(access): Extension<Arc<Access>>,
    Extension(named): Extension<NamedGames>,
    Json(request): Json<MatchRequest>,
) -> Json<Value> {
    Json(match request.resolve(access.address().ip(), &named) {
        Ok((settings, command)) => json!({ "command": command, "rules": settings.setup.rules }),
        Err(error) => json!({ "problem": error.to_string() }),
    })
}

async fn start(
    _: MayControl,
    State((matches, logs, first_port)): State<(Matches, PathBuf, Option<u64>)>,
    Extension(access): Extension<Arc<Access>>,
    Extension(named): Extension<NamedGames>,
    Json(request): Json<MatchRequest>,
) -> Result<(StatusCode, Json<Value>), HttpError> {
    let (mut settings, command) = request.resolve(access.address().ip(), &named)?;
    matches.make_room().await?;
    std::fs::create_dir_all(&logs).map_err(HttpError::NoLogFolder)?;
    settings.log.move_to(&logs);
    let kept = StoredSeats::load(&logs).map_err(HttpError::CannotStart)?.unwrap_or_default();
    let open = |settings| {
        Session::open(
            settings,
            SessionOptions { humans: Humans::Browser, ..SessionOptions::default() },
        )
    };
    // Only a match with a remote seat has a port that anybody needs to know.
    let first = first_port.filter(|_| settings.port > 0).map_or(settings.port, |port| port as u16);
    let mut ports = kept.ports_for_match(first, settings.players.len());
    let session = ports.find_map(|port| open(Settings { port, ..settings.clone() }).ok());
    // If all those are taken, any will do: the page shows them.
    let session = session.map_or_else(|| open(Settings { port: 0, ..settings }), Ok);
    let session = session.map_err(HttpError::CannotStart)?;
    let is_private = request.featured == Some(false);
    let entry = StoredMatch { request: Some(json!(request)), is_private, ..StoredMatch::default() };
    let live = matches.play(session, entry, &logs, &access).await?;
    Ok((StatusCode::CREATED, Json(json!({ "id": live.id, "command": command }))))
}
