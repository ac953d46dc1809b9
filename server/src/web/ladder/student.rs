//! What a student sees and does with their key. No route here takes a name, so none can give one
//! student anything of another's.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, State};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::leaderboard::{Rated, public_name};
use super::{Ladder, LadderSite, upload};
use crate::common::keys;
use crate::competition::ladder::store::{RatedRound, RatedVersion, Student, Version, VersionState};
use crate::competition::ladder::uploads::check_open;
use crate::competition::stats::rating::rounded;
use crate::web::access::presented_key;
use crate::web::error::HttpError;

/// The most points in the graph of a rating, and the most lost games that are listed.
const MAX_POINTS: usize = 300;
const MAX_LOST: usize = 30;

pub fn routes() -> Router<Arc<LadderSite>> {
    Router::new()
        .route("/api/ladder/me", get(describe))
        .route("/api/ladder/history", get(history))
        .route("/api/ladder/versions", post(upload::receive))
        .route("/api/ladder/versions/{number}", get(one_version))
        .route("/api/ladder/choice", post(choose))
}

/// The student whose key a request shows.
pub struct WithKey(pub Student);

impl FromRequestParts<Arc<LadderSite>> for WithKey {
    type Rejection = HttpError;

    async fn from_request_parts(
        parts: &mut Parts,
        site: &Arc<LadderSite>,
    ) -> Result<WithKey, HttpError> {
        site.student_of(&parts.headers).await.map(WithKey)
    }
}

impl LadderSite {
    pub(super) async fn student_of(
        self: &Arc<Self>,
        headers: &HeaderMap,
    ) -> Result<Student, HttpError> {
        let key = presented_key(headers).ok_or(HttpError::NeedsStudentKey)?.to_owned();
        let student = self.with_store(move |site| site.folder.store.student_with_key(&key)).await?;
        if student.is_none() {
            tokio::time::sleep(keys::WRONG_KEY_DELAY).await;
        }
        student.ok_or(HttpError::WrongStudentKey)
    }

    fn version_of(&self, student: &Student, number: u64) -> anyhow::Result<Version> {
        let mut versions = self.folder.store.versions_of(student.id)?.into_iter();
        Ok(versions.find(|one| one.number == number).ok_or(HttpError::NoSuchVersion(number))?)
    }
}

/// `version`, with its rating if that is among those `rated`.
pub fn shown_version(student: &Student, version: &Version, rated: &[RatedVersion]) -> Value {
    let rated = rated.iter().find(|one| one.number == version.number);
    json!({
        "version": version.number,
        "file": version.file,
        "bytes": version.bytes,
        "time": version.time,
        "state": version.state,
        "plays": student.chosen == Some(version.id),
        "rating": rated.map(|one| Rated::new(one.rating, one.record)),
    })
}

async fn describe(
    State(site): Ladder,
    WithKey(student): WithKey,
) -> Result<Json<Value>, HttpError> {
    let read = move |site: &LadderSite| {
        let (store, limits) = (&site.folder.store, site.limits);
        let (settings, usage) = (store.settings()?, store.usage(student.id)?);
        let (rated, problems) =
            (store.rated_versions_of(student.id)?, store.latest_problems(student.id)?);
        let with_problem = |version: &Version| {
            let mut shown = shown_version(&student, version, &rated);
            shown["problem"] = json!(problems.get(&version.id));
            shown
        };
        let ranks = &site.answer()?.ranks;
        Ok(json!({
            "about": site.about(&settings),
            "name": student.name,
            "alias": settings.shows_aliases.then_some(&student.alias),
            "rank": ranks.get(&student.id),
            "ranked": ranks.len(),
            "final_rank": store.final_standings()?.iter().find(|row| row.student == student.id).map(|row| row.rank),
            "versions": store.versions_of(student.id)?.iter().map(with_problem).collect::<Vec<_>>(),
            "limits": {
                "upload_bytes": limits.upload_bytes(),
                "uploads_left": limits.uploads_a_day.saturating_sub(usage.uploads.len() as u64),
                "bytes_left": limits.storage_bytes().saturating_sub(usage.bytes),
            },
        }))
    };
    site.with_store(read).await.map(Json)
}

async fn one_version(
    State(site): Ladder,
    WithKey(student): WithKey,
    Path(number): Path<u64>,
) -> Result<Json<Value>, HttpError> {
    let read = move |site: &LadderSite| {
        let (store, version) = (&site.folder.store, site.version_of(&student, number)?);
        // Its trial may have ended since the key was looked up.
        let student = store.student_with_key(&student.key)?.unwrap_or(student);
        let mut shown = shown_version(&student, &version, &store.rated_versions_of(student.id)?);
        let faults = store.faults_of(version.id)?.into_iter().map(|(time, fault)| {
            let mut shown = json!(fault);
            shown["time"] = time.into();
            shown
        });
        shown["faults"] = faults.collect();
        Ok(shown)
    };
    site.with_store(read).await.map(Json)
}

#[derive(Deserialize)]
struct Choice {
    version: u64,
}

async fn choose(
    State(site): Ladder,
    WithKey(student): WithKey,
    Json(Choice { version: number }): Json<Choice>,
) -> Result<Json<Value>, HttpError> {
    let change = move |site: &LadderSite| {
        let version = site.version_of(&student, number)?;
        anyhow::ensure!(
            version.state == VersionState::Working,
            HttpError::VersionCannotPlay(number)
        );
        site.folder.store.choose(&version, |settings| Ok(check_open(settings)?))?;
        Ok(json!({ "version": number }))
    };
    site.with_store(change).await.map(Json)
}

async fn history(State(site): Ladder, WithKey(student): WithKey) -> Result<Json<Value>, HttpError> {
    let read = move |site: &LadderSite| {
        let store = &site.folder.store;
        let (rounds, shows_aliases) =
            (store.rounds_of(student.id)?, store.settings()?.shows_aliases);
        let losses = rounds.iter().flat_map(|round| {
            round.results.rmatch_indices('l').map(move |(at, _)| (round, at + 1))
        });
        let mut lost = Vec::new();
        for (round, game) in losses.take(MAX_LOST) {
            let Some(indexed) = store.indexed_match(round.match_id)? else { continue };
            let others = indexed.seats.iter().filter(|seat| seat.student != Some(student.id));
            let opponents: Vec<_> = others.map(|seat| public_name(seat, shows_aliases)).collect();
            let (id, time, version) = (indexed.id, indexed.time, round.version);
            lost.push(json!({ "match": id, "game": game, "time": time, "version": version, "opponents": opponents }));
        }
        Ok(json!({ "graph": graph(&rounds), "lost": lost }))
    };
    site.with_store(read).await.map(Json)
}

/// The rating after some of `rounds`, the earliest first. Each version's last one is among them.
fn graph(rounds: &[RatedRound]) -> Vec<Value> {
    let (step, mut games, mut points) = (rounds.len().div_ceil(MAX_POINTS), 0, Vec::new());
    for (at, RatedRound { version, results, rating, .. }) in rounds.iter().enumerate().rev() {
        games += results.len();
        if at % step == 0 || rounds[at - 1].version != *version {
            let (elo, error) = (rounded(rating.elo, 1), rounded(rating.error, 1));
            points.push(
                json!({ "games": games, "version": version, "elo": elo, "elo_error": error }),
            );
        }
    }
    points
}
