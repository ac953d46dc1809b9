//! The sockets: a seat's port, the greeting on it, and a player's connection.

pub mod addresses;
mod connection;
mod greeting;
mod seat_port;

pub use connection::{Connection, WireReporter};
pub use greeting::{Arrival, check as judge_hello};
pub use seat_port::{Offer, Presence, SeatPort};
