//! Proves a position's value.

use super::Situation;
use super::searcher::rank;
use crate::words::word_enum;
use crate::{LineRules, Move};

word_enum! {
    /// What a position is worth to the mover, with best play.
    Value {
        /// The mover can force a win.
        Win = "win",
        /// Neither side can.
        Draw = "draw",
        /// The opponent can.
        Loss = "loss",
        /// The budget ran out first.
        Unknown = "unknown",
    }
}

/// What [`solve`] found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Solution {
    /// The value for the mover.
    pub value: Value,
    /// A move that gets that value, or the best guess; `None` if there is no legal move.
    pub best: Option<Move>,
    /// The positions visited.
    pub nodes: u64,
}

/// Solves a position as if there were no more blocks, visiting at most `nodes` positions.
pub fn solve(_rules: &LineRules, situation: &Situation, nodes: u64) -> Solution {
    let (found, score) = rank(situation, situation.legal().collect(), nodes, u8::MAX, &|| false);
    let value = match score {
        None => Value::Unknown,
        Some(0) => Value::Draw,
        Some(1..) => Value::Win,
        Some(_) => Value::Loss,
    };
    Solution { value, best: found.best.first().copied(), nodes: found.nodes }
}
