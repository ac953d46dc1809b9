//! Cutting a CSV file into rows, and seeing what its quotes have done to them.

use csv::{ReaderBuilder, StringRecord};
use player_agent::SpecError;
use protocol::text::NameTooLong;

use crate::settings::{BadSetting, TwoFiles};

/// The characters that may separate two cells.
pub(super) const SEPARATORS: [u8; 4] = *b",;\t|";

/// A row that is not empty. A cell in quotes can make it several lines long.
pub struct Row<'a> {
    /// The number that a spreadsheet shows beside it.
    pub number: usize,
    pub cells: StringRecord,
    /// The row as it stands in the file.
    text: &'a str,
    separator: u8,
}

/// Every row of `text`.
pub fn read(text: &str, separator: u8) -> Vec<Row<'_>> {
    let mut format = ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(separator);
    let mut reader = format.from_reader(text.as_bytes());
    let (mut rows, mut cells) = (Vec::new(), StringRecord::new());
    let (mut number, mut start) = (0, 0);
    // Reading from a string into a flexible record cannot fail.
    while let Ok(true) = reader.read_record(&mut cells) {
        let end = reader.position().byte() as usize;
        let own_text = text[start..end].trim_start_matches('\n');
        let empty_rows = end - start - own_text.len();
        number += empty_rows + 1;
        rows.push(Row { number, cells: cells.clone(), text: own_text, separator });
        start = end;
    }
    rows
}

/// A cell's text. The CSV reader leaves the quotes on one that follows a space.
pub(super) fn cell(cells: &StringRecord, column: usize) -> &str {
    let raw = cells.get(column).unwrap_or_default();
    let quoted = raw.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.filter(|_| raw.starts_with(' ')).unwrap_or(raw).trim()
}

impl Row<'_> {
    /// Refuses a row whose stray quote would swallow later lines, each of which `is_a_row`.
    pub(super) fn check_quotes(
        &self,
        is_a_row: impl Fn(&StringRecord) -> bool,
    ) -> Result<(), BadRow> {
        // The CSV reader does not say when a row ends inside a quote, but it would then take one
        // more line into the same row.
        if read(&format!("{}\nmore", self.text), self.separator).len() == 1 {
            return Err(BadRow::OpenQuote);
        }
        if self.lines_as_rows().filter(is_a_row).count() > 1 {
            return Err(BadRow::QuoteOverRows);
        }
        Ok(())
    }

    /// The cells that each of its lines would have, if no quote ran on from one line to the next.
    pub fn lines_as_rows(&self) -> impl Iterator<Item = StringRecord> {
        self.text.lines().filter_map(|line| {
            let has_stray_quote = line.matches('"').count() % 2 == 1;
            let line = if has_stray_quote { line.replace('"', "") } else { line.to_owned() };
            read(&line, self.separator).pop().map(|row| row.cells)
        })
    }
}

/// What is wrong with one row of a roster. The text follows the row's number in a sentence.
#[derive(Debug, thiserror::Error)]
pub(super) enum BadRow {
    #[error("has no player for {0:?}: give one, such as remote")]
    NoPlayer(String),
    #[error("has more cells than the headings: put its player in quotes")]
    ExtraCells,
    #[error("is wrong: {0}")]
    Player(#[from] SpecError),
    #[error("is wrong: {0}")]
    Path(#[from] TwoFiles),
    #[error("is wrong: {0}")]
    Name(#[from] NameTooLong),
    #[error(
        "may hold more than a name, and the class would see it all: keep only the names, or put \
         a row of headings above them, with `name`, or with `first name` and `last name`"
    )]
    NoNameColumn,
    #[error(
        "has an ID or an e-mail address for its name, and the class would see it: type the name \
         there, or move the heading `name` to the column of names"
    )]
    NotAName,
    #[error("has a player, but no row has the two headings `name` and `player`: add one above it")]
    PlayerWithNoHeading,
    #[error("opens a quote (\") that it does not close: close it, or take it out")]
    OpenQuote,
    #[error(
        "has a quote (\") that runs on over other players' rows: close it on its own line, or \
         take it out; if those lines are only a note, put it on one line"
    )]
    QuoteOverRows,
}

impl BadRow {
    pub(super) fn at(self, row: &Row) -> BadSetting {
        BadSetting(format!("row {} {self}", row.number))
    }
}
