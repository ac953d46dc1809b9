//! A tournament as browsers see it: the lobby and the standings, for a projector.
//!
//! Only the runner's loop can read the results. So a request waits at a [`Publisher`], and the
//! loop builds what is waited for each time that it comes round.

mod report;
mod samples;
mod state;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{State, WebSocketUpgrade};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use minijinja::context;
use serde_json::json;
use tokio::sync::Notify;

pub use report::report;
use samples::sample_games;

use super::access::MayControl;
use super::error::HttpError;
use super::publisher::{Publisher, Throttle};
use super::{pages, templates};
use crate::tournament::run::runner::Runner;
use crate::tournament::stats::standings::Standings;

/// Messages are built on the loop that starts the games, so they get a twentieth of its time.
const THROTTLE: Throttle =
    Throttle { period: Duration::from_millis(150), per_viewer: Duration::ZERO, build_times: 20 };

/// A tournament that is being played.
pub struct LiveTournament {
    state_publisher: Publisher,
    games_publisher: Publisher,
    /// Each remote player's key, by name.
    keys: BTreeMap<String, String>,
    start_round: Arc<Notify>,
    /// Brings the runner's loop round at once, so that a request need not wait for its next tick.
    wake_runner: Arc<Notify>,
}

impl LiveTournament {
    /// If anyone is to join, this makes `runner` wait until the round is started from the page.
    pub fn new(runner: &mut Runner) -> Arc<LiveTournament> {
        let start_round = Arc::new(Notify::new());
        if runner.lobby.each().next().is_some() {
            runner.starter = Some(Arc::clone(&start_round));
        }
        let keys = runner
            .lobby
            .each()
            .filter_map(|(_, remote)| Some((remote.name.clone(), remote.port.key()?.to_owned())));
        Arc::new(LiveTournament {
            state_publisher: Publisher::new(THROTTLE),
            games_publisher: Publisher::new(THROTTLE),
            keys: keys.collect(),
            start_round,
            wake_runner: Arc::clone(&runner.lobby.changed),
        })
    }

    pub fn routes(self: &Arc<Self>) -> Router {
        Router::new()
            .route("/", get(async || Html(templates::render("tournament/live.html", context! {}))))
            .route("/api/tournament", get(fetch_state))
            .route("/api/tournament/live", get(follow_state))
            .route("/api/tournament/games", get(fetch_games))
            .route("/api/tournament/keys", get(keys))
            .route("/api/tournament/start", post(start))
            .route("/starters/{file}", get(pages::starter))
            .with_state(Arc::clone(self))
    }

    /// Plays the tournament in front of its viewers, and gives them its last state.
    pub async fn play(&self, runner: &mut Runner) -> anyhow::Result<()> {
        // Ratings are slow to work out, and most states differ only in the lobby.
        let mut standings = Standings::of(&runner.results);
        let mut revision = runner.results.revision;
        let offer = |runner: &Runner| {
            self.state_publisher.offer(|| {
                if revision != runner.results.revision {
                    revision = runner.results.revision;
                    standings = Standings::of(&runner.results);
                }
                state::running(runner, &standings).to_string()
            });
            // An error is no reason to stop the games. It comes again below, and is reported then.
            let games = || sample_games(&runner.results).unwrap_or_default();
            self.games_publisher.offer(|| json!(games()).to_string());
        };
        let played = runner.run(offer).await;

        let games = sample_games(&runner.results)?;
        tokio::join!(
            self.state_publisher.close(state::last(runner, &games).to_string()),
            self.games_publisher.close(json!(games).to_string()),
        );
        played
    }
}

async fn fetch_state(State(live): State<Arc<LiveTournament>>) -> Response {
    live.wake_runner.notify_one();
    live.state_publisher.fetch().await
}

async fn follow_state(
    State(live): State<Arc<LiveTournament>>,
    request: WebSocketUpgrade,
) -> Result<Response, HttpError> {
    live.wake_runner.notify_one();
    live.state_publisher.follow(request)
}

async fn fetch_games(State(live): State<Arc<LiveTournament>>) -> Response {
    live.wake_runner.notify_one();
    live.games_publisher.fetch().await
}

async fn keys(
    _: MayControl,
    State(live): State<Arc<LiveTournament>>,
) -> Json<BTreeMap<String, String>> {
    Json(live.keys.clone())
}

async fn start(_: MayControl, State(live): State<Arc<LiveTournament>>) {
    live.start_round.notify_one();
}
