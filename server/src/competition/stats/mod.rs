//! Counting a tournament. Each batch has a [`score`], the [`results`] keep their [`totals`], and
//! what is shown of those is the [`standings`], with its [`ranking`], its [`warnings`] and what is
//! [`unplayed`], as [`text`] or as a [`sheet`].

pub mod account;
mod distinct;
mod duel;
mod ranking;
mod rating;
mod repeats;
pub mod results;
pub mod score;
pub mod sheet;
pub mod sprt;
pub mod standings;
pub mod text;
pub mod totals;
pub mod unplayed;
mod warnings;
