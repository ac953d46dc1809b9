//! Reading what outside programs write. It is pure and stands alone, so that it can be fuzzed.

use protocol::text::trim_line;
use serde_json::{Value, json};

/// The most bytes kept of one line. The Gomocup protocol lets a manager cut long ones.
pub const MAX_KEPT: usize = 1024;

/// Cuts bytes into lines that end in CR, LF or both. Blank lines are dropped.
#[derive(Debug, Default)]
pub struct Lines {
    line: Vec<u8>,
}

impl Lines {
    /// Takes one byte, and gives the line that it completes.
    pub fn push(&mut self, byte: u8) -> Option<String> {
        if byte != b'\r' && byte != b'\n' {
            self.line.extend((self.line.len() < MAX_KEPT).then_some(byte));
            return None;
        }
        let line = String::from_utf8_lossy(trim_line(&self.line)).into_owned();
        self.line.clear();
        (!line.is_empty()).then_some(line)
    }
}

/// A line from a Gomocup engine.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    /// `OK`.
    Done,
    /// `x,y`: column, then row, from 0.
    Move(i32, i32),
    /// `SUGGEST x,y`: a move that the engine makes only when told to `PLAY` it.
    Suggest(i32, i32),
    /// `MESSAGE`, with its text.
    Message(String),
    /// `DEBUG`.
    Debug,
    /// `ERROR`.
    Error,
    /// `UNKNOWN`: the engine lacks the command.
    Unknown,
    /// Anything else.
    Other,
}

/// Reads a Gomocup engine's line. Its keywords may be in any letter case.
pub fn gomocup_reply(line: &str) -> Reply {
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
    match (word.to_ascii_uppercase().as_str(), pair(rest)) {
        ("", Some((x, y))) => Reply::Move(x, y),
        ("SUGGEST", Some((x, y))) => Reply::Suggest(x, y),
        ("OK", _) => Reply::Done,
        ("MESSAGE", _) => Reply::Message(rest.trim_start_matches(':').trim().into()),
        ("DEBUG", _) => Reply::Debug,
        ("ERROR", _) => Reply::Error,
        ("UNKNOWN", _) => Reply::Unknown,
        _ => Reply::Other,
    }
}

/// The first line of a GTP engine's response: its result, or else why the command failed. `None`
/// for any other line, such as a banner's `=====`.
pub fn gtp_response(line: &str) -> Option<Result<&str, &str>> {
    let (sign, text) = line.split_at_checked(1)?;
    match sign {
        _ if text.starts_with(sign) => None,
        "=" => Some(Ok(text.trim())),
        "?" => Some(Err(text.trim())),
        _ => None,
    }
}

/// Reads a GTP vertex in lower case, such as `d3`: its letter, and its number.
pub fn gtp_vertex(text: &str) -> Option<(u8, u8)> {
    let [letter @ b'a'..=b'z', b'1'..=b'9', ..] = *text.as_bytes() else { return None };
    Some((letter, text[1..].parse().ok()?))
}

/// Reads a Prolog client's `X,Y`, also when it is written as a term, `(X,Y).`
pub fn prolog_move(line: &str) -> Option<(i32, i32)> {
    pair(line.trim_start_matches('(').trim_end_matches('.').trim_end_matches(')'))
}

fn pair(text: &str) -> Option<(i32, i32)> {
    let (x, y) = text.split_once(',')?;
    x.trim().parse().ok().zip(y.trim().parse().ok())
}

/// A `stdio:` program's first line, with the key and the name put in if it is a `hello`.
pub fn signed_hello(line: &[u8], name: Option<&str>, key: Option<&str>) -> Vec<u8> {
    let mut signed = match serde_json::from_slice::<Value>(line) {
        Ok(mut hello) if hello["type"] == "hello" => {
            for (field, value) in [("name", name), ("key", key)] {
                if let Some(value) = value {
                    hello[field] = json!(value);
                }
            }
            hello.to_string().into_bytes()
        }
        _ => line.to_vec(),
    };
    signed.push(b'\n');
    signed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_in_any_way_and_long_ones_are_cut() {
        let text = format!("\u{feff}a\rb\r\n\n c \n{}\nunfinished", "x".repeat(5000));
        let mut lines = Lines::default();
        let found: Vec<_> = text.bytes().filter_map(|byte| lines.push(byte)).collect();
        assert_eq!(found, ["a", "b", "c", &"x".repeat(MAX_KEPT)]);
    }

    #[test]
    fn gomocup_replies() {
        for (line, reply) in [
            ("ok - everything is good", Reply::Done),
            ("10, 7", Reply::Move(10, 7)),
            ("-1,99", Reply::Move(-1, 99)),
            ("Suggest 3,4", Reply::Suggest(3, 4)),
            ("MESSAGE 3,4", Reply::Message("3,4".into())),
            ("debug: 3,4", Reply::Debug),
            ("ERROR size", Reply::Error),
            ("UNKNOWN", Reply::Unknown),
            ("1,2,3", Reply::Other),
            ("é,1", Reply::Other),
            ("99999999999,1", Reply::Other),
        ] {
            assert_eq!(gomocup_reply(line), reply, "{line}");
        }
    }

    #[test]
    fn gtp_responses_and_vertices() {
        assert_eq!(["=", "=\tD3"].map(gtp_response), [Some(Ok("")), Some(Ok("D3"))]);
        assert_eq!(gtp_response("? illegal move"), Some(Err("illegal move")));
        assert_eq!(["== Engine ==", "d3", "é", ""].map(gtp_response), [None; 4]);
        assert_eq!(gtp_vertex("j10"), Some((b'j', 10)));
        assert_eq!(["a0", "a+1", "a999", "a7a6", "pass", "é1"].map(gtp_vertex), [None; 6]);
    }

    #[test]
    fn prolog_moves() {
        assert_eq!(prolog_move("1,3"), Some((1, 3)));
        assert_eq!(prolog_move("(2, 1)."), Some((2, 1)));
        assert_eq!(prolog_move("_123,_456"), None);
    }

    #[test]
    fn only_a_hello_is_signed() {
        let signed = signed_hello(br#"{"type":"hello","name":"own","key":""}"#, None, Some("k"));
        let signed: Value = serde_json::from_slice(&signed).unwrap();
        assert_eq!(signed, json!({"type": "hello", "name": "own", "key": "k"}));
        for line in ["thinking", "[1]", r#"{"type":"move"}"#] {
            let same = signed_hello(line.as_bytes(), Some("n"), Some("k"));
            assert_eq!(same, format!("{line}\n").as_bytes());
        }
    }
}
