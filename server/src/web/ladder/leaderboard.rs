//! What anyone may see of a ladder: its standings and its latest games.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Ladder, LadderSite};
use crate::common::lock;
use crate::competition::ladder::StudentId;
use crate::competition::ladder::field::PROVISIONAL_GAMES;
use crate::competition::ladder::store::{IndexedMatch, RatedVersion, Seated, Student};
use crate::competition::stats::account::Outcomes;
use crate::competition::stats::rating::{Rating, rounded};
use crate::web::error::HttpError;
use crate::web::publisher::{Publisher, Throttle, json_response};

/// So many of the latest matches are listed.
const RECENT_MATCHES: u64 = 10;

/// A request gets the last answer again if that is no older than this, so that a crowd costs the
/// store no more than one reader does.
const MAX_AGE: Duration = Duration::from_millis(250);

/// 300 viewers get a message every four seconds.
const THROTTLE: Throttle = Throttle {
    period: Duration::from_secs(1),
    per_viewer: Duration::from_millis(10),
    build_times: 50,
};

pub struct Leaderboard {
    publisher: Publisher,
    latest: Mutex<Option<Arc<Answer>>>,
}

/// The leaderboard at one moment.
pub struct Answer {
    text: String,
    /// The rank of each student that has one.
    pub ranks: HashMap<StudentId, usize>,
    made: Instant,
    revision: u64,
}

/// A rating as the routes give it.
#[derive(Serialize)]
pub struct Rated {
    elo: f64,
    elo_error: f64,
    games: u64,
    #[serde(flatten)]
    record: Outcomes,
    provisional: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    rank: usize,
    name: &'a str,
    version: u64,
    #[serde(flatten)]
    rated: Rated,
}

#[derive(Serialize)]
struct Shown<'a> {
    standings: Vec<Row<'a>>,
    #[serde(flatten)]
    rest: Value,
}

impl Rated {
    pub fn new(Rating { elo, error }: Rating, record: Outcomes) -> Rated {
        let (games, elo, elo_error) = (record.games(), rounded(elo, 1), rounded(error, 1));
        Rated { elo, elo_error, games, record, provisional: games < PROVISIONAL_GAMES }
    }
}

impl Default for Leaderboard {
    fn default() -> Leaderboard {
        Leaderboard { publisher: Publisher::new(THROTTLE), latest: Mutex::default() }
    }
}

impl Leaderboard {
    /// Has the next request see a change that the store's revision does not show.
    pub fn forget(&self) {
        *lock(&self.latest) = None;
    }
}

pub fn routes() -> Router<Arc<LadderSite>> {
    Router::new().route("/api/ladder", get(fetch)).route("/api/ladder/live", get(follow))
}

async fn fetch(State(site): Ladder) -> Result<Response, HttpError> {
    Ok(json_response(site.with_store(LadderSite::answer).await?.text.clone()))
}

async fn follow(State(site): Ladder, request: WebSocketUpgrade) -> Result<Response, HttpError> {
    site.leaderboard.publisher.follow(request)
}

impl LadderSite {
    /// Sends the leaderboard to its viewers, for as long as this is polled.
    pub async fn keep_viewers_up_to_date(&self) -> Infallible {
        // An empty message is not sent, so after an error the viewers keep the one before.
        let build = || self.answer().map(|answer| answer.text.clone()).unwrap_or_default();
        self.leaderboard.publisher.keep_offering(build).await
    }

    pub(super) fn answer(&self) -> anyhow::Result<Arc<Answer>> {
        let (mut latest, revision) = (lock(&self.leaderboard.latest), self.folder.store.revision());
        let is_fresh =
            |one: &&Arc<Answer>| one.revision == revision && one.made.elapsed() < MAX_AGE;
        if let Some(answer) = latest.as_ref().filter(is_fresh) {
            return Ok(Arc::clone(answer));
        }
        let standings = self.folder.store.standings()?;
        let ranks = standings.iter().zip(1..).map(|(row, rank)| (row.student, rank)).collect();
        let answer = Answer { text: self.text(&standings)?, ranks, made: Instant::now(), revision };
        Ok(Arc::clone(latest.insert(Arc::new(answer))))
    }

    fn text(&self, standings: &[RatedVersion]) -> anyhow::Result<String> {
        let (store, status) = (&self.folder.store, lock(&self.folder.status).clone());
        let (settings, students) = (store.settings()?, store.students()?);
        let shown_name = |one: &Student| match settings.shows_aliases || !one.is_active() {
            true => (one.id, one.alias.clone()),
            false => (one.id, one.name.clone()),
        };
        let names: HashMap<StudentId, String> = students.iter().map(shown_name).collect();
        let row = |(one, rank): (&RatedVersion, usize)| Row {
            rank,
            name: &names[&one.student],
            version: one.number,
            rated: Rated::new(one.rating, one.record),
        };
        let house = store.house()?.into_iter().map(|(name, rating, record)| {
            json!({ "name": name, "elo": rounded(rating.elo, 1), "games": record.games() })
        });
        let final_rows = store.final_standings()?.into_iter().map(|one| {
            let Outcomes { wins, draws, losses } = one.record;
            let (name, points) = (&names[&one.student], one.record.points());
            json!({ "rank": one.rank, "name": name, "points": points, "wins": wins, "draws": draws, "losses": losses })
        });
        let final_round = json!({
            "state": status.final_state,
            "games": status.final_games.map(|(played, _)| played),
            "planned": status.final_games.map(|(_, planned)| planned),
            "standings": final_rows.collect::<Vec<_>>(),
        });
        let recent = store.latest_matches(RECENT_MATCHES)?;
        let rest = json!({
            "about": self.about(&settings),
            "students": students.iter().filter(|one| one.is_active()).count(),
            "aliases": settings.shows_aliases,
            "playing": status.playing,
            "resting": status.is_resting,
            "held_up": status.problem.is_some(),
            "house": house.collect::<Vec<_>>(),
            "recent": recent.iter().map(|one| shown_match(one, settings.shows_aliases)).collect::<Vec<_>>(),
            "final": settings.is_closed().then_some(final_round),
        });
        Ok(serde_json::to_string(&Shown {
            standings: standings.iter().zip(1..).map(row).collect(),
            rest,
        })?)
    }
}

/// What the public calls the player in a seat. Somebody who has left the class is not named.
pub fn public_name(seat: &Seated, shows_aliases: bool) -> &str {
    if shows_aliases || seat.has_left { &seat.alias } else { &seat.name }
}

fn shown_match(indexed: &IndexedMatch, shows_aliases: bool) -> Value {
    let seat = |seat: &Seated| json!({ "name": public_name(seat, shows_aliases), "version": seat.version, "results": seat.results });
    json!({ "match": indexed.id, "time": indexed.time, "seats": indexed.seats.iter().map(seat).collect::<Vec<_>>() })
}
