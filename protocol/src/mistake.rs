//! The `error` and `notice` messages: what the referee says about a line that it cannot use.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The body of `error`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mistake {
    /// The kind of mistake.
    pub code: ErrorCode,
    /// Exactly what was wrong.
    pub message: String,
    /// How many more mistakes are allowed on this turn; absent when the turn is not sent again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retries_left: Option<u32>,
}

/// The kinds of `error`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The rules do not allow the move.
    IllegalMove,
    /// The line is not the message that was expected.
    BadMessage,
    /// The line is longer than the limit; the connection is closed.
    LineTooLong,
    /// Another player holds the seat.
    SeatTaken,
    /// The key is missing or wrong.
    BadKey,
    /// The player speaks another version.
    BadProtocol,
    /// A code from a later version of the referee.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The body of `notice`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    /// `stale_id`: an answer to an earlier turn was ignored.
    pub code: String,
    /// The same in words.
    pub message: String,
}
