//! Telling what a spreadsheet does to a cell, just by saving it, from what a teacher types.

use crate::grade::spreadsheet::{Number, canonical};

/// Whether `saved` is only a spreadsheet's way to show the cell that we had `written`.
pub fn is_same(written: &str, saved: &str) -> bool {
    written == saved
        || canonical(written) == canonical(saved)
        || written.split_whitespace().eq(saved.split_whitespace())
        || written.parse().is_ok_and(|truth| is_same_truth(truth, saved))
        // Where the decimal mark is a comma, a spreadsheet may take 0.975 for 975.
        || (written.contains('.') && canonical(&written.replace('.', "")) == saved)
        || written.parse().is_ok_and(|value| is_same_number(value, saved))
        || (!written.is_ascii() && is_same_but_for_encoding(written, saved))
}

/// A spreadsheet writes these in capitals and in its own language, such as `WAHR` or `FAUX`.
fn is_same_truth(truth: bool, saved: &str) -> bool {
    match saved {
        "TRUE" | "1" => truth,
        "FALSE" | "0" => !truth,
        _ => !saved.is_empty() && saved.chars().all(char::is_uppercase),
    }
}

fn is_same_number(written: f64, saved: &str) -> bool {
    let (saved, scale) =
        saved.strip_suffix('%').map_or((saved, 1.0), |percent| (percent.trim_end(), 100.0));
    // A long id is shortened to 1.23457E+14.
    let is_shortened =
        |shown: Number| saved.contains("E+") && (shown.value / written - 1.0).abs() < 0.01;
    Number::readings(saved)
        .any(|shown| shown.is_rounding_of(written * scale) || is_shortened(shown))
}

/// A letter that the file's encoding lacks becomes one other character. In a file that is opened
/// in the wrong encoding, it becomes several.
fn is_same_but_for_encoding(written: &str, saved: &str) -> bool {
    let is_kept =
        |(one, other): (char, char)| one == other || (!one.is_ascii() && other.is_ascii());
    let is_as_long = written.chars().count() == saved.chars().count();
    (is_as_long && written.chars().zip(saved.chars()).all(is_kept))
        || (!is_as_long && !saved.is_empty() && ascii_part(written) == ascii_part(saved))
}

/// What is left of `text` in any encoding.
pub fn ascii_part(text: &str) -> String {
    text.chars().filter(|&c| c.is_ascii() && c != '?').collect()
}

/// Whether `saved` is `written` with a `?` for each letter that its encoding lacks.
pub fn has_lost_letters(written: &str, saved: &str) -> bool {
    let is_kept = |(one, other): (char, char)| one == other || (!one.is_ascii() && other == '?');
    written.chars().count() == saved.chars().count()
        && written.chars().zip(saved.chars()).all(is_kept)
}

/// How a column of marks was formatted when it was saved.
///
/// A 70 in place of 69.6 may be typed or rounded. A format rounds a whole column, so the column's
/// other cells decide.
pub struct Format {
    most_decimals: usize,
    rounded_cells: usize,
}

impl Format {
    /// `cells` has each cell of the column, as it was written and as it was saved.
    pub fn of(cells: &[(&str, &str)]) -> Format {
        let decimals = |saved| Number::readings(saved).map(|shown| shown.decimals).max();
        let is_rounded = |(written, saved): &&(&str, &str)| {
            !is_exact(written, saved) && rounding(written, saved).is_some()
        };
        Format {
            most_decimals: cells.iter().filter_map(|(_, saved)| decimals(saved)).max().unwrap_or(0),
            rounded_cells: cells.iter().filter(is_rounded).count(),
        }
    }

    /// Whether the marks that were `written` are unchanged, now that they read `saved`.
    pub fn keeps(&self, written: &str, saved: &str) -> bool {
        is_exact(written, saved)
            || rounding(written, saved).is_some_and(|shown| match shown.decimals {
                0 => self.rounds_to_whole_marks(),
                1 => self.most_decimals == 1,
                _ => true,
            })
    }

    /// Whether it hides every fraction, which a teacher might also have done by hand.
    pub fn rounds_to_whole_marks(&self) -> bool {
        self.most_decimals == 0 && self.rounded_cells > 1
    }
}

fn is_exact(written: &str, saved: &str) -> bool {
    // Where the decimal mark is a comma, a spreadsheet takes 12.125 for 12125.
    let is_written = |shown: Number| Number::readings(written).any(|one| one.value == shown.value);
    written == saved || Number::readings(saved).any(is_written)
}

/// The number in `saved`, if it is a rounding of `written`.
fn rounding(written: &str, saved: &str) -> Option<Number> {
    let written = written.parse().ok()?;
    Number::readings(saved).find(|shown| shown.is_rounding_of(written))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reformatted_cell_is_the_same_and_a_typed_one_is_not() {
        for (written, reformatted, typed) in [
            ("true", "TRUE", "FALSE"),
            ("false", "FALSCH", "excused"),
            ("0.975", "0,98", "0,9"),
            ("0.975", "97.50%", "90%"),
            ("0.975", "975", "97"),
            ("007", "7", "8"),
            ("123456789012345", "1.23457E+14", "2E+14"),
            ("Łukasz", "Lukasz", "Lucas"),
            ("李明", "??", "王明"),
            ("Zoë", "ZoÃ«", "Zoé"),
        ] {
            assert!(is_same(written, reformatted), "{reformatted}");
            assert!(!is_same(written, typed), "{typed}");
        }
    }

    #[test]
    fn marks_are_rounded_only_if_their_whole_column_is() {
        let is_first_kept =
            |cells: &[(&str, &str)]| Format::of(cells).keeps(cells[0].0, cells[0].1);
        assert!(is_first_kept(&[("66.666667", "66,67"), ("10", "10,00")]));
        assert!(is_first_kept(&[("69.6", "70"), ("42.25", "42")]));
        assert!(!is_first_kept(&[("69.6", "70"), ("42.25", "42.25")]));
        assert!(!is_first_kept(&[("69.6", "70"), ("10", "10")]));
        assert!(!is_first_kept(&[("69.66", "69.7"), ("42.25", "42.25")]));
        assert!(!is_first_kept(&[("69.6", "70.00"), ("42.25", "42.25")]));
    }
}
