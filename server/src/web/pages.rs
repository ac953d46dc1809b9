//! The pages: each is `NAME.html` inside `layout.html`, run by `NAME.js`.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use serde_json::{Value, json};

use super::assets::{self, data_element};
use super::logs::Logs;
use super::order::Order;
use crate::common::starters::STARTERS;
use crate::settings::PRESETS;

/// How long a replay page waits for its log, so as to be whole at once. After that the page is
/// sent without it, and says that it is reading.
const LOG_WAIT: Duration = Duration::from_secs(2);

/// The menu: each page's path and title, and whether it is there for a lone match too.
const MENU: [(&str, &str, bool); 6] = [
    ("/", "Set up", false),
    ("/watch", "Watch", true),
    ("/wire", "Wire", true),
    ("/join", "Join", true),
    ("/replay", "Replay", false),
    ("/nim", "Nim", false),
];

/// Which command serves the pages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Gui,
    /// `--http` on a match that was started at the terminal.
    Match,
}

impl Host {
    /// A whole page. `tab` is its title in the menu; `data` is an object for its script.
    pub fn page(self, tab: &str, script: &str, main: &str, mut data: Value) -> Html<String> {
        let menu = MENU.iter().filter(|(.., always)| *always || self == Host::Gui);
        let menu = menu.map(|(path, title, _)| {
            let current = if *title == tab { r#" aria-current="page""# } else { "" };
            format!(r#"<a href="{path}"{current}>{title}</a>"#)
        });
        data["gui"] = (self == Host::Gui).into();
        let layout = assets::text("layout.html")
            .replace("{{title}}", tab)
            .replace("{{script}}", script)
            .replace("{{menu}}", &menu.collect::<String>());
        Html(layout.replace("{{main}}", &format!("{main}\n{}", data_element("data", &data))))
    }

    pub fn named(self, tab: &str, name: &str, data: Value) -> Html<String> {
        self.page(tab, name, &assets::text(&format!("{name}.html")), data)
    }

    /// The pages for a match that exists.
    pub fn routes(self) -> Router {
        let starters = STARTERS.iter().map(|starter| {
            json!({"language": starter.language, "file": starter.file, "command": starter.command})
        });
        let starters = json!({ "starters": starters.collect::<Vec<_>>() });
        let watch = get(async move || self.named("Watch", "watch", json!({})));
        let home = if self == Host::Gui { get(set_up) } else { watch.clone() };
        Router::new()
            .route("/", home)
            .route("/watch", watch)
            .route("/wire", get(async move || self.named("Wire", "wire", json!({}))))
            .route("/join", get(async move || self.named("Join", "join", starters)))
            .route("/starters/{file}", get(starter))
    }
}

/// The replay page.
pub fn replay_route(logs: Arc<Logs>) -> Router {
    Router::new().route("/replay", get(replay)).with_state(logs)
}

async fn set_up() -> Html<String> {
    let presets = PRESETS.iter().filter_map(|preset| {
        let (settings, _) = Order::preset(preset).settle(Ipv4Addr::LOCALHOST.into()).ok()?;
        let players: Vec<_> = settings.players.iter().map(ToString::to_string).collect();
        let (name, rules, games) = (preset.name, settings.setup.rules, preset.games);
        Some(json!({ "name": name, "rules": rules, "games": games, "players": players }))
    });
    Host::Gui.named("Set up", "setup", json!({ "presets": presets.collect::<Vec<_>>() }))
}

async fn replay(
    State(logs): State<Arc<Logs>>,
    Query(mut query): Query<HashMap<String, String>>,
) -> Html<String> {
    let mut data = json!({});
    if let Some(name) = query.remove("log") {
        let game = query.get("game").and_then(|game| game.parse().ok()).unwrap_or(1);
        match tokio::time::timeout(LOG_WAIT, logs.opening(name, game)).await {
            Ok(Ok(opening)) => data = opening,
            Ok(Err((_, problem))) => data["problem"] = problem.into(),
            Err(_) => {}
        }
    }
    Host::Gui.named("Replay", "replay", data)
}

/// A starter player's file, as a download.
pub async fn starter(Path(file): Path<String>) -> Response {
    match STARTERS.iter().find(|starter| starter.file == file) {
        Some(starter) => {
            ([(header::CONTENT_DISPOSITION, "attachment")], starter.source).into_response()
        }
        None => (StatusCode::NOT_FOUND, "there is no such starter; see /join").into_response(),
    }
}
