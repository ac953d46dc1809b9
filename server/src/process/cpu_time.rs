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
        use procfs::process::Process;

        /// A player that forks without end must not keep us counting.
        const MAX_PROCESSES: usize = 256;

        let (mut total, mut family, mut next) = (CpuTime::default(), vec![id], 0);
        while let Some(&id) = family.get(next).filter(|_| next < MAX_PROCESSES) {
            next += 1;
            let Ok(process) = Process::new(id as i32) else { continue };
            let Ok((stat, threads)) = process.stat().and_then(|stat| Ok((stat, process.tasks()?)))
            else {
                continue;
            };
            // The `c` fields are those of children that have ended.
            let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime).unsigned_abs();
            total.running += Duration::from_millis(ticks * 1000 / procfs::ticks_per_second());
            for thread in threads.flatten() {
                total.waiting +=
                    Duration::from_nanos(thread.schedstat().map_or(0, |s| s.run_delay));
                family.extend(thread.children().unwrap_or_default());
            }
        }
        Some(total)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn of(_: u32) -> Option<CpuTime> {
        None
    }
}
