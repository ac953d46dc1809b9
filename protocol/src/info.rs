//! The `info` that a `move` may carry.
//!
//! [`ToReferee::Move`](crate::ToReferee::Move) cannot take another field without breaking the
//! programs that build one, so a move with `info` has a type of its own.

use games::Move;
use games::core::Info;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::text::is_control;
use crate::to_referee::whole;

/// The most characters of a comment that are kept.
const MAX_COMMENT: usize = 200;

/// A message from a player, with `info`.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum WithInfo<'a, M = Move> {
    /// Answers a turn with a move and its `info`.
    Move {
        /// The turn's `id`.
        id: u64,
        /// One of the turn's `legal` moves.
        #[serde(rename = "move")]
        mv: M,
        /// What the player reports about its search. It never changes the result.
        info: &'a Info,
    },
}

/// The valid fields of the `info` in a player's `line`; `None` if there are none.
///
/// Invalid fields are ignored. Unknown fields have always been allowed, so an older player may use
/// the name `info` for something else.
pub fn read_info(line: &str) -> Option<Info> {
    let given = &serde_json::from_str::<Value>(line).ok()?["info"];
    let count = |name| whole(&given[name]).and_then(|count| u64::try_from(count).ok());
    let mut info = Info::default();
    info.score = given["score"].as_number().cloned();
    (info.depth, info.nodes) = (count("depth"), count("nodes"));
    info.comment = given["comment"].as_str().and_then(clean_comment);
    (info != Info::default()).then_some(info)
}

/// The start of a comment, on one line; `None` if it is blank.
fn clean_comment(comment: &str) -> Option<String> {
    let kept = comment.trim().chars().take(MAX_COMMENT);
    let line: String = kept.map(|c| if is_control(c) { ' ' } else { c }).collect();
    Some(line.trim().to_owned()).filter(|line| !line.is_empty())
}
