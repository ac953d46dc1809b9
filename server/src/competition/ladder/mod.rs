//! A class's ladder: students upload versions of their bots, which are rated as they play.
//!
//! The [`store`] is all that the pages and the games share. A page adds one of the [`uploads`] to
//! it. The ladder's format then [`builds`] that version, gives it a [`trial`], and takes it among
//! the [`entrants`]. Their [`matches`] are [`jobs`] for the runner, under the ladder's
//! [`conditions`], and give the ratings of the [`field`].
//!
//! The [`matchmaker`] goes by the students' [`shares`] of the machine for who plays next, and by
//! [`pairing`] for against whom. At the [`deadline`], a tournament decides the [`finals`]. The
//! [`course`] goes from the one to the other, and back if the deadline moves.

mod aliases;
pub mod builds;
pub mod conditions;
pub mod course;
pub mod deadline;
pub mod entrants;
pub mod field;
pub mod finals;
pub mod folder;
pub mod jobs;
pub mod matches;
pub mod matchmaker;
mod pairing;
mod shard_locks;
pub mod shares;
pub mod store;
pub mod trial;
pub mod uploads;
pub mod verify;

/// These are rows of the store. A player is whatever has a rating: a version, or a house player.
pub type PlayerId = u64;
pub type StudentId = u64;
pub type VersionId = u64;
