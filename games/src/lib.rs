//! The rules of every game the referee knows, and the search that plays them.
//!
//! Nothing here reads a clock, a socket or a file. Live play, `verify`, replay and the browser
//! all drive the same [`core`], so they cannot disagree about a result.
//!
//! A player tries moves on a [`core::Position`]. The items that `cargo doc` hides are for the
//! referee's own crates, and may change in any release.

pub mod core;
#[doc(hidden)]
pub mod hosted;
mod position;
mod registry;
#[doc(hidden)]
pub mod search;

mod connect4;
#[doc(hidden)]
pub mod line;
#[doc(hidden)]
pub mod nim;
mod othello;

pub use crate::core::action::Action;
pub use crate::core::betting::{Betting, OnDraw, WhenBroke};
pub use crate::core::record::Cause;
pub use crate::core::rules::{BlockPolicy, RulesError};
pub use crate::core::seat::{Seat, SeatSet};
#[doc(hidden)]
pub use crate::core::{
    betting::{Ledger, MAX_TOKENS},
    record::Outcome,
    seed::Seed,
    setup::First,
};
pub use crate::position::moves::Move;
