//! Choosing moves, choosing blocks and solving positions.
//!
//! One alpha-beta does all three for any game. A game makes it faster and stronger with a `model`
//! of its own, or replaces it with a search in its own folder.

pub(crate) mod alpha_beta;
mod answers;
pub(crate) mod any_game;
pub(crate) mod bits;
#[doc(hidden)]
pub mod book;
pub(crate) mod budget;
#[cfg(test)]
pub(crate) mod checks;
#[doc(hidden)]
pub mod level;
pub(crate) mod model;
mod proof;
#[doc(hidden)]
pub mod review;
pub(crate) mod table;
#[cfg(test)]
mod tests;
mod tree;

pub use answers::{Analysis, Options, Solution, Value};
#[doc(hidden)]
pub use answers::{Assessment, Proved, Thought, Verdict};

pub use crate::released::search_items::*;
