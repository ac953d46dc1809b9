//! The operating system's side of a match: players' processes, cores, limits, signals and time.

pub mod activity;
pub mod cores;
pub mod cpu_time;
pub mod launch;
pub mod limits;
pub mod output;
pub mod pipes;
pub mod player;
pub mod python;
pub mod signals;
pub mod stopwatch;
