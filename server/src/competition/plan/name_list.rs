//! A roster that has only names: a course's export, a sheet with a column of them, or one on each
//! line.
//!
//! A name goes on the projector and into the report, and the rest of its row may be private. So a
//! row that may hold more than a name is refused, and the error does not quote it.

use std::cmp::Reverse;
use std::sync::LazyLock;

use csv::StringRecord;
use player_agent::{Kind, PlayerSpec};
use protocol::text::checked_name;
use regex_lite::Regex;

use super::canvas;
use super::name_columns::NameColumns;
use super::rows::{self, BadRow, Row, SEPARATORS};
use crate::settings::BadSetting;

/// An e-mail address, or a number as long as an ID.
static PRIVATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\S@\S+\.\S|\d{5}"));

/// A number with decimals, a percentage, a mark out of so many, two numbers, or a short ID alone.
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(^|\s)\d+([.,/ ]\d|\s?%)|^\d{4}$"));

/// A whole cell that is a grade and has no digit.
static GRADE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^([a-f][+-]?|pass|fail)$"));

/// A whole cell that is an e-mail address, or a word with the digits of an ID.
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\S+@\S+|[\w-]*\d{4}[\w-]*)$"));

const BETWEEN_CELLS: [char; 4] = [',', ';', '|', '\t'];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

/// A student, and the row that names them.
pub struct Named {
    pub row: usize,
    pub name: String,
    /// The row's cells, which tell two students of one name from one who is listed twice.
    pub cells: Vec<String>,
}

impl Named {
    /// The cells that are likely to stay the same all term, unlike a score or a group.
    pub fn identifiers(&self) -> Vec<String> {
        self.cells.iter().filter(|one| IDENTIFIER.is_match(one)).cloned().collect()
    }
}

pub fn read(text: &str) -> Result<Vec<Named>, BadSetting> {
    let text = text.replace('\u{a0}', " ");
    let readings: Vec<_> = SEPARATORS.map(|one| rows::read(&text, one)).into();
    let starts = readings.iter().flat_map(|rows| (0..rows.len()).map(move |at| &rows[at..]));
    let tables = starts.filter_map(|rows| Some((headings(&rows[0].cells)?, rows)));
    // A title such as `Students` may stand above the real headings, which are more.
    let widest = tables.min_by_key(|(_, rows)| Reverse(filled(&rows[0].cells)));
    let lines = rows::read(&text, b'\t');
    let Some((columns, [heading, below @ ..])) = widest else {
        return names(&lines, 1, name_alone);
    };
    let width = heading.cells.len();
    heading.check_quotes(|cells| cells.len() >= width).map_err(|why| why.at(heading))?;
    if width > 1 {
        return names(below, width, |cells| name_under(columns, cells));
    }
    // One heading does not tell what a line with several cells holds.
    let first = lines.partition_point(|line| line.number <= heading.number);
    names(&lines[first..], 1, |cells| {
        match cells.len() > 1 || cells.as_slice().contains(BETWEEN_CELLS) {
            true => name_under(columns, &StringRecord::from(vec![name_alone(cells)?])),
            false => name_under(columns, cells),
        }
    })
}

fn filled(cells: &StringRecord) -> usize {
    cells.iter().filter(|one| !one.trim().is_empty()).count()
}

/// The columns of names, if `cells` are headings. A student's own row may have the word `Student`
/// in it too, as their role.
fn headings(cells: &StringRecord) -> Option<NameColumns> {
    // Canvas puts the number of an assignment in brackets after its heading.
    let is_private = |one: &str| PRIVATE.is_match(one) && !one.contains('(');
    NameColumns::find(cells).filter(|_| !cells.iter().any(is_private))
}

/// The student on each of `rows` that has a `name`. A whole row has `width` cells.
fn names(
    rows: &[Row],
    width: usize,
    name: impl Fn(&StringRecord) -> Result<String, BadRow>,
) -> Result<Vec<Named>, BadSetting> {
    let student = |row: &Row| -> Result<Option<Named>, BadRow> {
        row.check_quotes(|cells| cells.len() >= width)?;
        let name = checked_name(&name(&row.cells)?.replace(['\n', '\t'], " "))?;
        let cells = row.cells.iter().map(|one| one.trim().to_lowercase()).collect();
        Ok(name.filter(|name| !canvas::is_nobody(name)).map(|name| Named {
            row: row.number,
            name,
            cells,
        }))
    };
    rows.iter().filter_map(|row| student(row).map_err(|why| why.at(row)).transpose()).collect()
}

fn name_under(columns: NameColumns, cells: &StringRecord) -> Result<String, BadRow> {
    let name = columns.name_in(cells);
    let is_a_number = filled(cells) > 1 && name.parse::<u64>().is_ok();
    if is_a_number || PRIVATE.is_match(&name) {
        return Err(BadRow::NotAName);
    }
    // With a misspelt heading, a tournament of programs would wait for them all to connect.
    let is_launched = |one: &str| one != name && one != "remote" && is_a_player(one);
    if matches!(columns, NameColumns::Whole(_)) && cells.iter().map(str::trim).any(is_launched) {
        return Err(BadRow::PlayerWithNoHeading);
    }
    Ok(name)
}

/// The name on a row with no headings: one cell, or a first name and a family name.
fn name_alone(cells: &StringRecord) -> Result<String, BadRow> {
    let line = cells.iter().map(str::trim).collect::<Vec<_>>().join("\t");
    let line = line.trim_matches([',', ';', '\t', ' ']);
    let parts: Vec<&str> = line.split(BETWEEN_CELLS).map(str::trim).collect();
    let is_part_of_a_name = |part: &&str| {
        let is_login = line.contains(char::is_uppercase)
            && part.chars().all(|c| c.is_ascii_lowercase() || c == '.');
        !(is_login
            || GRADE.is_match(part)
            || part.contains(|c: char| c.is_numeric() || "@_".contains(c)))
    };
    let is_one_name = match parts[..] {
        [_] => true,
        [_, second, ..] if is_a_player(second) => return Err(BadRow::PlayerWithNoHeading),
        [_, _] | [_, _, "Jr" | "Jr." | "Sr" | "Sr." | "II" | "III"] => {
            parts.iter().all(is_part_of_a_name)
        }
        _ => false,
    };
    match is_one_name && !PRIVATE.is_match(line) && !NUMBERS.is_match(line) {
        true => Ok(line.replace(';', " ")),
        false => Err(BadRow::NoNameColumn),
    }
}

/// Whether `text` is a kind of player. A path is not counted, since any word may be a file's name.
fn is_a_player(text: &str) -> bool {
    text.starts_with(char::is_lowercase)
        && text.parse::<PlayerSpec>().is_ok_and(|spec| !matches!(spec.kind, Kind::Bot(_)))
}
