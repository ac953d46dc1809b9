//! A tournament's results as pages: its report, and its games to step through.

mod report;
pub(super) mod samples;

pub use report::{Report, publish};
