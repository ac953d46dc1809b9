//! Short cuts through `turn`, the one message that is written and read for every move.

mod read;
mod write;

pub(crate) use read::read;
pub use write::encode_turn;
