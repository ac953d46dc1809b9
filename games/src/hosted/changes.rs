//! What a log keeps of a hosted game's step, so that it can be shown with no Python.
//!
//! A long game on a large board would not fit if every step held the whole board.

use serde::{Deserialize, Serialize};

/// The most rows that a view can have: a host cuts its text at this many characters.
const MOST_ROWS: usize = 8000;

/// What people saw of one step.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shown {
    /// At the start of a game, each seat's label.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// The move in words, where that is not just its JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What chance brought after it, in words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chance: Vec<String>,
    /// The number of rows, if that changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<usize>,
    /// One for each row that changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
}

/// In this row, from this character on, so many characters are replaced by this text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change(usize, usize, usize, String);

impl Shown {
    /// What turns the rows `before` into the rows `after`.
    pub(super) fn between(before: &[String], after: &[String]) -> Shown {
        let changes = after.iter().enumerate().filter_map(|(row, new)| {
            let old = before.get(row).map_or("", String::as_str);
            (old != new).then(|| Change::between(row, old, new))
        });
        let rows = (before.len() != after.len()).then_some(after.len());
        Shown { rows, changes: changes.collect(), ..Shown::default() }
    }

    /// The rows after this step; `None` if it does not fit those `before`.
    pub(super) fn apply_to(&self, before: &[String]) -> Option<Vec<String>> {
        let count = Some(self.rows.unwrap_or(before.len())).filter(|&rows| rows <= MOST_ROWS)?;
        let mut rows = before.to_vec();
        rows.resize(count, String::new());
        for Change(row, start, removed, text) in &self.changes {
            let row = rows.get_mut(*row)?;
            let offset = |characters| {
                row.char_indices().map(|(at, _)| at).chain([row.len()]).nth(characters)
            };
            let range = offset(*start)?..offset(start.checked_add(*removed)?)?;
            row.replace_range(range, text);
        }
        Some(rows)
    }
}

impl Change {
    fn between(row: usize, old: &str, new: &str) -> Change {
        let (old, new): (Vec<char>, Vec<char>) = (old.chars().collect(), new.chars().collect());
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let (old, new) = (&old[start..], &new[start..]);
        let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        Change(row, start, old.len() - end, new[..new.len() - end].iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn the_changes_give_the_new_rows(
            before in prop::collection::vec("[.X♞]{0,6}", 0..4),
            after in prop::collection::vec("[.X♞]{0,6}", 0..4),
        ) {
            prop_assert_eq!(Shown::between(&before, &after).apply_to(&before), Some(after));
        }
    }

    #[test]
    fn one_new_mark_is_one_short_change() {
        let shown = Shown::between(&["...".into(), "...".into()], &["...".into(), ".X.".into()]);
        assert_eq!(serde_json::to_string(&shown).unwrap(), r#"{"changes":[[1,1,1,"X"]]}"#);
    }

    #[test]
    fn a_change_outside_the_board_is_refused() {
        for json in
            [r#"{"changes":[[1,0,0,"X"]]}"#, r#"{"changes":[[0,3,1,""]]}"#, r#"{"rows":9999}"#]
        {
            let shown: Shown = serde_json::from_str(json).unwrap();
            assert_eq!(shown.apply_to(&["...".into()]), None, "{json}");
        }
    }
}
