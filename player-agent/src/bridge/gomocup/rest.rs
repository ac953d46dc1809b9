//! Letting an engine's threads go back to sleep before it is asked for a move.
//!
//! Many engines have one thread that reads and another that thinks. Some miss a request that comes
//! before the second is waiting for it again, and then hang. They never meet that under a manager
//! that takes milliseconds to answer. An engine with one thread is not kept waiting.

pub(super) use system::EngineThreads;

#[cfg(target_os = "linux")]
mod system {
    use std::time::{Duration, Instant};

    use procfs::process::Process;

    use crate::family;

    /// An engine that thinks on its opponent's time never sleeps, so the wait has a limit.
    const LONGEST_REST: Duration = Duration::from_millis(50);

    const POLL: Duration = Duration::from_micros(100);

    /// Those of an engine's processes that may have more than one thread.
    #[derive(Default)]
    pub struct EngineThreads(Vec<Process>);

    impl EngineThreads {
        /// Looks at an engine that has just said `OK`.
        pub fn find() -> EngineThreads {
            let all = family::descendants().into_iter().flat_map(|id| Process::new(id.as_raw()));
            EngineThreads(all.collect())
        }

        /// Waits until they all sleep, for up to `limit`.
        pub fn rest(&mut self, limit: Duration) {
            let started = Instant::now();
            while self.is_any_awake() && started.elapsed() < limit.min(LONGEST_REST) {
                std::thread::sleep(POLL);
            }
            // Only now is it sure: an engine may say `OK` before it starts its second thread.
            self.0.retain(|process| process.stat().is_ok_and(|stat| stat.num_threads > 1));
        }

        fn is_any_awake(&self) -> bool {
            let mut threads = self.0.iter().flat_map(Process::tasks).flatten().flatten();
            threads.any(|thread| thread.stat().is_ok_and(|stat| stat.state == 'R'))
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::time::Duration;

    /// These systems do not tell us, so every engine rests as long as under GomocupJudge.
    const REST: Duration = Duration::from_millis(10);

    #[derive(Default)]
    pub struct EngineThreads {}

    impl EngineThreads {
        pub fn find() -> EngineThreads {
            EngineThreads {}
        }

        pub fn rest(&mut self, limit: Duration) {
            std::thread::sleep(limit.min(REST));
        }
    }
}
