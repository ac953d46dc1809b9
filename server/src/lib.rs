//! The referee: it owns the board, the coin and the pot, and asks players for moves over TCP.
//!
//! Data flows one way: settings make a match, its tables play, and their events feed the log, the
//! terminal and the browser. Other programs can read and check logs with [`log`].
//!
//! The modules are listed in reading order. Each uses only those in the groups above its own.

mod common;

mod record;

mod settings;

mod process;

mod bot;
mod net;

mod referee;

mod check;
mod tournament;

mod export;
mod grade;

mod terminal;
mod web;

pub mod cli;
mod released;

pub use released::{event, log, tally};
