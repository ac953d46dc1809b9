//! The public modules of version 0.1, for programs that read logs with it.
//!
//! They hand out that version's closed types, so they know only its games. Each converts to
//! [`crate::record`], which does all the work. The referee itself uses none of them.

pub mod event;
pub mod log;
pub mod tally;
