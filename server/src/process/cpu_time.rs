//! How much of a core a player has had, to tell a slow program from a busy machine. Linux only.

use std::time::Duration;

/// The totals of a process and all that it has started.
#[derive(Debug, Clone, Copy, Default)]
pub struct CpuTime {
    pub running: Duration,
    /// The time that its threads were ready to run, but had no core.
    pub waiting: Duration,
}

impl CpuTime {
    pub fn since(self, earlier: CpuTime) -> CpuTime {
        CpuTime {
            running: self.running.saturating_sub(earlier.running),
            waiting: self.waiting.saturating_sub(earlier.waiting),
        }
    }

    #[cfg(target_os = "linux")]
    pub fn of(id: u32) -> Option<CpuTime> {
        use player_agent::family::tree;
        use procfs::process::Process;

        let (mut total, root) = (CpuTime::default(), nix::unistd::Pid::from_raw(id as i32));
        for id in tree::descendants(root).take(tree::MOST_WATCHED).chain([root]) {
            let Ok(process) = Process::new(id.as_raw()) else { continue };
            let Ok((stat, threads)) = process.stat().and_then(|stat| Ok((stat, process.tasks()?)))
            else {
                continue;
            };
            // The `c` fields are those of children that have ended.
            total.running +=
                ticks(stat.utime + stat.stime + (stat.cutime + stat.cstime).unsigned_abs());
            for thread in threads.flatten() {
                total.waiting +=
                    Duration::from_nanos(thread.schedstat().map_or(0, |s| s.run_delay));
            }
        }
        Some(total)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn of(_: u32) -> Option<CpuTime> {
        None
    }
}

/// A time as `/proc` counts it.
#[cfg(target_os = "linux")]
pub(super) fn ticks(count: u64) -> Duration {
    Duration::from_millis(count * 1000 / procfs::ticks_per_second())
}
