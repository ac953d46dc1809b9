//! One game of a ladder to step through, and its review.
//!
//! Anyone may see the moves. What a bot thought, and what it failed with, is for its author and
//! the teacher. So is the review, since searching takes time from the games.

use std::fs::File;
use std::io::BufReader;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::routing::get;
use axum::{Json, Router};
use games::Seat;
use games::search::review::Review;
use serde_json::{Value, json};

use super::leaderboard::public_name;
use super::{Ladder, LadderSite};
use crate::competition::ladder::StudentId;
use crate::competition::ladder::matches::log_name;
use crate::competition::ladder::store::{IndexedMatch, Seated};
use crate::competition::wording;
use crate::record::played::{LoggedGames, PlayedGame, QUICK_REVIEW};
use crate::rules;
use crate::web::error::HttpError;
use crate::web::review::shown_review;
use crate::web::tournament::samples::SampleGame;

/// The playouts for each turn of a hosted game: a fifth of what `review` has.
const PLAYOUTS: u64 = 200;

pub fn routes() -> Router<Arc<LadderSite>> {
    Router::new()
        .route("/api/ladder/games/{match}/{game}", get(game))
        .route("/api/ladder/games/{match}/{game}/review", get(review))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    Anyone,
    Student(StudentId),
    Teacher,
}

impl Reader {
    async fn of(site: &Arc<LadderSite>, headers: &HeaderMap) -> Result<Reader, HttpError> {
        if site.access.is_owner(headers) {
            return Ok(Reader::Teacher);
        }
        match site.student_of(headers).await {
            Ok(student) => Ok(Reader::Student(student.id)),
            Err(HttpError::NeedsStudentKey | HttpError::WrongStudentKey) => Ok(Reader::Anyone),
            Err(error) => Err(error),
        }
    }

    fn may_see_inside(self, seat: &Seated) -> bool {
        self == Reader::Teacher || seat.student.is_some_and(|id| self == Reader::Student(id))
    }
}

impl LadderSite {
    fn counted_match(&self, id: u64) -> anyhow::Result<IndexedMatch> {
        let indexed = self.folder.store.indexed_match(id)?;
        Ok(indexed.filter(|one| one.time.is_some()).ok_or(HttpError::NoSuchLadderGame)?)
    }

    fn open_log(&self, id: u64) -> anyhow::Result<LoggedGames<BufReader<File>>> {
        Ok(LoggedGames::open(&self.folder.path.join(log_name(id)))?)
    }

    fn played(&self, id: u64, number: u64) -> anyhow::Result<PlayedGame> {
        let played = self.open_log(id)?.find(|record| record.game == number)?;
        Ok(played.ok_or(HttpError::NoSuchLadderGame)?)
    }

    /// `None` if the game has no search, or was played by rules that the ladder no longer has.
    fn search(&self, id: u64, played: &PlayedGame) -> Option<Review> {
        let rules = &played.finished.setup().rules;
        if rules.hosted().is_none() {
            return played.review(QUICK_REVIEW);
        }
        let mut games = self.open_log(id).ok()?;
        games.rules = Some(rules::loaded(rules)?);
        games.find(|record| record.game == played.record.game).ok()??.review_by_rules(PLAYOUTS).ok()
    }
}

async fn game(
    State(site): Ladder,
    Path((id, number)): Path<(u64, u64)>,
    headers: HeaderMap,
) -> Result<Json<Value>, HttpError> {
    let reader = Reader::of(&site, &headers).await?;
    let read = move |site: &LadderSite| {
        let (indexed, mut played) = (site.counted_match(id)?, site.played(id, number)?);
        let (rules, mut thoughts) = (played.finished.setup().rules.clone(), Vec::new());
        for turn in &mut played.record.turns {
            let is_own = reader.may_see_inside(&indexed.seats[turn.seat.index()]);
            let own = turn.detail.as_deref().filter(|_| is_own);
            turn.detail = own.map(|detail| wording::forfeit(detail, &rules));
            thoughts.push(turn.info.take().filter(|_| is_own));
        }
        let shows_aliases =
            site.folder.store.settings()?.shows_aliases && reader != Reader::Teacher;
        let name = |seat: &Seated| {
            let name = public_name(seat, shows_aliases);
            seat.version.map_or_else(|| name.into(), |number| format!("{name} v{number}"))
        };
        let names = indexed.seats.iter().map(name).collect();
        let mut shown = json!(SampleGame::of(names, &played).without_logged_details());
        for (at, info) in thoughts.iter().enumerate().filter(|(_, info)| info.is_some()) {
            shown["turns"][at]["info"] = json!(info);
        }
        let own = Seat::all(Seat::MAX)
            .zip(&indexed.seats)
            .filter(|(_, seat)| reader.may_see_inside(seat));
        shown["own_seats"] = json!(own.map(|(seat, _)| seat).collect::<Vec<_>>());
        (shown["games"], shown["time"]) =
            (indexed.seats[0].results.len().into(), indexed.time.into());
        Ok(shown)
    };
    site.with_store(read).await.map(Json)
}

/// Null for a game that cannot be reviewed.
async fn review(
    State(site): Ladder,
    Path((id, number)): Path<(u64, u64)>,
    headers: HeaderMap,
) -> Result<Json<Value>, HttpError> {
    let reader = Reader::of(&site, &headers).await?;
    let read = move |site: &LadderSite| {
        let is_own = site.counted_match(id)?.seats.iter().any(|seat| reader.may_see_inside(seat));
        anyhow::ensure!(is_own, HttpError::NotOwnGame);
        site.played(id, number).map(Arc::new)
    };
    let played = site.with_store(read).await?;
    let (searcher, searched) = (Arc::clone(&site), Arc::clone(&played));
    let review =
        site.reviews.get(played.fingerprint(), move || searcher.search(id, &searched)).await;
    let review = review.map_err(|error| site.refusal(error.into()))?;
    Ok(Json(json!(review.map(|review| shown_review(&played, &review)))))
}
