//! Nim with three piles, and the schemes that play it.

mod piles;
pub mod schemes;

pub use piles::Piles;

/// The names and the text of the files that hold the rules and the schemes, for the Nim page.
#[doc(hidden)]
pub const SOURCES: [(&str, &str); 2] = [
    ("games/src/nim/piles.rs", include_str!("piles.rs")),
    ("games/src/nim/schemes.rs", include_str!("schemes.rs")),
];
