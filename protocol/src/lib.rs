//! Protocol version 1: what the referee and a player say to each other, one JSON object a line.
//!
//! This crate is all that a Rust player needs: [`Client`] joins a seat, reads each [`message`] and
//! sends each [`ToReferee`] answer.

mod client;
mod framing;
mod info;
pub mod message;
mod mistake;
mod quick_turn;
mod schema;
#[doc(hidden)]
pub mod silent_loss;
mod summary;
#[doc(hidden)]
pub mod text;
mod to_referee;

pub use client::{Client, ClientError};
pub use games::{Action, Move, Seat};
pub use mistake::{ErrorCode, Mistake, Notice};
pub use summary::{PlayerSummary, Summary};
pub use to_referee::{Hello, ToReferee, Wants};

// Hidden items are for the referee's own crates, and may change in any release.
#[doc(hidden)]
pub use {
    client::connect_to_any,
    framing::{LineBuffer, LineTooLong, MAX_LINE, encode},
    info::read_info,
    quick_turn::encode_turn,
    schema::schema,
    to_referee::BadMessage,
};

/// The version of the protocol that this crate speaks.
pub const VERSION: u32 = 1;
