//! What a player sends, and telling its author exactly what is wrong with a line.

use games::{Action, Move};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::excerpt;
use crate::{ErrorCode, VERSION};

/// A message from a player. The referee ignores fields that it does not know.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToReferee<M = Move> {
    /// Takes the seat.
    Hello(Hello),
    /// Answers a turn with a move.
    Move {
        /// The turn's `id`.
        id: u64,
        /// One of the turn's `legal` moves.
        #[serde(rename = "move")]
        mv: M,
    },
    /// Answers a turn by giving up this game.
    Yield {
        /// The turn's `id`.
        id: u64,
    },
}

/// A player's first line.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hello {
    /// The protocol's version: 1.
    pub protocol: u32,
    /// What to call the player: past 100 characters, it is cut and ends in `…`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The seat's key, when it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// It is not ready yet: it will read the `welcome`, and then say `hello` again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub loading: bool,
    /// What it wants in each turn, beyond the usual fields.
    #[serde(flatten)]
    pub wants: Wants,
}

/// The fields of a turn that are sent only on request.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Wants {
    /// Send `history`, in any game.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub history: bool,
    /// Send `names` and any `display`, for a player that shows the game to a person.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub names: bool,
    /// Send `played`, for a player that follows the game by the names of its moves.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub played: bool,
}

impl Hello {
    /// A `hello` in this crate's version of the protocol.
    pub fn new(name: Option<String>, key: Option<String>) -> Hello {
        Hello { protocol: VERSION, name, key, loading: false, wants: Wants::default() }
    }
}

/// A line that is not a message.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct BadMessage {
    /// The code to answer with.
    pub code: ErrorCode,
    /// What is wrong, and how to put it right.
    pub message: String,
    /// The turn that the line tried to answer, if that much could be read.
    pub id: Option<u64>,
}

/// A well-formed answer, which nearly every line is. It is read without allocating.
#[derive(Deserialize)]
struct PlainAnswer<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    id: u64,
    #[serde(rename = "move")]
    mv: Move,
}

impl ToReferee<Action> {
    /// Decodes one line. Only the game can say what a move must look like, so any JSON is accepted
    /// as a move, and a missing move becomes null.
    #[doc(hidden)]
    pub fn decode(line: &[u8]) -> Result<Self, BadMessage> {
        let text = std::str::from_utf8(line)
            .map_err(|_| bad("the line is not UTF-8; send JSON as UTF-8 text"))?;
        if text.starts_with('{')
            && let Ok(PlainAnswer { kind: "move", id, mv }) = serde_json::from_str(text)
        {
            return Ok(ToReferee::Move { id, mv: mv.into() });
        }
        let fields = match serde_json::from_str(text) {
            Ok(fields @ Value::Object(_)) => fields,
            Ok(_) => return Err(bad(r#"the line is not a JSON object with a "type""#)),
            Err(error) => {
                return Err(bad(format!("the line is not JSON ({error}); send one object a line")));
            }
        };
        let id = whole(&fields["id"]).and_then(|id| u64::try_from(id).ok());
        let need_id = || id.ok_or_else(|| wrong_field(&fields, "id", "the turn's id, as a number"));
        let message = match fields["type"].as_str() {
            Some("hello") => hello(&fields).map(ToReferee::Hello),
            Some("yield") => need_id().map(|id| ToReferee::Yield { id }),
            Some("move") => {
                let mv = fields["move"].clone().into();
                need_id().map(|id| ToReferee::Move { id, mv })
            }
            _ => Err(wrong_field(&fields, "type", r#""hello", "move" or "yield""#)),
        };
        message.map_err(|error| BadMessage { id, ..error })
    }
}

fn hello(fields: &Value) -> Result<Hello, BadMessage> {
    if whole(&fields["protocol"]) != Some(VERSION.into()) {
        let error = wrong_field(fields, "protocol", "1, the version that this referee speaks");
        return Err(BadMessage { code: ErrorCode::BadProtocol, ..error });
    }
    let text = |name: &str| match &fields[name] {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text.clone())),
        _ => Err(bad(format!("\"{name}\" must be a string"))),
    };
    // A player may well have had a field of its own with one of these names.
    let [history, names, played, loading] =
        ["history", "names", "played", "loading"].map(|name| fields[name] == true);
    let wants = Wants { history, names, played };
    Ok(Hello { loading, wants, ..Hello::new(text("name")?, text("key")?) })
}

/// A whole number. Some JSON libraries write 1 as `1.0`, which means the same.
pub(crate) fn whole(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_f64().filter(|x| x.fract() == 0.0).map(|x| x as i64))
}

fn wrong_field(fields: &Value, name: &str, wanted: &str) -> BadMessage {
    BadMessage::wrong_field(name, &fields[name], wanted)
}

impl BadMessage {
    /// The field `name` has this `value`, which is not what is `wanted`. Null counts as missing.
    pub fn wrong_field(name: &str, value: &Value, wanted: &str) -> BadMessage {
        let found = match value {
            Value::Null => "missing".into(),
            _ => excerpt(value.to_string().as_bytes()),
        };
        bad(format!("\"{name}\" is {found}; it must be {wanted}"))
    }
}

fn bad(message: impl Into<String>) -> BadMessage {
    BadMessage { code: ErrorCode::BadMessage, message: message.into(), id: None }
}
