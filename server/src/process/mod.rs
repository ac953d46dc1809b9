//! The operating system's side of a match: players' processes, cores, limits, signals and time.

pub mod cores;
pub mod cpu_time;
pub mod launch;
pub mod limits;
pub mod signals;
pub mod stopwatch;
