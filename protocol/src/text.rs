//! Making text from a player safe to keep and to show.

/// The most characters in a player's name.
pub const MAX_NAME: usize = 100;

/// The most characters of an offending line that a message quotes.
const MAX_QUOTE: usize = 200;

/// A line without a leading BOM, and without white space at either end.
pub fn trim_line(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// Whether a character could move the cursor, break a line or reorder the text around it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// A name with more than [`MAX_NAME`] characters.
#[derive(Debug, Clone, thiserror::Error)]
#[error(
    "the name that begins {start:?} has {length} characters, and the limit is {MAX_NAME}: shorten it",
    start = .0.chars().take(20).collect::<String>(),
    length = .0.chars().count()
)]
pub struct NameTooLong(String);

/// A name that a person has typed, without control characters; `None` if nothing is left.
pub fn checked_name(name: &str) -> Result<Option<String>, NameTooLong> {
    let name = name.replace(is_control, "").trim().to_owned();
    match name.chars().count() {
        0 => Ok(None),
        1..=MAX_NAME => Ok(Some(name)),
        _ => Err(NameTooLong(name)),
    }
}

/// The same for a name that nobody is there to correct, such as a `hello`'s. One that is too long
/// ends in `…`, so that whoever reads it sees that it is cut.
pub fn clean_name(name: &str) -> Option<String> {
    checked_name(name).unwrap_or_else(|NameTooLong(name)| Some(shortened(&name, MAX_NAME)))
}

/// `name` in at most so many characters, of which the last is `…` if any are left out.
pub fn shortened(name: &str, most: usize) -> String {
    match name.chars().count() <= most {
        true => name.into(),
        false => name.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
    }
}

/// `text` on one line, with each control character spelt out as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_control(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// The start of some bytes from a player, as printable text for a message.
pub fn excerpt(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * MAX_QUOTE + 4)]);
    match text.char_indices().nth(MAX_QUOTE) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(&text),
    }
}
