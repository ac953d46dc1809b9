//! The routes under `/api/class` that follow and control the class that is open. Those under
//! `/api/tournament` are their older names.

use std::collections::BTreeMap;

use axum::extract::{Path, Query, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::classroom::Classroom;
use super::forfeits::Forfeit;
use super::live_class::ClassKind;
use crate::common::keys;
use crate::competition::plan::roster::Entrant;
use crate::competition::run::order::Order;
use crate::settings;
use crate::web::access::IsOwner;
use crate::web::error::HttpError;
use crate::web::tournament::samples::SampleGame;

impl Classroom {
    pub fn routes(&self) -> Router {
        Router::new()
            .route("/api/class", get(describe))
            .route("/api/class/state", get(fetch_state))
            .route("/api/class/live", get(follow_state))
            .route("/api/class/boards", get(follow_boards))
            .route("/api/class/student", get(follow_student))
            .route("/api/class/forfeits", get(forfeits))
            .route("/api/class/games/{batch}/{game}", get(game))
            .route("/api/class/keys", get(all_keys).post(check_key))
            .route("/api/class/control", post(control))
            .route("/api/tournament", get(fetch_state))
            .route("/api/tournament/live", get(follow_state))
            .route("/api/tournament/games", get(fetch_games))
            .route("/api/tournament/keys", get(all_keys))
            .route("/api/tournament/start", post(start))
            .with_state(self.clone())
    }
}

/// A name can have any character, so it is not part of a path.
#[derive(Deserialize)]
struct Named {
    name: String,
}

/// Null while no class is open. That is no error, since a page that waits for one keeps asking.
async fn describe(State(classroom): State<Classroom>) -> Json<Value> {
    Json(classroom.class().map_or(Value::Null, |class| {
        let students: Vec<_> = class.students().iter().map(|one| one.name.clone()).collect();
        json!({ "id": class.id, "kind": class.kind, "students": students })
    }))
}

async fn fetch_state(State(classroom): State<Classroom>) -> Result<Response, HttpError> {
    let class = classroom.class()?;
    class.runner.wake();
    Ok(class.state_publisher.fetch().await)
}

async fn follow_state(
    State(classroom): State<Classroom>,
    request: WebSocketUpgrade,
) -> Result<Response, HttpError> {
    let class = classroom.class()?;
    class.runner.wake();
    class.state_publisher.follow(request)
}

async fn follow_boards(
    State(classroom): State<Classroom>,
    request: WebSocketUpgrade,
) -> Result<Response, HttpError> {
    classroom.class()?.boards.follow(request)
}

async fn follow_student(
    State(classroom): State<Classroom>,
    Query(Named { name }): Query<Named>,
    request: WebSocketUpgrade,
) -> Result<Response, HttpError> {
    let class = classroom.class()?;
    class.runner.wake();
    class.student(&name)?.publisher.follow(request)
}

async fn fetch_games(State(classroom): State<Classroom>) -> Result<Response, HttpError> {
    let class = classroom.class()?;
    if class.kind != ClassKind::Tournament {
        return Err(HttpError::GameNotKept);
    }
    class.runner.wake();
    Ok(class.games_publisher.fetch().await)
}

async fn forfeits(
    State(classroom): State<Classroom>,
    Query(Named { name }): Query<Named>,
) -> Result<Json<Vec<Forfeit>>, HttpError> {
    let class = classroom.class()?;
    class.student(&name)?;
    class.archive.forfeits(name).await.map(Json)
}

async fn game(
    State(classroom): State<Classroom>,
    Path((batch, game)): Path<(u64, u64)>,
) -> Result<Json<SampleGame>, HttpError> {
    classroom.class()?.archive.game(batch, game).await.map(Json)
}

async fn all_keys(
    _: IsOwner,
    State(classroom): State<Classroom>,
) -> Result<Json<BTreeMap<String, String>>, HttpError> {
    let students = classroom.class()?.students().into_iter();
    Ok(Json(students.filter_map(|one| Some((one.name.clone(), one.key.clone()?))).collect()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KeyToCheck {
    name: String,
    key: String,
}

/// Says whether a student's page has the right key. A wrong guess takes as long as at the port.
async fn check_key(
    State(classroom): State<Classroom>,
    Json(KeyToCheck { name, key: given }): Json<KeyToCheck>,
) -> Result<Json<Value>, HttpError> {
    let student = classroom.class()?.student(&name)?;
    let is_right = student.key.as_ref().is_none_or(|key| keys::matches(key, &given));
    if !is_right {
        tokio::time::sleep(keys::WRONG_KEY_DELAY).await;
    }
    Ok(Json(json!({ "right": is_right })))
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
enum ControlRequest {
    Start,
    Speed { pause: f64 },
    Free { name: String },
    Add { name: String },
    Remove { name: String },
    ResetScores,
    Close,
}

async fn control(
    _: IsOwner,
    State(classroom): State<Classroom>,
    Json(request): Json<ControlRequest>,
) -> Result<StatusCode, HttpError> {
    let class = classroom.class()?;
    let order = match request {
        ControlRequest::Start => Order::Start,
        ControlRequest::Speed { pause } => Order::SetPause(settings::seconds(&pause.to_string())?),
        ControlRequest::Free { name } => Order::Free(class.student(&name)?.name.clone()),
        ControlRequest::Add { name } => Order::Add(Entrant::remote(&name)?),
        ControlRequest::Remove { name } => Order::Remove(class.student(&name)?.name.clone()),
        ControlRequest::ResetScores => Order::ResetScores,
        ControlRequest::Close => {
            // In a task of its own, it finishes even if the page that asked disconnects.
            let _ = tokio::spawn(async move { classroom.close().await }).await;
            return Ok(StatusCode::NO_CONTENT);
        }
    };
    class.order(order).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn start(_: IsOwner, State(classroom): State<Classroom>) -> Result<(), HttpError> {
    classroom.class()?.order(Order::Start).await
}
