//! Making text from a player safe to keep and to show.

/// The most characters in a player's name.
pub const MAX_NAME: usize = 40;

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

/// A name without control characters, cut to [`MAX_NAME`]; `None` if nothing is left.
pub fn clean_name(name: &str) -> Option<String> {
    let kept = name.chars().filter(|&c| !is_control(c)).skip_while(|c| c.is_whitespace());
    let name: String = kept.take(MAX_NAME).collect();
    (!name.is_empty()).then(|| name.trim_end().to_owned())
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
