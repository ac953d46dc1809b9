//! `POST /api/ladder/versions`: a student's file, as it arrives.

use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::{Ladder, LadderSite};
use crate::common::lock;
use crate::competition::ladder::StudentId;
use crate::competition::ladder::uploads::Upload;
use crate::web::error::HttpError;

/// How long an upload may send nothing, and how long the rest of a refused one is waited for.
const IDLE_TIME: Duration = Duration::from_secs(30);

/// Only so many uploads arrive from one student at once, so nobody can fill the disk with halves.
const AT_ONCE_FOR_EACH: usize = 2;

/// An archive is unpacked in memory, so only so many are read at once.
const UNPACKED_AT_ONCE: usize = 2;

/// What an upload waits for.
pub struct Turns {
    arriving: Mutex<HashMap<StudentId, Arc<Semaphore>>>,
    unpacking: Arc<Semaphore>,
}

impl Default for Turns {
    fn default() -> Turns {
        Turns { arriving: Mutex::default(), unpacking: Arc::new(Semaphore::new(UNPACKED_AT_ONCE)) }
    }
}

#[derive(Deserialize)]
pub struct Named {
    #[serde(default)]
    file: String,
}

pub async fn receive(
    State(site): Ladder,
    Query(Named { file }): Query<Named>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json<Value>), HttpError> {
    let mut incoming = Incoming { body, is_being_sent: !headers.contains_key(header::EXPECT) };
    let taken = take(&site, &headers, file, &mut incoming).await;
    if taken.is_err() && incoming.is_being_sent {
        // Most clients read no answer until they have sent all. If we hung up, they would report a
        // broken connection, and not the reason.
        tokio::spawn(timeout(IDLE_TIME, async move {
            while let Ok(Some(_)) = incoming.next().await {}
        }));
    }
    Ok((StatusCode::CREATED, Json(taken?)))
}

async fn take(
    site: &Arc<LadderSite>,
    headers: &HeaderMap,
    file: String,
    incoming: &mut Incoming,
) -> Result<Value, HttpError> {
    let (student, announced) =
        (site.student_of(headers).await?.id, incoming.body.size_hint().lower());
    let turns = &site.upload_turns;
    let new_queue = || Arc::new(Semaphore::new(AT_ONCE_FOR_EACH));
    let queue = Arc::clone(lock(&turns.arriving).entry(student).or_insert_with(new_queue));
    let _turn = queue.acquire().await;

    let begin = move |site: &LadderSite| {
        Upload::begin(&site.folder, site.limits, student, &file, announced)
    };
    let mut upload = site.with_store(begin).await?;
    while let Some(bytes) = incoming.next().await? {
        upload.add(&bytes).map_err(|error| site.refusal(error))?;
    }
    // The thread holds the permit, since the student may leave meanwhile.
    let permit = Arc::clone(&turns.unpacking).acquire_owned().await;
    let finish = move |site: &LadderSite| {
        let _permit = permit;
        upload.finish(&site.folder)
    };
    let (version, is_new) = site.with_store(finish).await?;
    Ok(json!({ "version": version.number, "state": version.state, "new": is_new }))
}

struct Incoming {
    body: Body,
    /// False while the client is waiting to be told to go on, as curl does with a large file.
    is_being_sent: bool,
}

impl Incoming {
    /// The next piece; `None` at the end.
    async fn next(&mut self) -> Result<Option<Bytes>, HttpError> {
        self.is_being_sent = true;
        let frame = timeout(IDLE_TIME, poll_fn(|cx| Pin::new(&mut self.body).poll_frame(cx))).await;
        let frame =
            frame.map_err(|_| HttpError::TooSlow)?.transpose().map_err(|_| HttpError::CutOff)?;
        Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
    }
}
