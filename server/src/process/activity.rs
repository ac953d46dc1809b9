//! Detecting whether a sandboxed program is using the CPU, and stopping it. Linux only.

use std::collections::HashMap;
use std::time::Duration;

/// A program's processes at one moment. Its agent is not among them.
#[derive(Debug, Default)]
pub struct Activity {
    /// The CPU time of each process, by its id.
    running: HashMap<i32, Duration>,
    /// The CPU time of the processes that have exited.
    ended: Duration,
    /// The process group, which nothing in the sandbox can leave.
    pub group: Option<Group>,
    /// Whether every thread is stopped.
    pub is_stopped: bool,
    /// Whether some process is neither stopped nor about to be.
    pub is_awake: bool,
}

/// A sandboxed program's process group.
#[derive(Debug, Clone, Copy)]
pub struct Group(#[cfg(target_os = "linux")] nix::unistd::Pid);

impl Activity {
    /// The CPU time that its processes have had since `earlier`.
    pub fn running_since(&self, earlier: &Activity) -> Duration {
        let before = |id| earlier.running.get(id).copied().unwrap_or_default();
        self.running.iter().map(|(id, time)| time.saturating_sub(before(id))).sum()
    }

    /// The whole CPU time of those that have ended since `earlier`.
    pub fn ended_since(&self, earlier: &Activity) -> Duration {
        self.ended.saturating_sub(earlier.ended)
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::time::Duration;

    use nix::sys::signal::{Signal, killpg};
    use nix::time::{ClockId, clock_getcpuclockid};
    use nix::unistd::Pid;
    use player_agent::family::tree;
    use procfs::process::{Process, Stat, StatFlags};

    use super::{Activity, Group};
    use crate::process::cpu_time::ticks;

    impl Activity {
        /// Samples the program under `agent`. Its threads are examined only if it `was_stopped`.
        pub fn of(agent: u32, was_stopped: bool) -> Activity {
            let (agent, mut sample) = (Pid::from_raw(agent as i32), Activity::default());
            sample.is_stopped = was_stopped;
            for id in tree::descendants(agent).take(tree::MAX_PROCESSES) {
                let Ok(process) = Process::new(id.as_raw()) else { continue };
                let Ok(stat) = process.stat() else { continue };
                let Ok(time) = clock_getcpuclockid(id).and_then(ClockId::now) else { continue };
                sample.running.insert(id.as_raw(), time.into());
                sample.ended += ticks((stat.cutime + stat.cstime).unsigned_abs());
                // Until its exec, a new program may still be in its agent's group.
                if stat.pgrp != agent.as_raw() {
                    sample.group = Some(Group(Pid::from_raw(stat.pgrp)));
                }
                if was_stopped {
                    sample.note_threads(&process);
                }
            }
            sample
        }

        /// A thread in a long system call stops only after it, so the signal may still be pending,
        /// or have stopped only the others. The pending signal is read first, since it may turn
        /// into a stop between the two reads.
        fn note_threads(&mut self, process: &Process) {
            let stop = 1 << (Signal::SIGSTOP as u64 - 1);
            let is_pending = process.status().is_ok_and(|status| status.shdpnd & stop != 0);
            let threads = process.tasks().into_iter().flatten().flatten();
            let threads: Vec<Stat> = threads.flat_map(|thread| thread.stat()).collect();
            let is_ending = |stat: &Stat| stat.flags & StatFlags::PF_EXITING.bits() != 0;
            let is_stopped = |stat: &Stat| stat.state == 'T';
            self.is_stopped &= threads.iter().all(|stat| is_stopped(stat) || stat.state == 'Z');
            self.is_awake |=
                !is_pending && !threads.iter().any(is_stopped) && !threads.iter().all(is_ending);
        }
    }

    impl Group {
        /// These fail only if the program has ended.
        pub fn stop(self) {
            let _ = killpg(self.0, Signal::SIGSTOP);
        }

        pub fn resume(self) {
            let _ = killpg(self.0, Signal::SIGCONT);
        }
    }

    /// The CPU time of this thread so far.
    pub fn thread_cpu_time() -> Duration {
        ClockId::CLOCK_THREAD_CPUTIME_ID.now().map_or(Duration::ZERO, Duration::from)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{Activity, Duration, Group};

    impl Activity {
        pub fn of(_agent: u32, _was_stopped: bool) -> Activity {
            Activity::default()
        }
    }

    impl Group {
        pub fn stop(self) {}

        pub fn resume(self) {}
    }

    pub fn thread_cpu_time() -> Duration {
        Duration::ZERO
    }
}

pub use system::thread_cpu_time;
