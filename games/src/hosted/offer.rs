//! The legal moves of a hosted game's turn, with what a person needs to choose one.

use std::collections::HashMap;

use serde_json::Value;

use crate::Action;
use crate::core::{ClickSequence, Square};

/// The moves that the rules offer, or the outcomes of a roll.
#[derive(Debug, Clone, Default)]
pub struct Offer {
    /// The moves themselves.
    pub legal: Vec<Action>,
    /// The cells to click for each, if the rules give any.
    cells: Vec<Vec<Square>>,
    /// The words for each, if the rules give any.
    names: Vec<String>,
}

/// A move's JSON, or just its text if it is text.
pub fn plain_name(action: &Action) -> String {
    match action.to_json() {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

impl Offer {
    /// `cells` and `names` each have an entry for every move, or are empty.
    pub fn new(legal: Vec<Action>, cells: Vec<Vec<Square>>, names: Vec<String>) -> Offer {
        Offer { legal, cells, names }
    }

    /// Where `action` is among the moves.
    pub fn index_of(&self, action: &Action) -> Option<usize> {
        self.legal.iter().position(|legal| legal == action)
    }

    /// What people call the move at `index`: the rules' own words, or its cells, as in `a1-b2`.
    pub fn name(&self, index: usize) -> String {
        let has_own_cells = |cells| self.cells.iter().filter(|other| *other == cells).count() == 1;
        self.name_with(index, self.cells.get(index).filter(|cells| has_own_cells(*cells)))
    }

    /// The name of every move.
    pub fn names(&self) -> Vec<String> {
        let mut uses: HashMap<&[Square], usize> = HashMap::new();
        self.cells.iter().for_each(|cells| *uses.entry(cells).or_default() += 1);
        let own_cells =
            |index| self.cells.get(index).filter(|cells: &&Vec<_>| uses[&cells[..]] == 1);
        (0..self.legal.len()).map(|index| self.name_with(index, own_cells(index))).collect()
    }

    /// `own_cells` are its cells, unless another move has the same.
    fn name_with(&self, index: usize, own_cells: Option<&Vec<Square>>) -> String {
        let action = &self.legal[index];
        match (self.names.get(index), own_cells) {
            (Some(name), _) => name.clone(),
            (None, Some(cells)) if !cells.is_empty() && !action.to_json().is_string() => {
                cells.iter().map(|cell| cell.name()).collect::<Vec<_>>().join("-")
            }
            _ => plain_name(action),
        }
    }

    /// How each move is made on a page.
    pub(super) fn sequences(&self) -> impl Iterator<Item = ClickSequence> {
        self.legal.iter().zip(self.names()).enumerate().map(|(index, (action, name))| {
            let clicks = self.cells.get(index).cloned().unwrap_or_default();
            ClickSequence::new(action.clone(), clicks, name)
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_move_is_named_by_its_cells_only_if_they_tell_it_from_the_others() {
        let legal = from_value(json!([[0, 1], [7, "queen"], [7, "rook"], "swap", 5])).unwrap();
        let cells =
            from_value(json!([[[0, 0], [1, 2]], [[3, 3]], [[3, 3]], [[0, 1]], []])).unwrap();
        let offer = Offer::new(legal, cells, Vec::new());
        let names = ["a1-c2", r#"[7,"queen"]"#, r#"[7,"rook"]"#, "swap", "5"];
        assert_eq!(offer.names(), names);
        assert_eq!([0, 1, 2, 3, 4].map(|index| offer.name(index)), names);
    }
}
