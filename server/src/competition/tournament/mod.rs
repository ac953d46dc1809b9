//! Playing a format whose batches all follow from a plan.
//!
//! [`prepare`] builds the players and opens the folder. The [`scheduler`] then gives the runner the
//! batches that are left. It takes them from a `queue`, as far as the [`availability`] of their
//! players allows: remote players come and go in the [`lobby`], and `health` tracks those that
//! hang. [`settings`] turns a batch into a match.

pub mod availability;
mod batch;
mod health;
pub mod lobby;
pub mod prepare;
mod queue;
pub mod scheduler;
pub mod settings;
