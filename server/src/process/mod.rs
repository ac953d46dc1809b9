//! The operating system's side of a match: players' processes, cores and signals.

pub mod cores;
pub mod launch;
pub mod signals;
