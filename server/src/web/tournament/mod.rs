//! `--http`: the lobby and the standings, for a projector.

pub mod report;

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

use crate::common::lock;
use crate::tournament::run::lobby::RemotePlayer;
use crate::tournament::run::runner::Runner;
use crate::tournament::stats::standings::Standings;
use crate::web::{Broadcast, Controller, Site, assets};
use report::samples;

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
    /// The pages, and their routes. If anyone is to join, `runner` then waits for the teacher.
    fn new(runner: &mut Runner) -> (Live, Router) {
        let (shared, starter) = (Arc::<Shared>::default(), Arc::new(Notify::new()));
        let key = |(_, remote): (usize, &RemotePlayer)| {
            Some((remote.name.clone(), remote.port.key()?.into()))
        };
        let keys: BTreeMap<String, String> = runner.lobby.each().filter_map(key).collect();
        runner.starter = runner.lobby.each().next().map(|_| Arc::clone(&starter));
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
        let (standings, now) = (Standings::of(&runner.results), Instant::now());
        let mut live = Live { shared, standings, counted: None, recount_at: now, publish_at: now };
        live.update(runner);
        (live, routes)
    }

    /// Shows how things stand, unless that was done a moment ago.
    fn update(&mut self, runner: &Runner) {
        let now = Instant::now();
        if now >= self.recount_at && self.counted != Some(runner.results.batches) {
            self.recount(runner);
            self.recount_at = now + PERIOD.max(now.elapsed() * THRIFT);
        }
        if now >= self.publish_at {
            let began = Instant::now();
            let stage = if runner.starter.is_some() { Stage::Lobby } else { Stage::Playing };
            self.publish(runner, stage);
            self.publish_at = now + PERIOD.max(began.elapsed() * THRIFT);
        }
    }

    /// Sends the last state, which pages keep showing after the referee has gone.
    async fn close(mut self, runner: &Runner) {
        self.standings = Standings::of(&runner.results);
        self.publish(runner, Stage::Over);
        self.shared.states.close().await;
    }

    fn recount(&mut self, runner: &Runner) {
        self.counted = Some(runner.results.batches);
        self.standings = Standings::of(&runner.results);
        *lock(&self.shared.games) = json!(samples(&runner.results)).to_string();
    }

    fn publish(&self, runner: &Runner, stage: Stage) {
        let lobby: Vec<_> = runner.lobby.each().map(|one| attendance(runner, one)).collect();
        let state = json!({
            "stage": stage,
            "host": runner.lobby.hosts[0],
            "has_keys": runner.lobby.each().any(|(_, remote)| remote.port.key().is_some()),
            "lobby": lobby,
            "report": self.standings,
            "games": (stage == Stage::Over).then(|| samples(&runner.results)),
        });
        let state = state.to_string();
        lock(&self.shared.state).clone_from(&state);
        self.shared.states.publish(state);
    }
}

fn attendance<'a>(runner: &'a Runner, (at, remote): (usize, &'a RemotePlayer)) -> Attendance<'a> {
    let table = runner.tables().find(|players| players.contains(&at));
    let others = table.into_iter().flatten().filter(|&&other| other != at);
    let roster = &runner.results.schedule.plan.players;
    Attendance {
        name: &remote.name,
        port: remote.port.address().port(),
        state: match table {
            Some(_) => "playing",
            None if runner.is_set_aside(at) => "stuck",
            None if remote.is_waiting() || remote.has_just_played() => "connected",
            None => "absent",
        },
        opponents: others.map(|&other| roster[other].name.as_str()).collect(),
    }
}

/// A tournament's pages, not yet served.
pub struct Watched(Live, Router);

/// Prepares the pages. If anyone is to join, `runner` then waits for the teacher.
pub fn watch(runner: &mut Runner) -> Watched {
    let (live, routes) = Live::new(runner);
    Watched(live, routes)
}

impl Watched {
    /// Serves the pages on `site` while `runner` plays.
    pub async fn play(self, runner: &mut Runner, site: Site) -> anyhow::Result<()> {
        let Watched(mut live, routes) = self;
        let _serving = site.serve(routes);
        let played = runner.run(|runner| live.update(runner)).await;
        live.close(runner).await;
        played
    }
}
