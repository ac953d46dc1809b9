//! What the teacher sees and does with the control link.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Value, json};

use super::leaderboard::Rated;
use super::{Ladder, LadderSite};
use crate::common::lock;
use crate::competition::ladder::StudentId;
use crate::competition::ladder::deadline::{Deadline, zone_name};
use crate::competition::ladder::store::Student;
use crate::web::access::IsOwner;
use crate::web::error::HttpError;

pub fn routes() -> Router<Arc<LadderSite>> {
    Router::new()
        .route("/api/ladder/students", get(describe))
        .route("/api/ladder/students/{id}/link", get(link))
        .route("/api/ladder/control", post(control))
        .route_layer(middleware::from_extractor::<IsOwner>())
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
enum Action {
    RenewKey {
        student: StudentId,
    },
    Remove {
        student: StudentId,
    },
    Restore {
        student: StudentId,
    },
    /// With no `deadline`, the ladder has none.
    MoveDeadline {
        deadline: Option<String>,
    },
    ShowAliases {
        aliases: bool,
    },
}

impl LadderSite {
    fn student(&self, id: StudentId) -> anyhow::Result<Student> {
        let mut students = self.folder.store.students()?.into_iter();
        Ok(students
            .find(|one| one.id == id && one.is_in_roster)
            .ok_or(HttpError::NoSuchLadderStudent)?)
    }

    /// The zone of a deadline that names none: that of the present one, or else this machine's.
    fn usual_zone(&self) -> anyhow::Result<TimeZone> {
        let deadline = self.folder.store.settings()?.deadline;
        Ok(deadline.map_or_else(TimeZone::system, |deadline| deadline.zone()))
    }

    fn carry_out(&self, action: Action) -> anyhow::Result<()> {
        let store = &self.folder.store;
        match action {
            Action::RenewKey { student } => store.renew_key(self.student(student)?.id)?,
            Action::Remove { student } => store.set_removed(self.student(student)?.id, true)?,
            Action::Restore { student } => store.set_removed(self.student(student)?.id, false)?,
            Action::MoveDeadline { deadline } => {
                let zone = self.usual_zone()?;
                let deadline = deadline.map(|text| Deadline::read(&text, zone)).transpose()?;
                store.set_deadline(deadline.as_ref())?;
            }
            Action::ShowAliases { aliases } => store.show_aliases(aliases)?,
        }
        self.leaderboard.forget();
        self.write_students().map(drop)
    }
}

async fn describe(State(site): Ladder) -> Result<Json<Value>, HttpError> {
    let read = |site: &LadderSite| {
        let store = &site.folder.store;
        let playing: HashMap<_, _> =
            store.standings()?.into_iter().map(|row| (row.student, row)).collect();
        let latest: HashMap<_, _> =
            store.latest_versions()?.into_iter().map(|one| (one.0.student, one)).collect();
        let row = |student: &Student| {
            let playing = playing.get(&student.id);
            let latest = latest.get(&student.id).map(|(version, problem)| {
                json!({ "version": version.number, "time": version.time, "state": version.state, "problem": problem })
            });
            json!({
                "id": student.id,
                "name": student.name,
                "alias": student.alias,
                "removed": student.is_removed,
                "version": playing.map(|row| row.number),
                "rating": playing.map(|row| Rated::new(row.rating, row.record)),
                "latest": latest,
            })
        };
        let (settings, students) = (store.settings()?, store.students()?);
        Ok(json!({
            "about": site.about(&settings),
            "aliases": settings.shows_aliases,
            "zone": zone_name(&site.usual_zone()?),
            "problem": lock(&site.folder.status).problem.clone(),
            "has_report": settings.is_closed() && !store.final_standings()?.is_empty(),
            "students": students.iter().filter(|one| one.is_in_roster).map(row).collect::<Vec<_>>(),
        }))
    };
    site.with_store(read).await.map(Json)
}

/// A link is sent only when it is asked for, since the page may be on a projector.
async fn link(State(site): Ladder, Path(id): Path<StudentId>) -> Result<Json<Value>, HttpError> {
    site.with_store(move |site| Ok(json!({ "link": site.link_of(&site.student(id)?.key) })))
        .await
        .map(Json)
}

async fn control(State(site): Ladder, Json(action): Json<Action>) -> Result<(), HttpError> {
    site.with_store(|site| site.carry_out(action)).await
}
