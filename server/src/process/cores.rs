//! Pinning a table and its players to one core, on Linux.
//!
//! Only one process at a table works at a time, and waking another core costs several times
//! what a move does. A process inherits its CPU affinity from the thread that starts it.

pub use system::{Cores, pin, release};

/// How many cores this process may use.
pub fn available() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[cfg(target_os = "linux")]
mod system {
    use std::sync::LazyLock;

    use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    use nix::unistd::Pid;

    const THIS_THREAD: Pid = Pid::from_raw(0);

    /// The cores that we may use, starting from the one that the scheduler gave us, so that two
    /// referees tend not to share one.
    static ALLOWED: LazyLock<Vec<usize>> = LazyLock::new(|| {
        let set = sched_getaffinity(THIS_THREAD).unwrap_or_default();
        let mut cores: Vec<_> =
            (0..CpuSet::count()).filter(|&c| set.is_set(c) == Ok(true)).collect();
        let ours = cores.iter().position(|&core| Ok(core) == sched_getcpu());
        cores.rotate_left(ours.unwrap_or(0));
        cores
    });

    /// Proof that the allowed cores were read before any thread was pinned.
    #[derive(Debug, Clone, Copy)]
    pub struct Cores(&'static [usize]);

    impl Cores {
        pub fn allowed() -> Cores {
            Cores(&ALLOWED)
        }
    }

    /// Pins this thread to the core of table number `slot`.
    pub fn pin(Cores(cores): Cores, slot: usize) {
        set_affinity(cores.iter().cycle().skip(slot).take(1));
    }

    /// Lets this thread run on every allowed core again.
    pub fn release(Cores(cores): Cores) {
        set_affinity(cores.iter());
    }

    /// A failure only costs speed.
    fn set_affinity<'a>(cores: impl Iterator<Item = &'a usize>) {
        let mut set = CpuSet::new();
        for &core in cores {
            let _ = set.set(core);
        }
        let _ = sched_setaffinity(THIS_THREAD, &set);
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    #[derive(Debug, Clone, Copy)]
    pub struct Cores;

    impl Cores {
        pub fn allowed() -> Cores {
            Cores
        }
    }

    pub fn pin(_: Cores, _slot: usize) {}

    pub fn release(_: Cores) {}
}
