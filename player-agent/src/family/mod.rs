//! Starting an outside program so that nothing it starts can outlive this process.
//!
//! An agent runs one program at a time, so every process below the agent belongs to it. Each
//! system has its own way to reach them all, in a file of its own.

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

/// The running program, which is killed when this is emptied. Holding the lock keeps a start and
/// a kill apart.
static PROGRAM: Mutex<Option<Running>> = Mutex::new(None);

fn lock() -> MutexGuard<'static, Option<Running>> {
    PROGRAM.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the program. One that `shares_terminal` stays in our group, so that it may read it.
///
/// Its `belongings` are dropped once it is dead, even if this process then exits at once.
pub(crate) fn spawn(
    command: Command,
    shares_terminal: bool,
    belongings: impl Send + 'static,
) -> io::Result<Child> {
    let mut program = lock();
    let (child, family) = Family::start(command, shares_terminal)?;
    *program = Some((family, Box::new(belongings)));
    Ok(child)
}

/// Kills the program and all that it started.
pub(crate) fn kill() {
    *lock() = None;
}

/// Kills the program and all that it started, and ends this process with a `last_line`.
pub(crate) fn exit(status: i32, last_line: Option<&str>) -> ! {
    // The lock is never given back, so no other thread can start a successor.
    let mut program = lock();
    *program = None;
    if let Some(line) = last_line {
        // The program may have left a line of its own unfinished.
        say!("\n{line}");
    }
    std::process::exit(status)
}
