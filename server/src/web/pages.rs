//! The routes of the pages that share the menu, and the data that each starts with.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use games::core::{GameType, Parameter};
use minijinja::context;
use serde_json::{Value, json};

use super::error::HttpError;
use super::frame::Look;
use super::logs::LogFolder;
use super::match_request::MatchRequest;
use super::templates::{self, script_json};
use crate::common::starters::STARTERS;
use crate::settings::presets;

/// How long a replay page waits for its log, so as to be whole at once. After that the page is
/// sent without it, and says that it is reading.
const LOG_WAIT: Duration = Duration::from_secs(2);

/// Which command serves the pages. The menu depends on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SiteKind {
    Gui,
    /// `--http` on a match that was started at the terminal.
    OneMatch,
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
        let gui = self == SiteKind::Gui;
        data["gui"] = gui.into();
        Html(templates::render(template, context! { gui, data => script_json(&data), ..values }))
    }
}

/// The first page, and the pages of a match that exists.
pub fn routes(site: SiteKind) -> Router {
    let watch = get(async move || site.page("watch/watch.html", json!({})));
    let home = if site == SiteKind::Gui { get(set_up) } else { watch.clone() };
    Router::new()
        .route("/", home)
        .route("/watch", watch)
        .route("/wire", get(async move || site.page("wire/wire.html", json!({}))))
        .route("/join", get(async move || join(site)))
        .route("/starters/{file}", get(starter))
}

/// The replay page.
pub fn replay_route(logs: Arc<LogFolder>) -> Router {
    Router::new().route("/replay", get(replay)).with_state(logs)
}

async fn set_up() -> Html<String> {
    let presets = presets().filter_map(|(game, preset)| {
        let (settings, _) =
            MatchRequest::preset(preset).resolve(Ipv4Addr::LOCALHOST.into()).ok()?;
        let players: Vec<_> = settings.players.iter().map(ToString::to_string).collect();
        let rules = settings.setup.rules;
        Some(json!({
            "name": preset.name,
            "games": preset.games,
            "players": players,
            "form": form_of(game),
            "look": Look::of(&rules),
            "rules": rules,
        }))
    });
    SiteKind::Gui.page("setup/setup.html", json!({ "presets": presets.collect::<Vec<_>>() }))
}

/// What the set-up form offers for `game`.
fn form_of(game: &GameType) -> Value {
    let parameters =
        game.parameters.iter().map(|Parameter { name, label, range, choices, .. }| {
            let (min, max) = (range.start(), range.end());
            json!({ "name": name, "label": label, "min": min, "max": max, "choices": choices })
        });
    json!({
        "parameters": parameters.collect::<Vec<_>>(),
        "example_piles": game.piles.as_ref().map(|piles| piles.example),
        "seats": game.seats.clone().collect::<Vec<_>>(),
        "blocking": game.takes_blocking,
        "betting": game.takes_betting,
        "schemes": game.schemes.iter().map(|scheme| scheme.name).collect::<Vec<_>>(),
    })
}

fn join(site: SiteKind) -> Html<String> {
    let starters = STARTERS.iter().map(|starter| {
        json!({ "language": starter.language, "file": starter.file, "command": starter.command })
    });
    site.page("join/join.html", json!({ "starters": starters.collect::<Vec<_>>() }))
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

/// A starter player's file, as a download.
pub async fn starter(Path(file): Path<String>) -> Result<impl IntoResponse, HttpError> {
    let starter = STARTERS.iter().find(|starter| starter.file == file);
    let starter = starter.ok_or(HttpError::NoSuchStarter)?;
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], starter.source))
}
