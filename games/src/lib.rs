//! The rules of every game the referee knows, and the search that plays them.
//!
//! Nothing here reads a clock, a socket or a file. Live play, `verify`, replay and the browser
//! all drive the same [`Game`], so they cannot disagree about a result.

// The arena that the tests share with the benchmark knows this crate as `games`.
#[cfg(test)]
extern crate self as games;

mod betting;
mod chance;
mod game;
pub mod line;
mod moves;
pub mod nim;
mod position;
mod record;
mod rules;
pub mod search;
mod seat;
mod setup;
mod words;

pub use betting::{Betting, Ledger, MAX_TOKENS, OnDraw, WhenBroke};
pub use chance::Seed;
pub use game::{Game, Phase};
pub use moves::{IllegalMove, Move};
pub use position::{Ending, Position};
pub use record::{Cause, GameRecord, Outcome, Reason, TurnRecord};
pub use rules::{BlockPolicy, LineRules, Rules, RulesError};
pub use seat::{Seat, SeatSet};
pub use setup::{First, Setup};
pub use words::UnknownWord;
