//! Grading a class: every submission plays the same games against an assignment's opponents.
//!
//! [`run`] grades an [`assignment`] from start to end. The games against each [`opponent`] are an
//! ordinary tournament in the grading format, in a [`folder`] of its own. So they use every core,
//! resume and shard as any other does, and their logs are the only record. The [`marks`] and the
//! [`lost`] games are read from those, and are written as a [`gradebook`] or for [`gradescope`].

pub mod assignment;
pub mod folder;
pub mod gradebook;
pub mod gradescope;
pub mod lost;
pub mod marks;
pub mod opponent;
mod publish;
pub mod run;
