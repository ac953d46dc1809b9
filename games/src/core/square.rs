//! A place on a board.

use serde::{Deserialize, Serialize};

/// A place on a board: its row and its column, from 0 at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Square(pub u8, pub u8);

impl Square {
    /// Every square of a board, row by row.
    pub fn all(rows: u8, columns: u8) -> impl Iterator<Item = Square> {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| Square(row, column)))
    }

    /// A letter for the column and a number for the row, such as `f5`. `a1` is the top left.
    pub fn name(self) -> String {
        format!("{}{}", column_letter(self.1.into()), u16::from(self.0) + 1)
    }
}

/// `a` to `z`, and then `aa`, `ab` and so on, as in a spreadsheet.
pub(super) fn column_letter(column: usize) -> String {
    let prefix = (column / 26).checked_sub(1).map(column_letter).unwrap_or_default();
    format!("{prefix}{}", char::from(b'a' + (column % 26) as u8))
}
