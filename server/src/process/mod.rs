//! The operating system's side of a match: players' processes, cores, limits and signals.

pub mod cores;
pub mod launch;
pub mod limits;
pub mod signals;
