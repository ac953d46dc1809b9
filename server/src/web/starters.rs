//! The starter players, as the pages offer them.

use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::error::HttpError;
use crate::common::starters::STARTERS;

/// The starter that is one function, and plays any game.
const FUNCTION_FILE: &str = "bot.py";
const FUNCTION: &str = r#""""A player for referee. `game` and `state` are the rules' own objects."""

import random


def choose_action(game, state):
    """Returns one of game.actions(state). game.result(state, move) is the state after a move."""
    return random.choice(list(game.actions(state)))
"#;

/// The starters that pass on any JSON as a move. In the others a move is two numbers.
const SEND_ANY_MOVE: [&str; 3] = ["python", "javascript", "prolog"];

/// The data of a page that offers them.
pub fn page_data() -> Value {
    let programs = STARTERS.iter().map(|starter| {
        let (language, any_move) = (starter.language, SEND_ANY_MOVE.contains(&starter.language));
        json!({
            "language": language, "file": starter.file, "command": starter.command,
            "any_move": any_move,
        })
    });
    let function = json!({
        "language": "python, one function", "file": FUNCTION_FILE, "command": null,
        "any_move": true,
    });
    json!({ "starters": programs.chain([function]).collect::<Vec<_>>() })
}

/// A starter's file, as a download. `curl -OJ` never overwrites a file that is named so.
pub async fn download(Path(file): Path<String>) -> Result<impl IntoResponse, HttpError> {
    let program = STARTERS.iter().find(|starter| starter.file == file);
    let source = program.map(|one| one.source).or((file == FUNCTION_FILE).then_some(FUNCTION));
    let source = source.ok_or(HttpError::NoSuchStarter)?;
    Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file}\""))], source))
}
