//! The matches that a site shows, and how a request names one of them.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::anyhow;
use axum::RequestPartsExt;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use serde::Deserialize;

use super::access::{Access, IsOwner, MayControl};
use super::error::HttpError;
use super::live::{LiveMatch, Origin};
use crate::common::lock;
use crate::competition::formats::on_request::OnRequest;
use crate::competition::match_keeper::MatchKeeper;
use crate::competition::run::job::Job;
use crate::competition::run::runner::{Handle, Runner};
use crate::competition::store::seats::StoredMatch;
use crate::referee::control::Stop;
use crate::referee::session::Session;

/// The most matches that run at once, and the most that are remembered.
const MAX_RUNNING: usize = 8;
const MAX_KEPT: usize = 32;

/// The matches of one site.
#[derive(Clone, Default)]
pub struct Matches {
    /// Those that were started from its pages or its command, the newest first.
    own: Arc<Mutex<Vec<Arc<LiveMatch>>>>,
    /// Those of a class, the oldest first. The class's format limits how many of them run.
    of_class: Arc<Mutex<Vec<Arc<LiveMatch>>>>,
    /// Plays the matches that pages ask for. It is started with the first of them.
    runner: Arc<OnceLock<Handle<Box<Job>>>>,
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
    pub(super) fn all(&self) -> Vec<Arc<LiveMatch>> {
        let mut all = lock(&self.own).clone();
        all.extend(lock(&self.of_class).iter().rev().cloned());
        all
    }

    /// Makes sure that another match can run. A person has no clock, so a match whose page was
    /// closed would wait for ever. The oldest such match is stopped if its place is needed.
    pub(super) async fn make_room(&self) -> Result<(), HttpError> {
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

    /// Shows `session` on the pages and has it played. Its `entry` is kept in the log `folder`.
    pub(super) async fn play(
        &self,
        session: Session,
        entry: StoredMatch,
        folder: &std::path::Path,
        access: &Access,
    ) -> Result<Arc<LiveMatch>, HttpError> {
        let origin = if entry.is_private { Origin::Private } else { Origin::Featured };
        let entry = StoredMatch { site: Some(access.as_flag()), ..entry };
        let keeper = MatchKeeper::new(folder, &session, entry).map_err(HttpError::CannotStart)?;
        let live = LiveMatch::with_keeper(&session, access, origin, Some(keeper.clone()));
        let mut job = Job::unscheduled(session, 0);
        job.views.extend([Box::new(keeper), live.view()]);
        self.add(&live);
        self.start(job).await?;
        Ok(live)
    }

    async fn start(&self, job: Job) -> Result<(), HttpError> {
        let runner = self.runner.get_or_init(|| {
            let mut runner = Runner::new(OnRequest::default());
            let handle = runner.handle();
            tokio::spawn(async move { runner.run(&mut ()).await });
            handle
        });
        let started = runner.order(Box::new(job)).await;
        started
            .unwrap_or_else(|| Err(anyhow!("the referee is stopping")))
            .map_err(HttpError::CannotStart)
    }

    /// Stops the site's own matches, and waits until their logs are closed and their players gone.
    pub async fn interrupt(&self) {
        if let Some(runner) = self.runner.get() {
            runner.close(Stop::Interrupted).await;
        }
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
