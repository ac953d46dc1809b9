//! The CPU time that a player has had, to tell a slow program from a busy machine. Linux only.

use std::collections::HashMap;
use std::time::Duration;

/// The totals of a process and all that it has started, at one moment.
#[derive(Debug, Clone, Default)]
pub struct CpuTime {
    pub running: Duration,
    threads: HashMap<i32, Thread>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Thread {
    /// The time that it has run, or waited for a core. A wait counts only once it is over.
    ready: Duration,
    /// If it is ready now, how often it has gone to sleep so far.
    sleeps_if_ready: Option<u64>,
}

impl CpuTime {
    /// For how much of the time that has `passed` since `earlier` some thread was ready to run.
    pub fn ready_since(&self, earlier: &CpuTime, passed: Duration) -> Duration {
        let ready = |(id, now): (&i32, &Thread)| {
            let then = earlier.threads.get(id).copied().unwrap_or_default();
            let never_slept =
                now.sleeps_if_ready.is_some() && now.sleeps_if_ready == then.sleeps_if_ready;
            if never_slept { passed } else { now.ready.saturating_sub(then.ready) }
        };
        self.threads.iter().map(ready).sum::<Duration>().min(passed)
    }

    /// Whether some thread has a core, or wants one.
    pub fn is_ready(&self) -> bool {
        self.threads.values().any(|thread| thread.sleeps_if_ready.is_some())
    }

    #[cfg(target_os = "linux")]
    pub fn of(id: u32) -> Option<CpuTime> {
        use nix::time::{ClockId, clock_getcpuclockid};
        use player_agent::family::tree;
        use procfs::process::Process;

        let (mut total, root) = (CpuTime::default(), nix::unistd::Pid::from_raw(id as i32));
        for id in tree::descendants(root).take(tree::MAX_PROCESSES).chain([root]) {
            let Ok(process) = Process::new(id.as_raw()) else { continue };
            let (Ok(stat), Ok(threads)) = (process.stat(), process.tasks()) else { continue };
            let Ok(own) = clock_getcpuclockid(id).and_then(ClockId::now) else { continue };
            // The `c` fields are those of children that have ended.
            total.running +=
                Duration::from(own) + ticks((stat.cutime + stat.cstime).unsigned_abs());
            for thread in threads.flatten() {
                let nanos =
                    thread.schedstat().map_or(0, |times| times.sum_exec_runtime + times.run_delay);
                let is_ready = thread.stat().is_ok_and(|stat| stat.state == 'R');
                let status = is_ready.then(|| thread.status().ok()).flatten();
                let sleeps_if_ready = status.and_then(|status| status.voluntary_ctxt_switches);
                total.threads.insert(
                    thread.tid,
                    Thread { ready: Duration::from_nanos(nanos), sleeps_if_ready },
                );
            }
        }
        (!total.threads.is_empty()).then_some(total)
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
