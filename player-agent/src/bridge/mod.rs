//! Bridges: each makes an outside program look like any other player on a seat's port.
//!
//! Where a table talks to a program itself, `piped` only starts it. Gomocup's rules are in one pure
//! manager, which both use.
//!
//! They keep three promises, so that the referee can score a failure correctly:
//!
//! - `hello` is sent only once the program is ready, so its start-up is not charged to a move.
//! - A wrong answer is passed on for the referee to judge, and silence is left to its clock.
//! - When the program ends, so does the bridge, with the cause as its last line on stderr.

pub(crate) mod cmd;
mod ended;
pub mod gomocup;
pub(crate) mod gtp;
mod parse;
#[cfg(target_os = "linux")]
pub(crate) mod piped;
mod program;
pub(crate) mod prolog;
pub(crate) mod stdio;
mod translator;

pub(crate) use ended::Ended;
pub use ended::describe_early_exit;
pub use program::debugger_for;
