//! Playing a tournament: giving its batches to tables, and waiting for its remote players.

mod availability;
mod batch;
mod health;
pub mod lobby;
pub mod progress;
mod queue;
pub mod runner;
pub mod settings;
pub mod steering;
