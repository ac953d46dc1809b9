//! A ladder as browsers and `referee submit` see it.
//!
//! Anyone may read the [`leaderboard`] and the [`games`]. A [`student`] shows their key, and may
//! [`upload`]. The [`teacher`] shows the control link. All of them go through the ladder's store, so
//! no request waits for a game.

mod games;
mod leaderboard;
mod student;
mod teacher;
mod thread;
mod upload;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ::games::core::Rules;
use axum::extract::State;
use axum::routing::get;
use axum::{Router, middleware};
use protocol::text::printable;
use serde_json::{Value, json};

use self::leaderboard::Leaderboard;
pub use self::thread::SiteThread;
use self::upload::Turns;
use super::access::{Access, IsOwner};
use super::error::HttpError;
use super::logs::SharedReviews;
use super::pages::SiteKind;
use super::reports::{self, LatestReport};
use super::starters;
use super::tournament::Report;
use crate::common::lock;
use crate::competition::ladder::deadline::zone_name;
use crate::competition::ladder::folder::LadderFolder;
use crate::competition::ladder::store::{LadderSettings, is_disk_full};
use crate::competition::ladder::uploads::{Limits, Refusal};
use crate::competition::progress::Progress;
use crate::competition::stats::results::Results;
use crate::competition::stats::standings::Standings;
use crate::settings::BadSetting;

/// A student's own page, and the teacher's.
pub const STUDENT_PAGE: &str = "/ladder/me";
pub const TEACHER_PAGE: &str = "/ladder/teacher";

pub struct LadderSite {
    folder: Arc<LadderFolder>,
    access: Arc<Access>,
    rules: Rules,
    limits: Limits,
    leaderboard: Leaderboard,
    upload_turns: Turns,
    reviews: SharedReviews,
    final_report: LatestReport,
    progress: Arc<dyn Progress>,
}

/// What a handler takes to reach the ladder.
type Ladder = State<Arc<LadderSite>>;

impl LadderSite {
    pub fn new(
        folder: Arc<LadderFolder>,
        access: Arc<Access>,
        rules: Rules,
        limits: Limits,
        progress: Arc<dyn Progress>,
    ) -> Arc<LadderSite> {
        let (leaderboard, upload_turns, final_report) = Default::default();
        let reviews = SharedReviews::new();
        Arc::new(LadderSite {
            folder,
            access,
            rules,
            limits,
            leaderboard,
            upload_turns,
            reviews,
            final_report,
            progress,
        })
    }

    /// Every route of the site.
    fn routes(self: &Arc<Self>) -> Router {
        // The report has the students' real names, which the leaderboard may be hiding.
        let report = reports::routes(self.final_report.clone(), None);
        Router::new()
            .merge(pages())
            .merge(leaderboard::routes())
            .merge(games::routes())
            .merge(student::routes())
            .merge(teacher::routes())
            .with_state(Arc::clone(self))
            .merge(report.route_layer(middleware::from_extractor::<IsOwner>()))
            .merge(starters::routes())
    }

    /// Writes `students.csv`, and returns its path.
    pub fn write_students(&self) -> anyhow::Result<PathBuf> {
        self.folder.write_students(|key| self.link_of(key))
    }

    /// Writes the final's standings and report in the folder `out`, and shows them to the teacher.
    pub fn publish_final(
        &self,
        out: &Path,
        standings: &Standings,
        results: &Results,
    ) -> anyhow::Result<()> {
        let report = Arc::new(Report::new(standings, results)?);
        *lock(&self.final_report) = Some(Arc::clone(&report));
        report.write(out)
    }

    /// A student's personal link. The key is in the fragment, which browsers never send.
    fn link_of(&self, key: &str) -> String {
        format!("{}#key={key}", self.access.link_for_others(STUDENT_PAGE))
    }

    /// What the top of every page shows.
    fn about(&self, settings: &LadderSettings) -> Value {
        let deadline = settings.deadline.as_ref().map(|deadline| {
            json!({
                "time": deadline.time().as_second(),
                "words": deadline.to_string(),
                "local": deadline.local(),
                "zone": zone_name(&deadline.zone()),
            })
        });
        json!({ "game": self.rules.to_string(), "deadline": deadline, "closed": settings.is_closed() })
    }

    /// Does `work` on another thread, since the store may have to wait for the disk.
    async fn with_store<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&LadderSite) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, HttpError> {
        let site = Arc::clone(self);
        let done = tokio::task::spawn_blocking(move || work(&site)).await;
        done.map_err(anyhow::Error::from).flatten().map_err(|error| self.refusal(error))
    }

    /// The answer for an `error` in the store or in an upload.
    fn refusal(&self, error: anyhow::Error) -> HttpError {
        let known = error.downcast::<HttpError>();
        let known = known.or_else(|other| other.downcast::<Refusal>().map(HttpError::from));
        let known = known.or_else(|other| other.downcast::<BadSetting>().map(HttpError::from));
        known.unwrap_or_else(|error| {
            self.progress.note(printable(&format!("warning: a request has failed: {error:#}")));
            if is_disk_full(&error) { HttpError::DiskFull } else { HttpError::LadderFailed }
        })
    }
}

fn pages() -> Router<Arc<LadderSite>> {
    let page = |template: &'static str| {
        get(async move |State(site): Ladder| {
            let about =
                site.with_store(|site| Ok(site.about(&site.folder.store.settings()?))).await?;
            let mut data = starters::page_data();
            (data["about"], data["rules"]) = (about, json!(site.rules));
            Ok::<_, HttpError>(SiteKind::Ladder.page(template, data))
        })
    };
    Router::new()
        .route("/", page("ladder/leaderboard.html"))
        .route("/ladder", page("ladder/leaderboard.html"))
        .route("/ladder/game", page("ladder/game.html"))
        .route(STUDENT_PAGE, page("ladder/student.html"))
        .route(TEACHER_PAGE, page("ladder/teacher.html"))
        .route("/report", page("tournament/served.html"))
}
