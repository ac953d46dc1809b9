//! The one way to keep a score.
//!
//! Every match of a competition has a [`score`], with an [`account`] for each player. A
//! tournament's [`results`] add those up as [`totals`]. The [`standings`] are what is shown of the
//! results, as [`text`] or as a [`sheet`].

#[doc(hidden)]
pub mod account;
mod distinct;
mod duel;
pub mod ranking;
pub mod rating;
mod repeats;
pub mod results;
pub mod sample;
pub mod score;
pub mod sequential_test;
pub mod sheet;
pub mod sprt;
pub mod standings;
pub mod target;
pub mod text;
pub mod totals;
pub mod unplayed;
mod warnings;
