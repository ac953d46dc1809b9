//! A move of any game, as the referee sees it.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::Move;

/// A move of any game: some JSON, which means something only to that game's rules.
///
/// The referee compares it with the legal moves, stores it and passes it on.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Action(Stored);

/// A pair of small numbers, which is every move of our own games, needs no allocation.
/// Equal JSON is always stored in the same way, which lets equality be derived.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Stored {
    Pair(Move),
    Other(Arc<Value>),
}

impl Action {
    /// The same as a [`Move`], if it is two numbers from 0 to 255.
    #[inline]
    pub fn as_pair(&self) -> Option<Move> {
        match self.0 {
            Stored::Pair(pair) => Some(pair),
            Stored::Other(_) => None,
        }
    }

    /// Whether it is JSON's null, which stands for no move at all.
    pub(crate) fn is_null(&self) -> bool {
        matches!(&self.0, Stored::Other(json) if json.is_null())
    }

    /// The JSON itself.
    pub fn to_json(&self) -> Value {
        match &self.0 {
            Stored::Pair(Move(first, second)) => Value::from([*first, *second]),
            Stored::Other(json) => Value::clone(json),
        }
    }
}

impl From<Move> for Action {
    #[inline]
    fn from(pair: Move) -> Action {
        Action(Stored::Pair(pair))
    }
}

impl From<Value> for Action {
    fn from(mut json: Value) -> Action {
        drop_zero_fractions(&mut json);
        let byte = |number: &Value| u8::try_from(number.as_u64()?).ok();
        match json.as_array().map(Vec::as_slice) {
            Some([first, second]) => byte(first).zip(byte(second)),
            _ => None,
        }
        .map_or_else(|| Action(Stored::Other(Arc::new(json))), |(a, b)| Move(a, b).into())
    }
}

/// Some JSON libraries write 1 as `1.0`, which is the same move.
fn drop_zero_fractions(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_zero_fractions),
        Value::Number(number) if number.is_f64() => {
            let exact = number.as_f64().filter(|&x| x == x as i64 as f64);
            exact.into_iter().for_each(|whole| *number = (whole as i64).into());
        }
        _ => {}
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_json().fmt(f)
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Stored::Pair(pair) => pair.serialize(serializer),
            Stored::Other(json) => json.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Action, D::Error> {
        Value::deserialize(deserializer).map(Action::from)
    }
}

impl JsonSchema for Action {
    fn schema_name() -> Cow<'static, str> {
        "Move".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A move: two whole numbers in the built-in games, and otherwise \
                            whatever the rules list.",
            "type": ["array", "number", "string", "boolean", "object"],
        })
    }
}

/// A move in words, for each place in which people meet one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MoveText {
    /// After a player's name: `takes 2 from pile 1`.
    pub description: String,
    /// After "Best move:", and before "is blocked": `take 2 from pile 1`.
    pub suggestion: String,
    /// In a list of moves: `2 from pile 1`.
    pub label: String,
    /// At the start of an error message: `[1,2]`.
    pub name: String,
    /// As a person types it: `1 2`.
    pub typed: String,
}

impl MoveText {
    /// The words for a move that has one name everywhere, such as `f5`.
    pub fn named(name: String) -> MoveText {
        let (suggestion, label, typed) = (name.clone(), name.clone(), name.clone());
        MoveText { description: format!("plays {name}"), suggestion, label, name, typed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn action(json: &str) -> Action {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn any_json_is_written_back_as_it_was_read() {
        for json in ["0", "-1.5", r#""swap""#, "[1,2]", "[1,256]", "[[0,1],[1,1]]", r#"{"to":3}"#] {
            assert_eq!(serde_json::to_string(&action(json)).unwrap(), json);
            assert_eq!(action(json).to_string(), json);
        }
    }

    #[test]
    fn the_spelling_of_the_json_makes_no_difference() {
        assert_eq!(action("[1.0, 2e0]"), Move(1, 2).into());
        assert_eq!(action(r#"{"b":[3.0,-4.0,5],"a":1}"#), action(r#"{"a":1,"b":[3,-4,5]}"#));
        for (one, other) in [("[1,2]", "[2,1]"), ("1", r#""1""#), ("1.5", "1"), ("1e30", "1e31")] {
            assert_ne!(action(one), action(other));
        }
    }
}
