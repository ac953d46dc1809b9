//! Counting a tournament. Each batch has a [`score`], their sum is the [`results`], and what is
//! shown of those is the [`standings`] with its [`warnings`], as [`text`] or as a [`sheet`].

mod distinct;
mod duel;
mod rating;
pub mod results;
pub mod score;
pub mod sheet;
pub mod sprt;
pub mod standings;
pub mod text;
mod warnings;
