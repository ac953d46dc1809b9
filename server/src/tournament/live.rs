//! `--http`: the lobby and the standings, for a projector.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::WebSocketUpgrade;
use axum::http::header;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Serialize;
use serde_json::json;
use tokio::sync::Notify;

use super::director::Director;
use super::lobby::Guest;
use super::report::samples;
use super::standings::Standings;
use crate::lock;
use crate::web::{Broadcast, Controller, Site, assets};

/// The least time between two states.
const PERIOD: Duration = Duration::from_millis(150);

/// New standings wait this many times as long as the last ones took to work out.
const THRIFT: u32 = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Lobby,
    Playing,
    Over,
}

/// A remote player, as anyone may see it.
#[derive(Debug, Serialize)]
struct Attendance<'a> {
    name: &'a str,
    port: u16,
    state: &'static str,
    opponents: Vec<&'a str>,
}

/// What the routes hand out.
#[derive(Default)]
struct Shared {
    states: Broadcast,
    state: Mutex<String>,
    games: Mutex<String>,
}

/// The site of a tournament that is running.
struct Live {
    shared: Arc<Shared>,
    standings: Standings,
    /// The batches in `standings`, and when it may next be worked out.
    counted: Option<u64>,
    recount_at: Instant,
    publish_at: Instant,
}

impl Live {
    /// The pages, and their routes. If anyone is to join, `director` then waits for the teacher.
    fn new(director: &mut Director) -> (Live, Router) {
        let (shared, starter) = (Arc::<Shared>::default(), Arc::new(Notify::new()));
        let key =
            |(_, guest): (usize, &Guest)| Some((guest.name.clone(), guest.door.key()?.into()));
        let keys: BTreeMap<String, String> = director.lobby.each().filter_map(key).collect();
        director.starter = director.lobby.each().next().map(|_| Arc::clone(&starter));
        let stored = |pick: fn(&Shared) -> &Mutex<String>| {
            let (shared, kind) = (Arc::clone(&shared), (header::CONTENT_TYPE, "application/json"));
            get(async move || ([kind], lock(pick(&shared)).clone()))
        };
        let streams = Arc::clone(&shared);
        let follow = async move |request: WebSocketUpgrade| streams.states.attach(request);
        let start = async move |_: Controller| starter.notify_one();
        let routes = Router::new()
            .route("/", get(async || assets::file("tournament.html")))
            .route("/api/tournament", stored(|shared| &shared.state))
            .route("/api/tournament/live", get(follow))
            .route("/api/tournament/games", stored(|shared| &shared.games))
            .route("/api/tournament/keys", get(async move |_: Controller| Json(keys)))
            .route("/api/tournament/start", post(start))
            .route("/starters/{file}", get(crate::web::starter));
        let (standings, now) = (Standings::of(&director.results), Instant::now());
        let mut live = Live { shared, standings, counted: None, recount_at: now, publish_at: now };
        live.update(director);
        (live, routes)
    }

    /// Shows how things stand, unless that was done a moment ago.
    fn update(&mut self, director: &Director) {
        let now = Instant::now();
        if now >= self.recount_at && self.counted != Some(director.results.batches) {
            self.recount(director);
            self.recount_at = now + PERIOD.max(now.elapsed() * THRIFT);
        }
        if now >= self.publish_at {
            let began = Instant::now();
            let stage = if director.starter.is_some() { Stage::Lobby } else { Stage::Playing };
            self.publish(director, stage);
            self.publish_at = now + PERIOD.max(began.elapsed() * THRIFT);
        }
    }

    /// Sends the last state, which pages keep showing after the referee has gone.
    async fn close(mut self, director: &Director) {
        self.standings = Standings::of(&director.results);
        self.publish(director, Stage::Over);
        self.shared.states.close().await;
    }

    fn recount(&mut self, director: &Director) {
        self.counted = Some(director.results.batches);
        self.standings = Standings::of(&director.results);
        *lock(&self.shared.games) = json!(samples(&director.results)).to_string();
    }

    fn publish(&self, director: &Director, stage: Stage) {
        let lobby: Vec<_> = director.lobby.each().map(|one| attendance(director, one)).collect();
        let state = json!({
            "stage": stage,
            "host": director.lobby.hosts[0],
            "has_keys": director.lobby.each().any(|(_, guest)| guest.door.key().is_some()),
            "lobby": lobby,
            "report": self.standings,
            "games": (stage == Stage::Over).then(|| samples(&director.results)),
        });
        let state = state.to_string();
        lock(&self.shared.state).clone_from(&state);
        self.shared.states.publish(state);
    }
}

fn attendance<'a>(director: &'a Director, (at, guest): (usize, &'a Guest)) -> Attendance<'a> {
    let table = director.tables().find(|players| players.contains(&at));
    let others = table.into_iter().flatten().filter(|&&other| other != at);
    let roster = &director.results.schedule.plan.players;
    Attendance {
        name: &guest.name,
        port: guest.door.address().port(),
        state: match table {
            Some(_) => "playing",
            None if director.is_set_aside(at) => "stuck",
            None if guest.is_waiting() || guest.has_just_played() => "connected",
            None => "absent",
        },
        opponents: others.map(|&other| roster[other].name.as_str()).collect(),
    }
}

/// Serves the pages on `site` while `director` plays.
pub async fn run_watched(director: &mut Director, site: Site) -> anyhow::Result<()> {
    let (mut live, routes) = Live::new(director);
    site.announce("/");
    if director.starter.is_some() {
        crate::output::note("waiting in the lobby: start the round from the page");
    }
    let _serving = site.serve(routes);
    let played = director.run(|director| live.update(director)).await;
    live.close(director).await;
    played
}
