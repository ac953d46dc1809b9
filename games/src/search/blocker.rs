//! The referee's own search, which decides the cells that a block is drawn from.

use super::Situation;
use super::searcher::rank;
use crate::line::blocking;
use crate::{BlockPolicy, LineRules, Move};

/// Applies the blocking policy. Its answer depends on the rules and the situation alone.
#[derive(Debug)]
pub struct Blocker {
    rules: LineRules,
}

impl Blocker {
    /// A blocker for valid `rules`.
    pub fn new(rules: LineRules) -> Blocker {
        Blocker { rules }
    }

    /// The same as [`Blocker::kept`], but only if that takes microseconds.
    pub fn quick(&mut self, situation: &Situation) -> Option<Vec<Move>> {
        let candidates = blocking::candidates(situation.board, situation.mover, self.rules.block);
        (self.rules.block != BlockPolicy::Best || candidates.len() < 2).then_some(candidates)
    }

    /// The cells that the policy keeps, in row-major order. This may take a real search.
    pub fn kept(&mut self, situation: &Situation) -> Vec<Move> {
        let candidates = blocking::candidates(situation.board, situation.mover, self.rules.block);
        self.quick(situation)
            .unwrap_or_else(|| rank(situation, candidates, 40_000, u8::MAX, &|| false).0.best)
    }
}
