//! Killing what is left of a program whose agent was killed, on Linux.
//!
//! An agent that is killed cannot clean up. The system then makes its orphans our children, so
//! any child that we did not start ourselves is one of them.

pub use system::{after_exit, forget, spawn, spawn_helper};

/// Windows' `CREATE_NEW_PROCESS_GROUP`. A child that is started with it does not get our Ctrl-C.
#[cfg(windows)]
pub const OWN_GROUP: u32 = 0x0000_0200;

#[cfg(target_os = "linux")]
mod system {
    use std::io;
    use std::process::ExitStatus;
    use std::sync::{Mutex, Once, PoisonError, RwLock};

    use nix::unistd::Pid;
    use player_agent::family::tree;
    use tokio::process::{Child, Command};

    use crate::common::lock;

    /// The children that are not orphans.
    static OWN: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

    /// Launches take the read lock. A kill takes the write lock, so it never finds a child that is
    /// not yet in [`OWN`].
    static LAUNCHING: RwLock<()> = RwLock::new(());

    static ADOPTING: Once = Once::new();

    /// Starts an agent, which may run an outside `program`.
    pub fn spawn(command: &mut Command, program: bool) -> io::Result<Child> {
        if program {
            ADOPTING.call_once(|| {
                // A shell may have left us children of its own, as in `exec referee > >(tee)`.
                lock(&OWN).extend(tree::children(Pid::this()));
                // Without this, the kernel still kills a program's process group.
                let _ = nix::sys::prctl::set_child_subreaper(true);
            });
        }
        let _launching = LAUNCHING.read().unwrap_or_else(PoisonError::into_inner);
        let child = command.spawn()?;
        lock(&OWN).extend(child.id().map(|id| Pid::from_raw(id as i32)));
        Ok(child)
    }

    /// Starts a process of the referee's own, which is no player.
    pub fn spawn_helper(command: &mut std::process::Command) -> io::Result<std::process::Child> {
        let _launching = LAUNCHING.read().unwrap_or_else(PoisonError::into_inner);
        let child = command.spawn()?;
        lock(&OWN).push(Pid::from_raw(child.id() as i32));
        Ok(child)
    }

    /// Records that our child `id` has ended.
    pub fn forget(id: u32) {
        lock(&OWN).retain(|own| own.as_raw() != id as i32);
    }

    /// Records that the agent `id` has ended, and kills what it may have left.
    pub fn after_exit(id: u32, status: &io::Result<ExitStatus>) {
        forget(id);
        let was_killed = !status.as_ref().is_ok_and(|status| status.code().is_some());
        if was_killed && ADOPTING.is_completed() {
            let _alone = LAUNCHING.write().unwrap_or_else(PoisonError::into_inner);
            let own = lock(&OWN).clone();
            tree::kill_children(&own);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::process::ExitStatus;

    use tokio::process::{Child, Command};

    pub fn spawn(command: &mut Command, _program: bool) -> io::Result<Child> {
        command.spawn()
    }

    pub fn spawn_helper(command: &mut std::process::Command) -> io::Result<std::process::Child> {
        command.spawn()
    }

    pub fn forget(_id: u32) {}

    pub fn after_exit(_id: u32, _status: &io::Result<ExitStatus>) {}
}
