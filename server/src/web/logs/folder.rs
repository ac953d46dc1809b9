//! The logs that can be replayed: finding them, listing them, and keeping a few indexed.

use std::collections::VecDeque;
use std::fs::{File, Metadata};
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::index::LogIndex;
use super::reviews::SharedReviews;
use super::tail::games_in;
use crate::common::lock;
use crate::record::played::USUAL_REVIEW;
use crate::record::{Reader, is_being_written, log_metadata, logs_in};
use crate::web::error::HttpError;
use crate::web::review::shown_review;

/// The most logs that are listed, the newest first.
const MAX_LISTED: usize = 500;

/// The most logs that are kept open. A dropped log is gone once it is pushed out.
const MAX_OPEN: usize = 8;

/// The largest log in the folder that is opened.
const MAX_FILE_MIB: u64 = 4096;

/// A file's size and time, which change when a match adds to it. `None` for a dropped log.
type FileVersion = Option<(u64, Option<SystemTime>)>;

pub struct LogFolder {
    folder: PathBuf,
    /// The most recently used first.
    open: Mutex<VecDeque<(String, FileVersion, Arc<LogIndex>)>>,
    /// Logs are read through one at a time, so a class that opens the same one reads it once.
    indexing: Mutex<()>,
    /// Bounds the threads that work on files.
    workers: Arc<Semaphore>,
    reviews: SharedReviews,
    /// Bounds the uploads under way, and so the disk that they take.
    pub(super) uploads: Semaphore,
}

impl LogFolder {
    pub fn new(folder: PathBuf) -> Arc<LogFolder> {
        let (open, indexing) = Default::default();
        let (workers, uploads) = (Arc::new(Semaphore::new(4)), Semaphore::new(1));
        let reviews = SharedReviews::new();
        Arc::new(LogFolder { folder, open, indexing, workers, reviews, uploads })
    }

    pub async fn game(
        self: &Arc<Self>,
        name: String,
        number: u64,
        is_owner: bool,
    ) -> Result<Value, HttpError> {
        let path = self.folder.join(&name);
        let hides_info = move || !is_owner && is_being_written(&path);
        self.of_a_game(name, number, move |index, number| index.game(number, &hides_info)).await
    }

    pub async fn review(self: &Arc<Self>, name: String, number: u64) -> Result<Value, HttpError> {
        let find = |index: &LogIndex, number| Some((index.played(number)?, index.identity()));
        let (played, identity) = self.of_a_game(name, number, find).await?;
        let (fingerprint, played) = (played.fingerprint(), Arc::new(played));
        let searched = Arc::clone(&played);
        let review = self.reviews.get(fingerprint, move || searched.review(USUAL_REVIEW)).await;
        let review = review.map_err(|error| HttpError::UnreadableLog(io::Error::other(error)))?;
        let mut shown = shown_review(&played, &*review.ok_or(HttpError::NoSearch)?);
        [shown["commitment"], shown["digest"]] = identity;
        Ok(shown)
    }

    async fn of_a_game<T: Send + 'static>(
        self: &Arc<Self>,
        name: String,
        number: u64,
        read: impl Fn(&LogIndex, u64) -> Option<T> + Send + 'static,
    ) -> Result<T, HttpError> {
        let job = move |logs: &LogFolder| {
            let known = logs.index_of_beginning(&name).and_then(|index| read(&index, number));
            match known {
                Some(game) => Ok(game),
                None => read(&*logs.index(&name)?, number).ok_or(HttpError::NoSuchGame(number)),
            }
        };
        self.in_background(job).await
    }

    /// A log's overview and the game nearest to `number`, for a page to start with.
    pub async fn overview_and_game(
        self: &Arc<Self>,
        name: String,
        number: u64,
    ) -> Result<Value, HttpError> {
        let job = move |logs: &LogFolder| {
            let index = logs.index(&name)?;
            let game = index.game(number.min(index.last_game()).max(1), || {
                is_being_written(&logs.folder.join(&name))
            });
            Ok(json!({ "log": index.overview, "game": game }))
        };
        self.in_background(job).await
    }

    /// Runs `job` away from the thread that serves the pages.
    pub(super) async fn in_background<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&LogFolder) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        let (logs, permit) = (Arc::clone(self), Arc::clone(&self.workers).acquire_owned().await);
        let done = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            job(&logs)
        });
        done.await.map_err(|error| HttpError::UnreadableLog(io::Error::other(error)))?
    }

    /// The file `name`, if it is a log directly in the folder.
    pub fn locate(&self, name: &str) -> Option<(PathBuf, Metadata)> {
        let is_path = name.contains(['/', '\\']) || (cfg!(windows) && name.contains(':'));
        let path = (!is_path).then(|| self.folder.join(name))?;
        log_metadata(&path).map(|metadata| (path, metadata))
    }

    fn cached(&self, name: &str, is_fresh: impl Fn(&FileVersion) -> bool) -> Option<Arc<LogIndex>> {
        let mut open = lock(&self.open);
        let at = open.iter().position(|(known, version, _)| known == name && is_fresh(version))?;
        let entry = open.remove(at)?;
        open.push_front(entry);
        Some(Arc::clone(&open[0].2))
    }

    /// An earlier index of a log that a match is still adding to. It serves the games that it has,
    /// so that a long log is not read through again for each of them.
    fn index_of_beginning(&self, name: &str) -> Option<Arc<LogIndex>> {
        let ((path, _), index) = (self.locate(name)?, self.cached(name, |_| true)?);
        (is_being_written(&path) && index.is_beginning_of(&path)).then_some(index)
    }

    /// The index of `name` as the file is now.
    pub(super) fn index(&self, name: &str) -> Result<Arc<LogIndex>, HttpError> {
        let Some((path, metadata)) = self.locate(name) else {
            return self.cached(name, Option::is_none).ok_or(HttpError::NoSuchLog);
        };
        if metadata.len() > MAX_FILE_MIB << 20 {
            return Err(HttpError::LogTooLarge { limit_mib: MAX_FILE_MIB });
        }
        let version = Some((metadata.len(), metadata.modified().ok()));
        match self.cached(name, |known| *known == version) {
            Some(index) => Ok(index),
            None => {
                Ok(self.read(name, version, File::open(path).map_err(HttpError::UnreadableLog)?))
            }
        }
    }

    pub(super) fn read(&self, name: &str, version: FileVersion, file: File) -> Arc<LogIndex> {
        let _one_at_a_time = lock(&self.indexing);
        self.cached(name, |known| *known == version).unwrap_or_else(|| {
            let index = Arc::new(LogIndex::build(name, file));
            let mut open = lock(&self.open);
            open.retain(|(known, ..)| known != name);
            open.push_front((name.into(), version, Arc::clone(&index)));
            open.truncate(MAX_OPEN);
            index
        })
    }

    /// The newest logs in the folder.
    pub(super) fn read_listing(&self) -> Value {
        let found = logs_in(&self.folder);
        let named = found
            .iter()
            .filter_map(|(path, metadata)| Some((path.file_name()?.to_str()?, path, metadata)));
        let logs = named.take(MAX_LISTED).map(|(name, path, metadata)| {
            let since = metadata.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
            let modified = since.unwrap_or_default().as_secs();
            let header = File::open(path).ok().and_then(|f| Reader::open(BufReader::new(f)).ok());
            let mut line = json!({ "name": name, "bytes": metadata.len(), "modified": modified });
            if let Some((header, _)) = header {
                line["title"] = header.setup.rules.to_string().into();
                line["planned"] = header.setup.games.into();
                line["games"] = games_in(path).ok().into();
                line["players"] = header.players.into_iter().map(|player| player.name).collect();
            }
            line
        });
        json!({ "logs": logs.collect::<Vec<_>>(), "total": found.len() })
    }
}
