//! The sockets: a seat's port, the greeting on it, and a player's connection.

pub mod addresses;
mod connection;
mod door;
mod greeting;

pub use connection::{Connection, Tap};
pub use door::{Door, Offer, Presence};
pub use greeting::{Arrival, check as judge_hello};
