//! The sections that measure the search.

#[path = "../../../games/tests/search/arena.rs"]
mod arena;
mod baseline;
pub mod books;
pub mod budgets;
pub mod discs;
pub mod gomoku;
pub mod gtp;
pub mod levels;
pub mod mcts;
pub mod release;
pub mod reviews;
pub mod solving;
pub mod test_sets;
pub mod variants;
