//! Reading a CSV file that a spreadsheet may have saved, and the numbers in it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::common::text_file::{self, TextFileError};
use crate::competition::plan::rows;
use crate::settings::BadSetting;

/// The export of a course with 10,000 students and 500 columns is about half of this.
const MAX_MIB: u64 = 64;

/// How far down the headings are looked for, since a title may stand above them.
const MAX_TITLE_ROWS: usize = 20;

pub struct Spreadsheet {
    /// The rows above the headings.
    pub title: Vec<Line>,
    pub headings: Vec<String>,
    pub lines: Vec<Line>,
    pub separator: char,
}

/// A row that has something in it.
pub struct Line {
    /// The number that a spreadsheet shows beside it.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// The bytes of the CSV file at `path`.
pub fn read(path: &Path) -> Result<Vec<u8>, BadSetting> {
    let (mut bytes, limit) = (Vec::new(), MAX_MIB << 20);
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| BadSetting::new(TextFileError::Unreadable(path.into(), error)))?;
    let problem = if bytes.len() as u64 > limit {
        format!("this is larger than the limit of {MAX_MIB} MiB; is it the right file?")
    } else if bytes.starts_with(b"PK\x03\x04") {
        "this is a workbook or a zip; in the spreadsheet, save it as CSV".into()
    } else {
        return Ok(bytes);
    };
    Err(BadSetting(problem).in_file(path))
}

impl Spreadsheet {
    /// Its separator is whichever one gives rows that `start_with_headings`; `None` if none does.
    pub fn parse(bytes: &[u8], start_with_headings: fn(&[Line]) -> bool) -> Option<Spreadsheet> {
        let text = text_file::decode(bytes);
        [b',', b';', b'\t'].into_iter().find_map(|separator| {
            let line = |row: &rows::Row| Line {
                number: row.number,
                cells: row.cells.iter().map(|cell| cell.trim().to_owned()).collect(),
            };
            let mut title: Vec<Line> = rows::read(&text, separator).iter().map(line).collect();
            title.retain(|line| line.cells.iter().any(|cell| !cell.is_empty()));
            let at = (0..title.len().min(MAX_TITLE_ROWS))
                .find(|&at| start_with_headings(&title[at..]))?;
            let mut lines = title.split_off(at);
            let headings = lines.remove(0).cells;
            // This line only tells Excel the separator.
            title.retain(|line| !line.cell(0).starts_with("sep="));
            Some(Spreadsheet { title, headings, lines, separator: separator.into() })
        })
    }

    /// The place of the first column with this `heading`, in any letter case.
    pub fn column(&self, heading: &str) -> Option<usize> {
        self.headings.iter().position(|one| one.to_lowercase() == heading.to_lowercase())
    }
}

/// A number as a cell shows it.
#[derive(Debug, Clone, Copy)]
pub struct Number {
    pub value: f64,
    /// How many digits follow the decimal mark.
    pub decimals: usize,
}

impl Number {
    /// Each number that `cell` could be. `1,250` has two readings, and `85,5` has one.
    pub fn readings(cell: &str) -> impl Iterator<Item = Number> {
        ['.', ','].into_iter().filter_map(|decimal_mark| Number::read(cell, decimal_mark))
    }

    /// The value of `cell`, in a file with this `separator`; `None` if that is in doubt.
    pub fn value_of(cell: &str, separator: char) -> Option<f64> {
        let usual_mark = if separator == ';' { ',' } else { '.' };
        let values: Vec<f64> = Number::readings(cell).map(|number| number.value).collect();
        match values[..] {
            [one, other] if one != other => {
                Number::read(cell, usual_mark).filter(|_| cell.contains(usual_mark))?.value.into()
            }
            _ => values.first().copied(),
        }
    }

    fn read(cell: &str, decimal_mark: char) -> Option<Number> {
        let cell = cell.trim_start_matches('\'');
        let (whole, fraction) = cell.split_once(decimal_mark).unwrap_or((cell, ""));
        let groups: Vec<&str> = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}']).collect();
        let (first, thousands) = groups.split_first()?;
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !thousands.is_empty() && (!leads || thousands.iter().any(|group| group.len() != 3)) {
            return None;
        }
        let value: f64 = format!("{}.{fraction}", groups.concat()).parse().ok()?;
        value.is_finite().then_some(Number { value, decimals: fraction.len() })
    }

    /// Whether it is `exact`, rounded to as many decimals as it has.
    pub fn is_rounding_of(self, exact: f64) -> bool {
        (self.value - exact).abs() <= 0.5 * 0.1f64.powi(self.decimals as i32) + 1e-9
    }
}

/// A login or an id in one spelling, since a spreadsheet turns `007` into `7` or `7.00`.
pub fn canonical(cell: &str) -> String {
    let cell = cell.trim().trim_start_matches('\'').to_lowercase();
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => &cell,
    };
    whole.parse::<u128>().map_or_else(|_| cell.clone(), |number| number.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_in_either_convention_unless_it_is_in_doubt() {
        for (cell, separator, value) in [
            ("85", ',', Some(85.0)),
            ("'85", ',', Some(85.0)),
            ("85,5", ',', Some(85.5)),
            ("85.5", ';', Some(85.5)),
            ("85.125", ',', Some(85.125)),
            ("85,125", ';', Some(85.125)),
            ("0,125", ',', Some(0.125)),
            ("1,000.00", ',', Some(1000.0)),
            ("1.000,00", ';', Some(1000.0)),
            ("1\u{a0}000,00", ';', Some(1000.0)),
            ("1,000", ',', None),
            ("1.000", ';', None),
            ("8 5", ',', None),
            ("85%", ',', None),
            ("8/10", ',', None),
            ("inf", ',', None),
            ("", ',', None),
        ] {
            assert_eq!(Number::value_of(cell, separator), value, "{cell}");
        }
    }
}
