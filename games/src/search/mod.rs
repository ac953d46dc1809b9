//! Choosing moves, choosing blocks and solving positions.
//!
//! One alpha-beta does all three for any game. A game makes it faster and stronger with a `model`
//! of its own.

pub(crate) mod alpha_beta;
mod answers;
pub(crate) mod any_game;
pub(crate) mod bits;
mod blocker;
pub mod book;
pub(crate) mod budget;
#[cfg(test)]
pub(crate) mod checks;
pub mod fitting;
pub mod level;
pub(crate) mod model;
pub(crate) mod move_list;
pub(crate) mod proof;
pub mod review;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub mod threads;
pub(crate) mod tree;
pub(crate) mod vectors;
pub(crate) mod window;

pub use answers::{Analysis, Assessment, Options, Outlook, PartialProof, Solution, Value};
pub use blocker::Blocker;

/// Goes up with each release in which `alphabeta` plays other moves, so that stored results against
/// it are not mixed with new ones.
pub const VERSION: u32 = 2;
