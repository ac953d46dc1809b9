//! `--param NAME=VALUE`: one argument for a hosted game.

use std::fmt;
use std::str::FromStr;

use serde_json::{Map, Value};

/// A parameter and its value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Param(String, Value);

#[derive(Debug, thiserror::Error)]
#[error("write NAME=VALUE, such as size=7")]
pub struct NotAParam;

impl Param {
    /// All of `params` by name. Of two with one name, the later counts.
    pub fn by_name(params: &[Param]) -> Map<String, Value> {
        params.iter().map(|Param(name, value)| (name.clone(), value.clone())).collect()
    }

    /// One for each of `values`.
    pub fn all_of(values: &Map<String, Value>) -> Vec<Param> {
        values.iter().map(|(name, value)| Param(name.clone(), value.clone())).collect()
    }
}

impl fmt::Display for Param {
    /// As it is typed. Text is in quotes only if it would be read as something else.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Param(name, value) = self;
        let plain = value.as_str().map(|text| format!("{name}={text}"));
        match plain.filter(|plain| plain.parse::<Param>().is_ok_and(|read| read == *self)) {
            Some(plain) => f.write_str(&plain),
            None => write!(f, "{name}={value}"),
        }
    }
}

impl FromStr for Param {
    type Err = NotAParam;

    /// A value is JSON, or one of Python's three constants. Anything else is text.
    fn from_str(text: &str) -> Result<Param, NotAParam> {
        let (name, value) = text.split_once('=').ok_or(NotAParam)?;
        let (name, value) = (name.trim(), value.trim());
        let value = match value {
            _ if name.is_empty() => return Err(NotAParam),
            "True" => true.into(),
            "False" => false.into(),
            "None" => Value::Null,
            _ => serde_json::from_str(value).unwrap_or_else(|_| value.into()),
        };
        Ok(Param(name.into(), value))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_json_or_else_text() {
        let texts = ["a=1", " a = 7 ", "b=False", "c=true", "d=a=b", r#"e="7""#, "f=[1,2]"];
        let params: Vec<Param> = texts.iter().map(|text| text.parse().unwrap()).collect();
        let values = json!({"a": 7, "b": false, "c": true, "d": "a=b", "e": "7", "f": [1, 2]});
        assert_eq!(Value::from(Param::by_name(&params)), values);
        let typed = ["a=1", "a=7", "b=false", "c=true", "d=a=b", r#"e="7""#, "f=[1,2]"];
        assert_eq!(params.iter().map(Param::to_string).collect::<Vec<_>>(), typed);
        assert!("size".parse::<Param>().is_err() && "=7".parse::<Param>().is_err());
    }
}
