//! Finding a process's descendants in `/proc`, and killing our own.

use std::fs;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::Pid;

/// We give up on a process that has not died after this long.
const KILL_TIMEOUT: Duration = Duration::from_secs(2);

/// The most processes that are examined, so that a fork bomb cannot keep us counting for ever.
pub const MAX_PROCESSES: usize = 256;

/// The ids of a process's threads; none once it is gone.
pub fn threads(process: Pid) -> Vec<i32> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// A process's children, including zombies.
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

/// The descendants of `root`, parents first. The iterator is lazy, so a caller can stop early in a
/// fork bomb.
pub fn descendants(root: Pid) -> impl Iterator<Item = Pid> {
    let mut unvisited = children(root);
    std::iter::from_fn(move || {
        let next = unvisited.pop()?;
        unvisited.extend(children(next));
        Some(next)
    })
}

/// Kills and reaps each child of this process that is not `spared`. This process must be a
/// subreaper, so that it adopts their children and kills those next.
pub fn kill_children(spared: &[Pid]) {
    let started = Instant::now();
    while started.elapsed() < KILL_TIMEOUT {
        let mut targets = children(Pid::this());
        targets.retain(|child| !spared.contains(child));
        if targets.is_empty() {
            return;
        }
        for &child in &targets {
            let _ = kill(child, Signal::SIGKILL);
        }
        std::thread::sleep(Duration::from_micros(200));
        for child in targets {
            let _ = waitpid(child, Some(WaitPidFlag::WNOHANG | WaitPidFlag::__WALL));
        }
    }
}
