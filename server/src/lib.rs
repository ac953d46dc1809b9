//! The referee: it owns the board, the coin and the pot, and asks players for moves over TCP.
//!
//! Data flows one way: settings make a session, its tables play, and their [`event`]s feed the
//! [`log`], the terminal and the browser. Other programs can read and check logs with [`log`].

mod audience;
mod check;
pub mod cli;
mod commands;
mod control;
mod cores;
pub mod event;
mod exchange;
mod keys;
mod launch;
pub mod log;
mod net;
mod output;
mod scorer;
mod session;
mod settings;
mod signals;
mod starters;
mod table;
pub mod tally;
mod text_file;
mod tournament;
mod views;
mod web;
mod words;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex` even after a panic elsewhere, so that a match can still be closed in order.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
