//! Choosing moves, choosing blocks and solving positions.
//!
//! One alpha-beta does all three for any game. A game that knows better has a search of its own,
//! in its own folder.

pub(crate) mod alpha_beta;
mod answers;
#[cfg(test)]
mod tests;
mod tree;

pub use answers::{Analysis, Options, Solution, Value};

pub use crate::released::search_items::*;
