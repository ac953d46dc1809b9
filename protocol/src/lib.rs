//! Protocol version 1: what the referee and a player say to each other, one JSON object a line.
//!
//! This crate is all that a Rust player needs: [`Client`] joins a seat, hands over each
//! [`message`] and sends each [`ToReferee`] answer.
//!
//! [`ToPlayer`], its structs and [`Rules`] at the top of this crate are those of version 0.1, and
//! know only its games. New programs should take them from [`message`].

mod client;
mod framing;
mod info;
pub mod message;
mod mistake;
mod quick_turn;
mod released;
mod schema;
#[doc(hidden)]
pub mod silent_loss;
mod summary;
pub mod text;
mod to_referee;

pub use client::{Client, ClientError};
pub use framing::{LineBuffer, LineTooLong, MAX_LINE, encode};
pub use games::{Move, Rules, Seat};
#[doc(hidden)]
pub use info::read_info;
pub use mistake::{ErrorCode, Mistake, Notice};
#[doc(hidden)]
pub use quick_turn::encode_turn;
pub use released::{Bye, End, Start, ToPlayer, Turn, Welcome};
pub use schema::schema;
#[doc(hidden)]
pub use summary::SummaryWithDigest;
pub use summary::{PlayerSummary, Summary};
pub use to_referee::{BadMessage, Hello, ToReferee};

/// The version of the protocol that this crate speaks.
pub const VERSION: u32 = 1;
