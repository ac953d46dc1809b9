//! The routes under `/api/logs`: the logs of one folder, and logs that are dropped on the page.
//!
//! A log's bytes are never served, since its header holds the seed. Pages get what an [`Index`]
//! makes of them.

mod index;

use std::collections::VecDeque;
use std::fs::{self, File, Metadata};
use std::future::poll_fn;
use std::io::{self, BufReader, Seek, Write};
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::time::{SystemTime, UNIX_EPOCH};

use axum::body::{Body, HttpBody};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::{Controller, Refusal};
use crate::common::keys;
use crate::common::lock;
use crate::record::Reader;
use index::Index;

/// The most logs that are listed, the newest first.
const MAX_LISTED: usize = 500;

/// The most logs that are kept open. A dropped log is gone once it is pushed out.
const MAX_OPEN: usize = 8;

/// The largest log in the folder that is opened, and the largest that can be dropped, in MiB.
const MAX_FILE: u64 = 4096;
const MAX_DROPPED: u64 = 256;

/// A file's size and time, which change when a match adds to it. `None` for a dropped log.
type Stamp = Option<(u64, Option<SystemTime>)>;

pub struct Logs {
    folder: PathBuf,
    /// The most recently used first.
    open: Mutex<VecDeque<(String, Stamp, Arc<Index>)>>,
    /// Logs are read through one at a time, so a class that opens the same one reads it once.
    indexing: Mutex<()>,
    /// Bounds the threads that work on files, and the uploads under way.
    workers: Arc<Semaphore>,
    uploads: Semaphore,
}

impl Logs {
    pub fn new(folder: PathBuf) -> Arc<Logs> {
        let (open, indexing) = Default::default();
        let (workers, uploads) = (Arc::new(Semaphore::new(4)), Semaphore::new(1));
        Arc::new(Logs { folder, open, indexing, workers, uploads })
    }

    pub fn routes(self: &Arc<Self>) -> Router {
        Router::new()
            .route("/api/logs", get(list).post(upload))
            .route("/api/logs/{name}", get(overview))
            .route("/api/logs/{name}/games/{game}", get(game))
            .with_state(Arc::clone(self))
    }

    /// A log's overview and the game nearest to `number`, for a page to start with.
    pub async fn opening(self: &Arc<Self>, name: String, number: u64) -> Result<Value, Refusal> {
        let both = self.work(move |logs| {
            let index = logs.index(&name)?;
            let game = index.game(number.min(index.games()).max(1));
            Ok(json!({ "log": index.overview, "game": game }))
        });
        both.await.map(|Json(both)| both)
    }

    /// Runs `job` away from the thread that serves the pages.
    async fn work(
        self: &Arc<Self>,
        job: impl FnOnce(&Logs) -> Result<Value, Refusal> + Send + 'static,
    ) -> Result<Json<Value>, Refusal> {
        let (logs, permit) = (Arc::clone(self), Arc::clone(&self.workers).acquire_owned().await);
        let done = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            job(&logs)
        });
        done.await.map_err(|error| failure(io::Error::other(error)))?.map(Json)
    }

    /// The file `name`, if it is a log directly in the folder. A link could lead out of it.
    fn locate(&self, name: &str) -> Option<(PathBuf, Metadata)> {
        let is_path = name.contains(['/', '\\']) || (cfg!(windows) && name.contains(':'));
        let is_log = !is_path && name.to_ascii_lowercase().ends_with(".jsonl");
        let path = is_log.then(|| self.folder.join(name))?;
        let metadata = fs::symlink_metadata(&path).ok().filter(Metadata::is_file)?;
        Some((path, metadata))
    }

    fn cached(&self, name: &str, is_fresh: impl Fn(&Stamp) -> bool) -> Option<Arc<Index>> {
        let mut open = lock(&self.open);
        let at = open.iter().position(|(known, stamp, _)| known == name && is_fresh(stamp))?;
        let entry = open.remove(at)?;
        open.push_front(entry);
        Some(Arc::clone(&open[0].2))
    }

    /// The index of `name` as the file is now.
    fn index(&self, name: &str) -> Result<Arc<Index>, Refusal> {
        let Some((path, metadata)) = self.locate(name) else {
            let problem = "there is no such log; pick one from the list, or drop it in again";
            let dropped = self.cached(name, Option::is_none);
            return dropped.ok_or((StatusCode::NOT_FOUND, problem.into()));
        };
        if metadata.len() > MAX_FILE << 20 {
            let problem = format!("the log is over {MAX_FILE} MiB; use `referee replay --game G`");
            return Err((StatusCode::PAYLOAD_TOO_LARGE, problem));
        }
        let stamp = Some((metadata.len(), metadata.modified().ok()));
        match self.cached(name, |known| *known == stamp) {
            Some(index) => Ok(index),
            None => Ok(self.read(name, stamp, File::open(path).map_err(failure)?)),
        }
    }

    fn read(&self, name: &str, stamp: Stamp, file: File) -> Arc<Index> {
        let _turn = lock(&self.indexing);
        self.cached(name, |known| *known == stamp).unwrap_or_else(|| {
            let index = Arc::new(Index::build(name, file));
            let mut open = lock(&self.open);
            open.retain(|(known, ..)| known != name);
            open.push_front((name.into(), stamp, Arc::clone(&index)));
            open.truncate(MAX_OPEN);
            index
        })
    }

    fn list(&self) -> Value {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let found = names.filter_map(|name| {
            let (path, metadata) = self.locate(&name)?;
            let since = metadata.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
            Some((std::cmp::Reverse(since.unwrap_or_default()), name, path, metadata.len()))
        });
        let mut found: Vec<_> = found.collect();
        found.sort();
        let logs = found.iter().take(MAX_LISTED).map(|(since, name, path, bytes)| {
            let header = File::open(path).ok().and_then(|f| Reader::open(BufReader::new(f)).ok());
            let mut line = json!({ "name": name, "bytes": bytes, "modified": since.0.as_secs() });
            if let Some((header, _)) = header {
                line["title"] = header.setup.rules.to_string().into();
                line["planned"] = header.setup.games.into();
                line["players"] = header.players.into_iter().map(|player| player.name).collect();
            }
            line
        });
        json!({ "logs": logs.collect::<Vec<_>>(), "total": found.len() })
    }
}

fn failure(error: io::Error) -> Refusal {
    (StatusCode::INTERNAL_SERVER_ERROR, format!("the log cannot be read: {error}"))
}

async fn list(State(logs): State<Arc<Logs>>) -> Result<Json<Value>, Refusal> {
    logs.work(|logs| Ok(logs.list())).await
}

async fn overview(
    State(logs): State<Arc<Logs>>,
    Path(name): Path<String>,
) -> Result<Json<Value>, Refusal> {
    logs.work(move |logs| Ok(logs.index(&name)?.overview.clone())).await
}

async fn game(
    State(logs): State<Arc<Logs>>,
    Path((name, number)): Path<(String, u64)>,
) -> Result<Json<Value>, Refusal> {
    let job = move |logs: &Logs| {
        // A log only grows, so an older index still serves the games that it has.
        let known = logs.cached(&name, |_| true).and_then(|index| index.game(number));
        let game = match known {
            Some(game) => Some(game),
            None => logs.index(&name)?.game(number),
        };
        game.ok_or((StatusCode::NOT_FOUND, format!("the log has no verified game {number}")))
    };
    logs.work(job).await
}

/// Keeps a dropped log in a temporary file that has no name, and so goes when we do.
async fn upload(
    _: Controller,
    State(logs): State<Arc<Logs>>,
    mut body: Body,
) -> Result<Json<Value>, Refusal> {
    let check_size = |bytes: u64| {
        let problem = || format!("the log is over {MAX_DROPPED} MiB; put it in the log folder");
        let fits = bytes <= MAX_DROPPED << 20;
        fits.then_some(()).ok_or_else(|| (StatusCode::PAYLOAD_TOO_LARGE, problem()))
    };
    check_size(body.size_hint().lower())?;
    let _turn = logs.uploads.acquire().await;
    let (mut file, mut size) = (tempfile::tempfile().map_err(failure)?, 0);
    while let Some(frame) = poll_fn(|cx| Pin::new(&mut body).poll_frame(cx)).await {
        let frame = frame.map_err(|error| failure(io::Error::other(error)))?;
        let data = frame.into_data().unwrap_or_default();
        size += data.len() as u64;
        check_size(size)?;
        file.write_all(&data).map_err(failure)?;
    }
    file.rewind().map_err(failure)?;
    let name = format!("dropped-{}", keys::new_key());
    logs.work(move |logs| Ok(logs.read(&name, None, file).overview.clone())).await
}
