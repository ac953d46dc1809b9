//! Protocol version 1: what the referee and a player say to each other, one JSON object a line.
//!
//! This crate is all that a Rust player needs: [`Client`] joins a seat, hands over each
//! [`ToPlayer`] message and sends each [`ToReferee`] answer.

mod client;
mod framing;
mod quick_turn;
mod schema;
mod summary;
pub mod text;
mod to_player;
mod to_referee;

pub use client::{Client, ClientError};
pub use framing::{LineBuffer, LineTooLong, MAX_LINE, encode};
pub use games::{Move, Rules, Seat};
pub use schema::schema;
pub use summary::{PlayerSummary, Summary};
pub use to_player::{Bye, End, ErrorCode, Mistake, Notice, Start, ToPlayer, Turn, Welcome};
pub use to_referee::{BadMessage, Hello, ToReferee};

/// The version of the protocol that this crate speaks.
pub const VERSION: u32 = 1;
