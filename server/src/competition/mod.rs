//! Many matches, played side by side: tournaments, grading, practice tables, a [`ladder`] and a
//! site's matches.
//!
//! There is one runner, in [`run`]. It asks one of the [`formats`] for the next match, plays it,
//! and gives the format its score. [`stats`] counts the games, and [`store`] keeps them on disk.
//!
//! A format whose matches are all known beforehand has a [`plan`], and is played as a
//! [`tournament`]. `docs/internals/competitions.md` says how to add a format.

pub mod build;
pub mod formats;
#[doc(hidden)]
pub mod ladder;
pub mod match_keeper;
pub mod plan;
pub mod progress;
pub mod run;
pub mod secrets;
pub mod stats;
pub mod stopped_match;
pub mod store;
pub mod tournament;
pub mod wording;
