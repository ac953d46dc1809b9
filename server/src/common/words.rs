//! Formatting numbers, lists and tables for people to read.

use std::fmt::Display;

use comfy_table::{CellAlignment, Table, presets};
use regex_lite::Regex;

/// `1234567` as `1,234,567`.
pub fn thousands(number: impl Into<i128>) -> String {
    let number = number.into();
    let mut text = number.unsigned_abs().to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    if number < 0 { format!("-{text}") } else { text }
}

/// `1 game`, `1,000 games`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// `1, 2 and 3`.
pub fn list(items: &[impl Display]) -> String {
    let mut words: Vec<String> = items.iter().map(ToString::to_string).collect();
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} and {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `seat 2 (Ann)`, or only the `seat` if no player is meant.
pub fn player_in(seat: &str, name: Option<&str>) -> String {
    name.map_or_else(|| seat.into(), |name| format!("{seat} ({name})"))
}

/// `name` as a file name that is valid on any system: its letters and digits, with `-` between
/// words.
pub fn file_word(name: &str) -> String {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || !(c.is_ascii() || c.is_whitespace());
    let words: Vec<&str> = name.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "player".into() } else { words.join("-").to_lowercase() }
}

/// `value` as one argument for a shell.
pub fn shell_word(value: &str) -> String {
    let value: String = value.chars().filter(|&c| !protocol::text::is_control(c)).collect();
    let is_plain = value.chars().all(|c| c.is_alphanumeric() || "=,.:-_+/".contains(c));
    let quoted = shlex::try_quote(&value).ok().filter(|_| !is_plain).map(String::from);
    quoted.unwrap_or(value)
}

/// Rows under a heading, with every column except `text_column` aligned right.
pub fn columns(heading: &[&str], text_column: usize, rows: Vec<Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(heading).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index != text_column {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

/// `; did you mean X?` if one of `choices` is close to `word`, or else nothing.
pub fn suggestion<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let similarity = |choice: &str| strsim::jaro(&word.to_lowercase(), &choice.to_lowercase());
    let best = choices.into_iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    let close = best.filter(|choice| similarity(choice) > 0.75);
    close.map(|choice| format!("; did you mean {choice}?")).unwrap_or_default()
}

/// Patterns to replace in a sentence, in order, each with what replaces it.
pub struct Rewordings(Vec<(Regex, &'static str)>);

impl Rewordings {
    pub fn new(patterns: &[(&str, &'static str)]) -> Rewordings {
        let compile = |pattern| Regex::new(pattern).expect("the pattern is valid");
        Rewordings(patterns.iter().map(|&(pattern, words)| (compile(pattern), words)).collect())
    }

    pub fn apply(&self, sentence: &str) -> String {
        let reword = |text: String, (pattern, words): &(Regex, &str)| {
            pattern.replace_all(&text, *words).into()
        };
        self.0.iter().fold(sentence.into(), reword)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_by_three() {
        let shown = [0, 999, 1000, -123_456, 1_234_567].map(thousands);
        assert_eq!(shown, ["0", "999", "1,000", "-123,456", "1,234,567"]);
    }

    #[test]
    fn lists_read_as_english() {
        assert_eq!([list(&[1]), list(&[1, 2]), list(&[1, 2, 3])], ["1", "1 and 2", "1, 2 and 3"]);
    }
}
