//! Starting an outside program so that nothing it starts can outlive this process.
//!
//! An agent runs one program at a time, so every descendant of the agent belongs to that program.
//! Each system has its own way to reach them all, in a file of its own.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(all(unix, not(target_os = "linux")), path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(target_os = "linux")]
pub mod tree;

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

use system::Family;

/// A program, and what is to be dropped once it is dead.
type Running = (Family, Box<dyn Send>);

/// The running program, which is killed when this is set to `None`. The lock keeps a start from
/// racing with a kill.
static PROGRAM: Mutex<Option<Running>> = Mutex::new(None);

fn lock() -> MutexGuard<'static, Option<Running>> {
    PROGRAM.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the program. One that `shares_terminal` stays in our process group, so that it may read
/// the terminal.
///
/// Its `resources` are dropped once it is dead, even if this process then exits at once.
pub(crate) fn spawn(
    command: Command,
    shares_terminal: bool,
    resources: impl Send + 'static,
) -> io::Result<Child> {
    let mut program = lock();
    let (child, family) = Family::start(command, shares_terminal)?;
    *program = Some((family, Box::new(resources)));
    Ok(child)
}

/// Kills the program and all that it started.
pub(crate) fn kill() {
    *lock() = None;
}

/// Kills the program and all that it started, and ends this process with a `last_line`.
pub(crate) fn exit(status: i32, last_line: Option<&str>) -> ! {
    // The lock is never released, so no other thread can start another program.
    let mut program = lock();
    *program = None;
    if let Some(line) = last_line {
        // The program may have left a line of its own unfinished.
        say!("\n{line}");
    }
    std::process::exit(status)
}
