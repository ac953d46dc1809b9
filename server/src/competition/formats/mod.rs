//! The formats, one in each file.
//!
//! [`practice`], [`ladder`] and [`on_request`] choose their matches as they go. Each is a `Format`,
//! which is all that the runner asks for.
//!
//! The other four know all their matches beforehand, and share one `Format`, the `Tournament`. Each
//! is a [`scheduled::ScheduledFormat`], which says only how it differs from the rest.

pub mod gauntlet;
pub mod grading;
pub mod ladder;
pub mod on_request;
pub mod practice;
pub mod round_robin;
pub mod scheduled;
mod scoreboard;
pub mod sprt;

#[cfg(test)]
mod tests;
