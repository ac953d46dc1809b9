//! The sockets: a seat's port, the greeting on it, and a player's connection.
//!
//! A caller is a client that has connected to a seat's port, and has not been seated yet.

pub mod addresses;
mod connection;
mod engine;
mod greeting;
mod hello;
mod link;
mod port_state;
mod remote_port;
mod seat_port;
mod stream;
mod wire;

pub use connection::{Connection, Disconnect};
pub use hello::Rejection;
pub use link::{LinkState, Links};
pub use port_state::{Arrival, Offer, PartialLine};
pub use remote_port::{IfTaken, RemotePort};
pub use seat_port::SeatPort;
pub use wire::WireReporter;
