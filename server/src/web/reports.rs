//! The routes under `/api/report`.
//!
//! Anyone may read the report of the site's latest round, whose standings were on the class's page.
//! A tournament in the log folder may be another course's, so its report needs the control link.
//!
//! No file of a folder is served as it is. The keys lie beside the report, and a page that somebody
//! had edited could use the control link.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;

use super::access::IsOwner;
use super::class::{folders_with, in_background};
use super::error::HttpError;
use super::tournament::Report;
use crate::common::lock;
use crate::common::output_files::{REPORT, STANDINGS_CSV};
use crate::competition::plan::Plan;
use crate::competition::stats::sheet;
use crate::competition::stats::standings::Standings;
use crate::competition::store::merge::merge;
use crate::competition::store::stored::Stored;

/// The report of the latest round to end, once one has.
pub type LatestReport = Arc<Mutex<Option<Arc<Report>>>>;

/// Where a site finds its reports.
#[derive(Clone)]
struct Reports {
    latest: LatestReport,
    /// The log folder, if the site has one.
    logs: Option<PathBuf>,
}

/// Which report a request is for: a tournament's in the log folder, or else the latest round's.
#[derive(Deserialize)]
struct Wanted {
    folder: Option<String>,
}

/// The routes that give the `latest` report, and those of the tournaments in `logs`.
pub fn routes(latest: LatestReport, logs: Option<PathBuf>) -> Router {
    let route = |answer: fn(&Report) -> Response| {
        get(async move |owner, State(reports): State<Reports>, Query(wanted)| {
            reports.find(wanted, owner).await.map(|report| answer(&report))
        })
    };
    let page = |report: &Report| download(REPORT, "text/html", report.single_file());
    let table =
        |report: &Report| download(STANDINGS_CSV, "text/csv", sheet::standings(&report.standings));
    Router::new()
        .route("/api/report", route(|report| Json(report).into_response()))
        .route("/api/report/report.html", route(page))
        .route("/api/report/standings.csv", route(table))
        .with_state(Reports { latest, logs })
}

impl Reports {
    async fn find(
        self,
        wanted: Wanted,
        owner: Result<IsOwner, HttpError>,
    ) -> Result<Arc<Report>, HttpError> {
        let Some(name) = wanted.folder else {
            return lock(&self.latest).clone().ok_or(HttpError::NoReport);
        };
        owner?;
        let logs = self.logs.filter(|logs| folders_with(Plan::FILE, logs).contains(&name));
        let folder = logs.ok_or(HttpError::NoSuchTournament)?.join(name);
        // It is counted from the logs, so a tournament whose referee was killed has one too.
        in_background(move || {
            let results = merge(&[folder])?;
            Report::new(&Standings::of(&results), &results).map(Arc::new)
        })
        .await
    }
}

/// An answer that a browser saves as the file `name`.
fn download(name: &str, media_type: &str, text: String) -> Response {
    let headers = [
        (header::CONTENT_TYPE, format!("{media_type}; charset=utf-8")),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    (headers, text).into_response()
}
