//! The sections that measure the search.

#[path = "../../../games/tests/search/arena.rs"]
mod arena;
mod baseline;
pub mod budgets;
pub mod gomoku;
pub mod solving;
pub mod variants;
