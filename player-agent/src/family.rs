//! Starting an outside program so that nothing it starts can outlive this process.
//!
//! An agent runs one program at a time, so every process below the agent belongs to it.
//!
//! - On Linux the agent adopts orphans. That reaches even a process that left its group.
//! - On other Unix systems the program gets a process group of its own, which is killed.
//! - On Windows, `taskkill` ends the program's tree.

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(target_os = "linux")]
pub(crate) use system::descendants;

/// The running program's id. Holding the lock keeps a start and a kill apart.
static PROGRAM: Mutex<Option<u32>> = Mutex::new(None);

fn lock() -> MutexGuard<'static, Option<u32>> {
    PROGRAM.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the program. One that `shares_terminal` stays in our group, so that it may read it.
pub(crate) fn spawn(command: &mut Command, shares_terminal: bool) -> io::Result<Child> {
    let mut program = lock();
    system::prepare(command, shares_terminal);
    let child = command.spawn()?;
    *program = Some(child.id());
    Ok(child)
}

/// Kills the program and all that it started.
pub(crate) fn kill() {
    drop(kill_and_hold());
}

/// Kills the program and all that it started, and ends this process with a `last_line`.
pub(crate) fn exit(status: i32, last_line: Option<&str>) -> ! {
    // The lock is never given back, so no other thread can start a successor.
    let _held = kill_and_hold();
    if let Some(line) = last_line {
        // The program may have left a line of its own unfinished.
        say!("\n{line}");
    }
    std::process::exit(status)
}

fn kill_and_hold() -> MutexGuard<'static, Option<u32>> {
    let mut program = lock();
    if let Some(id) = program.take() {
        system::kill(id);
    }
    program
}

#[cfg(target_os = "linux")]
mod system {
    use std::process::Command;
    use std::time::{Duration, Instant};

    use nix::sys::signal::{self, Signal};
    use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
    use nix::unistd::Pid;

    /// A process that takes longer than this to die is not ours to kill.
    const PATIENCE: Duration = Duration::from_secs(2);

    pub fn prepare(_: &mut Command, _: bool) {
        // Should this fail, the referee still kills our process group.
        let _ = nix::sys::prctl::set_child_subreaper(true);
        // So that `killall -9 referee` leaves us alive to end the program.
        let _ = nix::sys::prctl::set_name(c"player-agent");
    }

    /// Repeats until we have no child, since a process may fork while it is being looked for.
    pub fn kill(_: u32) {
        let started = Instant::now();
        while has_live_child() && started.elapsed() < PATIENCE {
            for pid in descendants() {
                let _ = signal::kill(pid, Signal::SIGKILL);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Collects the children that have died, and says whether any is left.
    fn has_live_child() -> bool {
        loop {
            match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
                Ok(WaitStatus::StillAlive) => return true,
                Ok(_) => {}
                Err(error) => return error != nix::Error::ECHILD,
            }
        }
    }

    /// Every process below this one, parents first.
    pub fn descendants() -> Vec<Pid> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        // Listed to the end first, so that one open file is enough when files are short.
        let pids: Vec<_> =
            entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        let mut others: Vec<_> =
            pids.into_iter().filter_map(|pid| Some((pid, parent_of(pid)?))).collect();
        let mut found = vec![Pid::this()];
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            let children = others.extract_if(.., |(_, of)| *of == parent.as_raw());
            found.extend(children.map(|(pid, _)| Pid::from_raw(pid)));
            next += 1;
        }
        found.split_off(1)
    }

    /// Reads `pid (name) state parent …`, where the name may hold anything.
    fn parent_of(pid: i32) -> Option<i32> {
        let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
        String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use nix::sys::signal::{self, Signal};
    use nix::unistd::Pid;

    pub fn prepare(command: &mut Command, shares_terminal: bool) {
        if !shares_terminal {
            command.process_group(0);
        }
    }

    pub fn kill(id: u32) {
        let pid = Pid::from_raw(id as i32);
        let _ =
            signal::killpg(pid, Signal::SIGKILL).or_else(|_| signal::kill(pid, Signal::SIGKILL));
    }
}

#[cfg(not(unix))]
mod system {
    use std::process::Command;

    pub fn prepare(_: &mut Command, _: bool) {}

    pub fn kill(id: u32) {
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output();
    }
}
