//! The routes of the pages that share the menu, and the data that each starts with.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use minijinja::context;
use serde_json::{Value, json};

use super::logs::LogFolder;
use super::named_games::NamedGames;
use super::templates::{self, script_json};
use super::{presets, qr, starters};

/// How long a replay page waits for its log, so that it is complete when it first loads. After that
/// the page is sent without it, and says that it is reading.
const LOG_WAIT: Duration = Duration::from_secs(2);

/// Which command serves the pages. The menu depends on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SiteKind {
    Gui,
    /// `--http` on a match that was started at the terminal.
    OneMatch,
    /// `--http` on a tournament, or on practice tables.
    Class,
    Ladder,
}

impl SiteKind {
    /// A page whose template extends `lib/layout.html`. `data` is an object for its script.
    pub fn page(self, template: &str, data: Value) -> Html<String> {
        self.page_with(template, data, context! {})
    }

    /// The same, for a template that has `values` of its own.
    pub fn page_with(
        self,
        template: &str,
        mut data: Value,
        values: minijinja::Value,
    ) -> Html<String> {
        let (gui, is_ladder) = (self == SiteKind::Gui, self == SiteKind::Ladder);
        let has_class = gui || self == SiteKind::Class;
        data["gui"] = gui.into();
        let values = context! { gui, has_class, is_ladder, data => script_json(&data), ..values };
        Html(templates::render(template, values))
    }
}

/// The pages that `site` has, except Replay, those that choose a game, and those of a single game.
pub fn routes(site: SiteKind) -> Router {
    let page = |template: &'static str, data: fn() -> Value| {
        get(async move || site.page(template, data()))
    };
    let nothing = || json!({});
    let starters = starters::page_data;
    let (watch, class) = (page("watch/watch.html", nothing), page("class/class.html", starters));
    let student = page("student/student.html", starters);
    let mut routes = Router::new()
        .route("/watch", watch.clone())
        .route("/wire", page("wire/wire.html", nothing))
        .merge(starters::routes())
        .route("/api/qr", get(qr::draw));
    if site != SiteKind::OneMatch {
        routes = routes
            .route("/class", class.clone())
            .route("/class/handout", page("class/handout.html", starters))
            .route("/report", page("tournament/served.html", nothing))
            .route("/student", student.clone());
    }
    let join = page("join/join.html", starters);
    match site {
        SiteKind::OneMatch => routes.route("/", watch).route("/join", join),
        SiteKind::Class => routes.route("/", class).route("/join", student),
        SiteKind::Gui | SiteKind::Ladder => routes.route("/join", join),
    }
}

/// The pages on which a game is chosen: one of ours, or one that was `named`.
pub fn choosing_routes(named: &NamedGames) -> Router {
    let page = |template: &'static str| {
        let named = named.clone();
        get(async move || SiteKind::Gui.page(template, presets::choices(&named)))
    };
    Router::new()
        .route("/", page("home/home.html"))
        .route("/setup", page("setup/setup.html"))
        .route("/class/new", page("class/new.html"))
}

/// The replay page.
pub fn replay_route(logs: Arc<LogFolder>) -> Router {
    Router::new().route("/replay", get(replay)).with_state(logs)
}

async fn replay(
    State(logs): State<Arc<LogFolder>>,
    Query(mut query): Query<HashMap<String, String>>,
) -> Html<String> {
    let mut data = json!({});
    if let Some(name) = query.remove("log") {
        let game = query.get("game").and_then(|game| game.parse().ok()).unwrap_or(1);
        match tokio::time::timeout(LOG_WAIT, logs.overview_and_game(name, game)).await {
            Ok(Ok(found)) => data = found,
            Ok(Err(error)) => data["problem"] = error.to_string().into(),
            Err(_) => {}
        }
    }
    SiteKind::Gui.page("replay/replay.html", data)
}
