//! Nim with three piles, and the schemes that play it.

mod piles;
pub mod schemes;

pub use piles::Piles;
