//! The rules of every game the referee knows, and the search that plays them.
//!
//! Nothing here reads a clock, a socket or a file. Live play, `verify`, replay and the browser
//! all drive the same [`core`], so they cannot disagree about a result.
//!
//! Start with [`core::Position`], which every game implements. The `Rules`, `Position` and `Game`
//! at the top of this crate are those of version 0.1, and know only its games.

pub mod core;
mod registry;
mod released;
pub mod search;

mod connect4;
pub mod line;
pub mod nim;
mod othello;

pub use crate::core::betting::{Betting, Ledger, MAX_TOKENS, OnDraw, WhenBroke};
pub use crate::core::chance::Seed;
pub use crate::core::moves::Move;
pub use crate::core::record::{Cause, Outcome};
pub use crate::core::rules::{BlockPolicy, RulesError};
pub use crate::core::seat::{Seat, SeatSet};
pub use crate::core::setup::First;
pub use crate::core::words::UnknownWord;
pub use crate::released::*;
