//! The routes of a match's wire: following it, and changing a seat's link.

use std::sync::Arc;

use axum::extract::WebSocketUpgrade;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use games::Seat;
use serde::Deserialize;

use super::access::{Access, presented_key};
use super::error::HttpError;
use super::live::wire::Onlooker;
use super::matches::{Controlled, MatchPath, Matches};
use crate::common::keys;
use crate::record::link::{Link, LinkAction};
use crate::settings::BadSetting;

pub fn routes() -> Router<Matches> {
    Router::new()
        .route("/api/matches/{id}/wire", get(follow))
        .route("/api/matches/{id}/seats/{seat}/link", post(change_link))
}

async fn follow(
    path: MatchPath,
    Extension(access): Extension<Arc<Access>>,
    headers: HeaderMap,
    request: WebSocketUpgrade,
) -> Result<Response, HttpError> {
    let given = presented_key(&headers);
    let onlooker = match given.and_then(|key| path.live.seat_with_key(key)) {
        _ if access.is_owner(&headers) => Onlooker::Owner,
        Some(seat) => Onlooker::Player(seat),
        None => Onlooker::Anyone,
    };
    if given.is_some() && onlooker == Onlooker::Anyone {
        tokio::time::sleep(keys::WRONG_KEY_DELAY).await;
    }
    path.live.follow_wire(request.protocols(["referee"]), onlooker)
}

/// A [`LinkAction`] as it is asked for. Unlike a log, it may hold nothing that is unknown.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
enum LinkRequest {
    Set { delay: Option<f64>, jitter: Option<f64>, split: Option<u64>, rate: Option<u64> },
    Freeze {},
    Thaw {},
    Cut {},
}

impl LinkRequest {
    fn action(self) -> Result<LinkAction, HttpError> {
        Ok(match self {
            LinkRequest::Set { delay, jitter, split, rate } => {
                let (delay, jitter) = (delay.unwrap_or(0.0), jitter.unwrap_or(0.0));
                let link =
                    Link { delay, jitter, split: split.unwrap_or(0), rate: rate.unwrap_or(0) };
                LinkAction::Set(link.checked().map_err(refusal)?)
            }
            LinkRequest::Freeze {} => LinkAction::Freeze,
            LinkRequest::Thaw {} => LinkAction::Thaw,
            LinkRequest::Cut {} => LinkAction::Cut,
        })
    }
}

fn refusal(problem: impl ToString) -> HttpError {
    HttpError::BadSetting(BadSetting::new(problem))
}

async fn change_link(
    Controlled(path): Controlled,
    Json(request): Json<LinkRequest>,
) -> Result<StatusCode, HttpError> {
    if path.live.is_over() {
        return Err(HttpError::MatchOver);
    }
    let links = path.live.wire().live_links.clone();
    let links = links.ok_or_else(|| {
        refusal("links cannot be changed in a tournament, or in a match with several tables")
    })?;
    let seats = links.seats();
    let seat = Seat::new(path.seat).filter(|seat| seat.index() < seats);
    let seat = seat.ok_or_else(|| refusal(format!("this match has seats 1 to {seats}")))?;
    links.change(seat, request.action()?);
    Ok(StatusCode::NO_CONTENT)
}
