//! The players: built-in strategies, a person at a terminal, and bridges to other programs.
//!
//! Each runs as a process of its own and takes a seat over TCP, so the referee treats them all
//! alike. [`PlayerSpec`] is how a player is named on a command line, and [`run`] plays it.
//!
//! This library serves the `referee` program, and may change in any release.

/// Writes a line to stderr. Unlike `eprintln!`, it survives a reader that has gone away.
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write;
        let _ = std::io::stderr().write_all((format!($($words)*) + "\n").as_bytes());
    }};
}

mod agent;
mod bridge;
pub mod build;
mod built_in;
pub mod contract;
mod exit;
pub mod family;
#[cfg(target_os = "linux")]
pub mod fd_passing;
mod fit;
mod human;
pub mod lifeline;
mod link;
mod resources;
pub mod sandbox;
#[cfg(unix)]
mod signals;
mod spec;
mod time_share;
mod typed_move;

pub use agent::{AgentArgs, run};
pub use bridge::debugger_for;
pub use bridge::gtp::check_gtp_turn;
pub use human::winner_first;
pub use spec::start::Start;
pub use spec::{AlphaBeta, CommandLine, Kind, Mcts, PlayerSpec, SpecError};
pub use spec::{EntryKind, PythonPaths, PythonRole, python_program};
pub use {
    bridge::describe_early_exit, bridge::gomocup, fit::GOMOCUP_PARAMETERS, fit::Unfit,
    resources::Shortage, resources::has_less_room, spec::Origin, spec::is_path, spec::path_parts,
    spec::real_path, spec::split_command,
};
