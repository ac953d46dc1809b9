//! Grading a class: every submission plays the same games against an assignment's opponents.
//!
//! The games against each [`opponent`] are a gauntlet: an ordinary tournament, in a [`folder`] of
//! its own. So they use every core, resume and shard as any other does, and their logs are the only
//! record. The [`marks`] are read from those, with the [`lost`] games to learn from, and are given
//! out as a [`gradebook`] or for [`gradescope`].

pub mod folder;
pub mod gradebook;
pub mod gradescope;
pub mod lost;
pub mod marks;
pub mod opponent;
