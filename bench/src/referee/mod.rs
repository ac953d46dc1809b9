//! The referee's own sections: what a move costs, and how memory grows.

pub mod grading;
pub mod lobby;
pub mod memory;
pub mod ping_pong;
pub mod programs;
pub mod regrading;
pub mod rules_file;
pub mod speed;
pub mod tournament;
pub mod trivial;
pub mod viewers;
