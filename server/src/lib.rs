//! The referee: it owns the board, the coin and the pot, and asks players for moves over TCP.
//!
//! Data flows one way: settings make a match, its tables play, and their events feed the log, the
//! terminal and the browser.
//!
//! The modules are listed in reading order. Each uses only those in the groups above its own.

mod common;

mod rules;

mod record;

mod settings;

mod process;

mod bot;
mod net;

mod referee;

mod check;
mod competition;

mod export;
mod grade;

mod terminal;
mod web;

pub mod cli;

/// What this project's own tests and fuzz targets need to audit a log. It may change.
#[doc(hidden)]
pub use record::{LogError, audit, audit_file, event::Event, event::View};

/// What this project's own benchmark needs to simulate a ladder. It may change.
#[doc(hidden)]
pub mod ladder {
    pub use crate::competition::ladder::field::{Field, HOUSE_ELO, Player, Round};
    pub use crate::competition::ladder::matches::MatchResult;
    pub use crate::competition::ladder::matchmaker::{Candidates, Matchmaker};
    pub use crate::competition::ladder::shares::Payer;
    pub use crate::competition::ladder::store::{NewVersion, Store};
    pub use crate::competition::stats::account::Outcomes;
}
