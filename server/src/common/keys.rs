//! Secrets: making seeds and seat keys, and keeping keys out of what is shown or stored.

use std::time::Duration;

use games::Seed;

/// Letters and digits that cannot be mistaken for one another on a projector.
const ALPHABET: &[u8; 31] = b"23456789abcdefghjkmnpqrstuvwxyz";

/// The wait before a wrong key is refused. It delays only the connection that guessed.
pub const WRONG_KEY_DELAY: Duration = Duration::from_millis(500);

/// What is shown in place of a secret.
pub const REDACTED: &str = "********";

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("every supported system has a source of random bytes");
    bytes
}

/// A seed that nobody can guess: 32 hex digits.
pub fn new_seed() -> Seed {
    Seed::from_bytes(random())
}

/// A key of eight characters, about 40 bits: short enough to type, too long to guess over TCP.
pub fn new_key() -> String {
    random::<8>().iter().map(|&byte| char::from(ALPHABET[usize::from(byte) % 31])).collect()
}

/// A key of 24 characters, about 118 bits, for a site that the whole internet can guess at.
pub fn new_long_key() -> String {
    [new_key(), new_key(), new_key()].concat()
}

/// Whether `given` is `key`, as a person may have typed it. It runs in constant time, so a guess
/// learns nothing from it.
pub fn matches(key: &str, given: &str) -> bool {
    let given = given.trim();
    let pairs = key.bytes().zip(given.bytes());
    let difference = pairs.fold(0, |sum, (a, b)| sum | (a ^ b.to_ascii_lowercase()));
    key.len() == given.len() && difference == 0
}

/// False if [`blank`] would leave `text` as it is. It does not allocate, since it runs for every
/// line.
pub fn may_be_in(text: &str, key: Option<&str>) -> bool {
    let has_capitals = text.bytes().fold(false, |found, byte| found | byte.is_ascii_uppercase());
    has_capitals || text.contains("key") || key.is_some_and(|key| text.contains(key))
}

/// `line` as text, with `key` and the value of any `"key"` field redacted.
///
/// It works on text because a line that is not JSON can hold a key too.
pub fn redact(line: &[u8], key: Option<&str>) -> String {
    let mut text = String::from_utf8_lossy(line).into_owned();
    if let Some(key) = key {
        text = text.replace(key, REDACTED).replace(&key.to_uppercase(), REDACTED);
    }
    let mut shown = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(at) = rest.find("key") {
        let value = rest[at + 3..].strip_prefix(['"', '\'']).map(str::trim_start);
        let value = value.and_then(|after| after.strip_prefix(':')).map(str::trim_start);
        let value = value.and_then(|after| after.strip_prefix(['"', '\'']));
        shown += &rest[..value.map_or(at + 3, |value| rest.len() - value.len())];
        rest = match value {
            Some(value) => {
                shown += REDACTED;
                &value[value.find(['"', '\'']).unwrap_or(value.len())..]
            }
            None => &rest[at + 3..],
        };
    }
    shown + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_key_is_redacted_even_in_a_broken_line() {
        let redacted = |line: &str| redact(line.as_bytes(), Some("abcd2345"));
        assert_eq!(redacted(r#"{"key" : "other", "n":1}"#), r#"{"key" : "********", "n":1}"#);
        assert_eq!(redacted("{'key': 'oth"), "{'key': '********");
        assert_eq!(redacted("hello abcd2345"), "hello ********");
        assert_eq!(redacted(r#"{"code":"bad_key","a":"b"}"#), r#"{"code":"bad_key","a":"b"}"#);
    }

    #[test]
    fn no_line_that_needs_blanking_is_passed_over() {
        let lines = ["abcd2345", "ABCD2345", r#"{"key":"x"}"#, r#"{"type":"move"}"#];
        assert_eq!(lines.map(|line| may_be_in(line, Some("abcd2345"))), [true, true, true, false]);
    }

    #[test]
    fn a_key_matches_in_any_letter_case_but_only_whole() {
        assert!(matches("abcd2345", " ABCD2345 "));
        assert!(!matches("abcd2345", "abcd234") && !matches("abcd2345", "abcd2346"));
    }
}
