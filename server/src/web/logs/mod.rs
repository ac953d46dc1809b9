//! The routes under `/api/logs`: the logs of one folder, and logs that are dropped on the page.
//!
//! A log's bytes are never served, since its header holds the seed. Pages get what its index
//! makes of them.

mod folder;
mod index;
mod reviews;
mod tail;

use std::future::poll_fn;
use std::io::{self, Seek, Write};
use std::pin::Pin;
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde_json::Value;

pub use folder::LogFolder;
pub use reviews::SharedReviews;
pub use tail::games_in;

use super::access::{Access, MayControl};
use super::error::HttpError::{self, UnreadableLog};
use crate::common::keys;

/// The largest log that can be dropped on the page.
const MAX_DROPPED_MIB: u64 = 256;

pub fn routes(logs: &Arc<LogFolder>) -> Router {
    Router::new()
        .route("/api/logs", get(list).post(upload))
        .route("/api/logs/{name}", get(overview))
        .route("/api/logs/{name}/games/{game}", get(game))
        .route("/api/logs/{name}/games/{game}/review", get(review))
        .with_state(Arc::clone(logs))
}

async fn list(State(logs): State<Arc<LogFolder>>) -> Result<Json<Value>, HttpError> {
    logs.in_background(|logs| Ok(logs.read_listing())).await.map(Json)
}

async fn overview(
    State(logs): State<Arc<LogFolder>>,
    Path(name): Path<String>,
) -> Result<Json<Value>, HttpError> {
    logs.in_background(move |logs| Ok(logs.index(&name)?.overview.clone())).await.map(Json)
}

async fn game(
    State(logs): State<Arc<LogFolder>>,
    Path((name, number)): Path<(String, u64)>,
    Extension(access): Extension<Arc<Access>>,
    headers: HeaderMap,
) -> Result<Json<Value>, HttpError> {
    logs.game(name, number, access.is_owner(&headers)).await.map(Json)
}

async fn review(
    State(logs): State<Arc<LogFolder>>,
    Path((name, number)): Path<(String, u64)>,
) -> Result<Json<Value>, HttpError> {
    logs.review(name, number).await.map(Json)
}

/// Keeps a dropped log in a temporary file that has no name, and so is deleted when this process
/// ends.
async fn upload(
    _: MayControl,
    State(logs): State<Arc<LogFolder>>,
    mut body: Body,
) -> Result<Json<Value>, HttpError> {
    check_upload_size(body.size_hint().lower())?;
    let _permit = logs.uploads.acquire().await;
    let mut file = tempfile::tempfile().map_err(UnreadableLog)?;
    let mut size = 0;
    while let Some(frame) = poll_fn(|cx| Pin::new(&mut body).poll_frame(cx)).await {
        let frame = frame.map_err(|error| UnreadableLog(io::Error::other(error)))?;
        let data = frame.into_data().unwrap_or_default();
        size += data.len() as u64;
        check_upload_size(size)?;
        file.write_all(&data).map_err(UnreadableLog)?;
    }
    file.rewind().map_err(UnreadableLog)?;
    let name = format!("dropped-{}", keys::new_key());
    logs.in_background(move |logs| Ok(logs.read(&name, None, file).overview.clone()))
        .await
        .map(Json)
}

fn check_upload_size(bytes: u64) -> Result<(), HttpError> {
    if bytes > MAX_DROPPED_MIB << 20 {
        return Err(HttpError::UploadTooLarge { limit_mib: MAX_DROPPED_MIB });
    }
    Ok(())
}
