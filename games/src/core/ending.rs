//! How a game ended.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::GAMES;
use crate::{Cause, Seat};

/// The result of a game.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// The winner, who need not have made the last move; `None` for a draw.
    pub winner: Option<Seat>,
    /// Why the game ended.
    pub reason: Reason,
    /// Each seat's score, in a game that keeps one.
    pub scores: Option<Vec<i64>>,
}

impl Ending {
    /// An ending with no scores.
    #[doc(hidden)]
    pub fn new(winner: Option<Seat>, reason: Reason) -> Ending {
        Ending { winner, reason, scores: None }
    }
}

/// Why a game ended, as one word: a game's own, or the [`Cause`] that put the last opponent out.
///
/// Any word is accepted, since a later game may bring new ones.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Reason(Cow<'static, str>);

impl Reason {
    /// The reason with this word.
    #[doc(hidden)]
    pub const fn new(word: &'static str) -> Reason {
        Reason(Cow::Borrowed(word))
    }

    /// The word on the wire and in a log.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<Cause> for Reason {
    fn from(cause: Cause) -> Reason {
        Reason::new(cause.word())
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl JsonSchema for Reason {
    fn schema_name() -> Cow<'static, str> {
        "Reason".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let games = GAMES.iter().copied().chain([&crate::hosted::GAME]);
        let of_games = games.flat_map(|game| game.endings).map(|(reason, _)| reason.as_str());
        let mut words: Vec<&str> = of_games.chain(Cause::WORDS.iter().copied()).collect();
        words.sort_unstable();
        words.dedup();
        json_schema!({
            "description": "Why a game ended: by the game's own rules, or by what put the last \
                            opponent out.",
            "type": "string",
            "enum": words,
        })
    }
}
