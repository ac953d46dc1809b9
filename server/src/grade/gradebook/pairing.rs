//! Finding each student's row again in another version of the gradebook.

use std::collections::HashMap;

use super::reformatting::{ascii_part, is_same};
use super::table::{ID, NAME, Row};
use crate::competition::stats::sheet::unguarded;
use crate::grade::spreadsheet::{Number, canonical};

/// For each of `rows`, the place of the one of `others` that has the same name and id.
pub fn by_student(rows: &[Row], others: &[Row]) -> Vec<Option<usize>> {
    Pairing::by_student(rows, others).partners
}

/// The same for rows that a spreadsheet has `saved`, where a name may be garbled or retyped. Such
/// a row is known by what it has in the columns of `results`.
pub fn by_student_or_results(
    saved: &[Row],
    written: &[Row],
    results: &[&str],
) -> Vec<Option<usize>> {
    let mut pairing = Pairing::by_student(saved, written);
    let results_of = |row: &Row| {
        let cell = |heading: &&str| match Number::readings(row.get(heading)).next() {
            Some(number) => format!("{:.2}", number.value),
            None => ascii_part(row.get(heading)),
        };
        let cells: Vec<String> = results.iter().map(cell).collect();
        cells.iter().any(|cell| !cell.is_empty()).then(|| cells.join("\n"))
    };
    let letters = |row: &Row| {
        let name = row.get(NAME).chars();
        Some(name.map(|c| if c.is_ascii() { c } else { '?' }).collect::<String>())
    };
    let has_same_name = |saved: &Row, written: &Row| {
        is_same(written.get(NAME), saved.get(NAME)) && is_same(written.get(ID), saved.get(ID))
    };
    pairing.pair_unique(letters, has_same_name);
    pairing.pair_unique(|row| Some(letters(row)? + "\n" + &results_of(row)?), has_same_name);
    pairing.pair_unique(results_of, |_, _| true);
    pairing.partners
}

/// Rows are paired by the surest key first. Each later key sees only the rows that are left.
struct Pairing<'a> {
    rows: &'a [Row],
    others: &'a [Row],
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    fn by_student(rows: &'a [Row], others: &'a [Row]) -> Pairing<'a> {
        let (partners, is_taken) = (vec![None; rows.len()], vec![false; others.len()]);
        let mut pairing = Pairing { rows, others, partners, is_taken };
        let exact = |row: &Row| Some(format!("{}\n{}", row.get(NAME), row.get(ID)));
        for (rows, others) in pairing.groups(exact) {
            rows.into_iter().zip(others).for_each(|(row, other)| pairing.pair(row, other));
        }
        let key =
            |row: &Row, heading| row.has(heading).then(|| canonical(&unguarded(row.get(heading))));
        pairing.pair_unique(|row| Some(key(row, NAME)? + "\n" + &key(row, ID)?), |_, _| true);
        pairing.pair_unique(|row| key(row, ID), |_, _| true);
        // Two students may have one name, so ids that differ keep them apart.
        let ids_agree = |row: &Row, other: &Row| {
            !row.has(ID) || !other.has(ID) || is_same(other.get(ID), row.get(ID))
        };
        pairing.pair_unique(|row| key(row, NAME), ids_agree);
        pairing
    }

    /// Pairs the rows that are alone on each side in having their `key`, if they `agree`.
    fn pair_unique(
        &mut self,
        key: impl Fn(&Row) -> Option<String>,
        agree: impl Fn(&Row, &Row) -> bool,
    ) {
        for (rows, others) in self.groups(key) {
            if let (&[row], &[other]) = (&rows[..], &others[..])
                && agree(&self.rows[row], &self.others[other])
            {
                self.pair(row, other);
            }
        }
    }

    /// For each value of `key`, the places on each side of the unpaired rows that have it.
    fn groups(&self, key: impl Fn(&Row) -> Option<String>) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut groups: HashMap<String, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for at in (0..self.rows.len()).filter(|&at| self.partners[at].is_none()) {
            if let Some(key) = key(&self.rows[at]) {
                groups.entry(key).or_default().0.push(at);
            }
        }
        for at in (0..self.others.len()).filter(|&at| !self.is_taken[at]) {
            if let Some(key) = key(&self.others[at]) {
                groups.entry(key).or_default().1.push(at);
            }
        }
        groups.into_values().collect()
    }

    fn pair(&mut self, row: usize, other: usize) {
        (self.partners[row], self.is_taken[other]) = (Some(other), true);
    }
}
