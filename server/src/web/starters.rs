//! The starter players, as the pages offer them.

use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use games::core::{GAMES, GameType};
use serde_json::{Value, json};

use super::error::HttpError;
use crate::common::starters::STARTERS;
use crate::common::words::shell_word;
use crate::rules::{self, Param, starter};

/// What the starter that is one function is saved as.
const FUNCTION_FILE: &str = "bot.py";

pub fn routes() -> Router {
    Router::new()
        .route("/starters/{file}", get(program))
        .route(&format!("/starters/for/{{game}}/{FUNCTION_FILE}"), get(function))
}

/// The data of a page that offers them. `python_games` are those of ours that a function can play.
pub fn page_data() -> Value {
    let starters = STARTERS.iter().map(|starter| {
        json!({ "language": starter.language, "file": starter.file, "command": starter.command })
    });
    let in_python = GAMES.iter().map(|game| game.name).filter(|name| for_our_game(name).is_some());
    json!({
        "starters": starters.collect::<Vec<_>>(),
        "python_games": in_python.collect::<Vec<_>>(),
    })
}

async fn program(Path(file): Path<String>) -> Result<impl IntoResponse, HttpError> {
    let starter = STARTERS.iter().find(|starter| starter.file == file);
    download(&file, starter.map(|starter| starter.source.into()))
}

/// `game` is the name of one of ours, or the start of the hash of one that is loaded.
async fn function(Path(game): Path<String>) -> Result<impl IntoResponse, HttpError> {
    download(FUNCTION_FILE, for_our_game(&game).or_else(|| for_hosted_game(&game)))
}

fn for_our_game(name: &str) -> Option<String> {
    let game = GameType::named(name)?;
    starter::for_our_game(game, game.presets.first()?.name, FUNCTION_FILE)
}

fn for_hosted_game(hash: &str) -> Option<String> {
    let loaded = rules::all_loaded().into_iter().find(|one| one.game.hash.starts_with(hash))?;
    let mut arguments = shell_word(loaded.game.file.as_ref().unwrap_or(&loaded.argument));
    for param in Param::all_of(&loaded.given) {
        arguments += &format!(" --param {}", shell_word(&param.to_string()));
    }
    Some(starter::for_hosted_game(&loaded.game, &arguments, FUNCTION_FILE))
}

/// `curl -OJ` never overwrites a file that is named so.
fn download(file: &str, source: Option<String>) -> Result<impl IntoResponse + use<>, HttpError> {
    let source = source.ok_or(HttpError::NoSuchStarter)?;
    Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file}\""))], source))
}
