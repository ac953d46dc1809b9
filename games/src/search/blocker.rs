//! The referee's search for a move to block, in the terms that a table uses: a [`Game`] and
//! [`Action`]s.

use super::Options;
use crate::core::{Game, Search, Situation};
use crate::{Action, Move};

/// Finds the moves among which each turn's block is picked at random. Each table has one.
#[derive(Default)]
pub struct Blocker {
    /// Made at the first block, and kept for the positions that it remembers.
    search: Option<Box<dyn Search>>,
}

impl Blocker {
    /// The moves for this turn of `game`. Finding them may take a while.
    pub fn blocks(&mut self, game: &Game) -> Vec<Action> {
        let Some(situation) = game.situation() else { return Vec::new() };
        actions(self.search_for(&situation).blocks(&situation))
    }

    /// The same, but only if that takes microseconds.
    pub fn quick_blocks(&mut self, game: &Game) -> Option<Vec<Action>> {
        let situation = game.situation()?;
        self.search_for(&situation).quick_blocks(&situation).map(actions)
    }

    fn search_for(&mut self, situation: &Situation<'_>) -> &mut dyn Search {
        let new_search = || situation.position.search(situation.rules, Options::default());
        &mut **self.search.get_or_insert_with(new_search)
    }
}

fn actions(moves: Vec<Move>) -> Vec<Action> {
    moves.into_iter().map(Action::from).collect()
}
