//! Letting an engine's threads go back to sleep before it is asked for a move.
//!
//! Many engines have one thread that reads and another that thinks. Some miss a request that comes
//! before the second is waiting for it again, and then hang. They never meet that under a manager
//! that takes milliseconds to answer. An engine with one thread is not kept waiting.

pub use system::EngineThreads;

#[cfg(target_os = "linux")]
mod system {
    use std::time::Duration;

    use nix::unistd::Pid;
    use procfs::process::Process;

    use crate::bridge::gomocup::Wait;
    use crate::family::tree;

    /// An engine that thinks on its opponent's time never sleeps, so the wait has a limit.
    const LONGEST_REST: Duration = Duration::from_millis(50);

    /// The threads of one engine.
    pub struct EngineThreads {
        agent: Pid,
        /// Those of its processes that may have more than one thread, once they are looked for.
        processes: Option<Vec<Pid>>,
    }

    impl EngineThreads {
        /// Those of the engine that the process `agent` has just started.
        pub fn under(agent: u32) -> EngineThreads {
            EngineThreads { agent: Pid::from_raw(agent as i32), processes: None }
        }

        /// Whether any is awake and is worth waiting for.
        pub fn are_busy(&mut self, wait: Wait) -> bool {
            let all =
                || tree::descendants(self.agent).take(tree::MAX_PROCESSES).collect::<Vec<_>>();
            let Wait::ForIdle(waited) = wait else { return all().iter().any(is_awake) };
            let processes = self.processes.get_or_insert_with(all);
            if waited < LONGEST_REST && processes.iter().any(is_awake) {
                return true;
            }
            // Only now is it sure: an engine may say `OK` before it starts its second thread.
            processes.retain(|&process| tree::threads(process).len() > 1);
            false
        }
    }

    fn is_awake(process: &Pid) -> bool {
        let threads = Process::new(process.as_raw()).and_then(|process| process.tasks());
        let mut threads = threads.into_iter().flatten().flatten();
        threads.any(|thread| thread.stat().is_ok_and(|stat| stat.state == 'R'))
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::time::Duration;

    use crate::bridge::gomocup::Wait;

    /// These systems do not tell us, so every engine rests as long as under GomocupJudge.
    const REST: Duration = Duration::from_millis(10);

    /// The threads of one engine.
    pub struct EngineThreads;

    impl EngineThreads {
        /// Those of the engine that the process `agent` has just started.
        pub fn under(_agent: u32) -> EngineThreads {
            EngineThreads
        }

        /// Whether any may be awake.
        pub fn are_busy(&mut self, wait: Wait) -> bool {
            matches!(wait, Wait::ForIdle(waited) if waited < REST)
        }
    }
}
