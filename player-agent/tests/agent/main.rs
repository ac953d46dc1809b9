//! The agent on its own, against a referee that each test scripts. Whole matches with the real
//! referee are in the server's tests.

mod built_in;
#[cfg(target_os = "linux")]
mod endings;
#[cfg(unix)]
mod folders;
mod human;
mod joining;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(unix)]
mod prolog;
mod spec;
mod stage;
