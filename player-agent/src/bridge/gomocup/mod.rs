//! `gomocup:`: an engine that speaks the Gomocup protocol, playing free-style gomoku.
//!
//! The [`Manager`] knows that protocol, and does no I/O. A referee's table drives it over an
//! engine's pipes, and so does the bridge in `relay`, for an agent that joins a seat over TCP.

mod commands;
mod manager;
mod relay;
mod rest;

pub use manager::{BoardRefused, Effect, Manager, Wait};
pub(crate) use relay::play;
pub use rest::EngineThreads;

pub use super::parse::Lines;
