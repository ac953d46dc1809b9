//! The moves that a mover may choose from.

use crate::{Action, Move};

/// A list of actions. Make one from a `Vec<Action>`, or from a `Vec<Move>`.
#[derive(Debug, Clone)]
pub struct LegalMoves(List);

/// A turn of gomoku has two hundred legal moves. Making an [`Action`] of each would slow a match by
/// a tenth, so pairs stay as they are until one is needed.
#[derive(Debug, Clone)]
enum List {
    Pairs(Vec<Move>),
    Any(Vec<Action>),
}

impl LegalMoves {
    /// The list with no move.
    pub const NONE: LegalMoves = LegalMoves(List::Pairs(Vec::new()));

    /// The moves in order.
    pub fn to_vec(&self) -> Vec<Action> {
        match &self.0 {
            List::Pairs(pairs) => pairs.iter().copied().map(Action::from).collect(),
            List::Any(actions) => actions.clone(),
        }
    }

    /// The same with no copy, if the list was made from pairs.
    pub fn as_pairs(&self) -> Option<&[Move]> {
        if let List::Pairs(pairs) = &self.0 { Some(pairs) } else { None }
    }

    /// Whether `action` is one of them.
    pub fn contains(&self, action: &Action) -> bool {
        match &self.0 {
            List::Pairs(pairs) => action.as_pair().is_some_and(|pair| pairs.contains(&pair)),
            List::Any(actions) => actions.contains(action),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        match &self.0 {
            List::Pairs(pairs) => pairs.is_empty(),
            List::Any(actions) => actions.is_empty(),
        }
    }

    pub(super) fn remove(&mut self, action: &Action) {
        match &mut self.0 {
            List::Pairs(pairs) => pairs.retain(|&pair| Some(pair) != action.as_pair()),
            List::Any(actions) => actions.retain(|other| other != action),
        }
    }
}

impl From<Vec<Move>> for LegalMoves {
    fn from(pairs: Vec<Move>) -> LegalMoves {
        LegalMoves(List::Pairs(pairs))
    }
}

impl From<Vec<Action>> for LegalMoves {
    fn from(actions: Vec<Action>) -> LegalMoves {
        LegalMoves(List::Any(actions))
    }
}
