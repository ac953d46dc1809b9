//! Finding the processes below another one in `/proc`, and killing those below this one.

use std::fs;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::Pid;

/// A process that takes longer than this to die is not ours to kill.
const PATIENCE: Duration = Duration::from_secs(2);

/// A program that forks without end must not keep whoever watches it counting.
pub const MOST_WATCHED: usize = 256;

/// The ids of a process's threads; none once it is gone.
pub fn threads(process: Pid) -> Vec<i32> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// A process's children, also those that have ended and are not collected yet.
pub fn children(parent: Pid) -> Vec<Pid> {
    let mut children = Vec::new();
    // The threads are listed to the end first, so that one open file is enough.
    for thread in threads(parent) {
        let ids = fs::read_to_string(format!("/proc/{parent}/task/{thread}/children"));
        let ids = ids.unwrap_or_default();
        children.extend(ids.split_whitespace().flat_map(str::parse).map(Pid::from_raw));
    }
    children
}

/// The processes below `root`, parents first. Each is looked at only when it is asked for, so a
/// caller can stop counting a program that forks without end.
pub fn descendants(root: Pid) -> impl Iterator<Item = Pid> {
    let mut unvisited = children(root);
    std::iter::from_fn(move || {
        let next = unvisited.pop()?;
        unvisited.extend(children(next));
        Some(next)
    })
}

/// Kills and collects each child of this process that is not `spared`. This process must adopt
/// orphans: their children are then its own, and go next.
pub fn kill_children(spared: &[Pid]) {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        let mut doomed = children(Pid::this());
        doomed.retain(|child| !spared.contains(child));
        if doomed.is_empty() {
            return;
        }
        for &child in &doomed {
            let _ = kill(child, Signal::SIGKILL);
        }
        std::thread::sleep(Duration::from_micros(200));
        for child in doomed {
            let _ = waitpid(child, Some(WaitPidFlag::WNOHANG | WaitPidFlag::__WALL));
        }
    }
}
