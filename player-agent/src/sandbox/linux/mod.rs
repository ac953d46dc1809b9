//! The sandbox on Linux: Landlock for files, ports and signals, and seccomp for the rest.
//!
//! Neither needs a privilege or a user namespace, so it works in a container too.

mod calls;
mod environment;
mod exposure;
mod kernel;
mod readable;
mod runtime;
mod scratch;
mod usage;

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use exposure::exposures;
use kernel::{Purpose, Restrictions};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use scratch::Scratch;
use usage::Meter;

use super::{Breach, Sandbox};
use crate::resources::spawn_thread;
use crate::{CommandLine, Kind};

const SAMPLE_EVERY: Duration = Duration::from_millis(100);

/// Why this system cannot confine a program. That is no fault of the program.
#[derive(Debug, thiserror::Error)]
pub enum Unavailable {
    /// There is no Landlock at all.
    #[error(
        "--sandbox needs Landlock, which this system does not offer: use Linux 5.13 or later, with \
         landlock in its lsm= list, and in a container allow the landlock_* system calls"
    )]
    Landlock,
    /// Landlock is too old to hold a program to one port.
    #[error(
        "--sandbox needs Linux 6.7 or later to hold a cmd: or prolog: program to its seat's port: \
         use a newer kernel, or run the program as stdio:"
    )]
    Ports,
    /// A program's processes cannot be counted.
    #[error(
        "--sandbox needs /proc/PID/task/TID/children to count what a program uses: mount /proc, \
         and use a kernel with CONFIG_PROC_CHILDREN"
    )]
    Proc,
    /// Landlock is there, but refused.
    #[error("--sandbox cannot set up Landlock")]
    Rules(#[from] landlock::RulesetError),
    /// The kernel has no seccomp filters, or we have none for this processor.
    #[error("--sandbox needs seccomp filters, on x86-64, AArch64 or RISC-V")]
    Seccomp(#[from] seccompiler::Error),
    /// The temporary folder cannot be used.
    #[error("--sandbox cannot make a scratch folder (TMPDIR says where)")]
    Scratch(#[source] io::Error),
    /// The system refused something else.
    #[error("--sandbox cannot be set up")]
    System(#[from] io::Error),
}

/// Checks that programs of these `kinds` can be confined here, by confining a thread of our own.
pub fn check_system<'a>(kinds: impl IntoIterator<Item = &'a Kind>) -> Result<(), Unavailable> {
    std::fs::read("/proc/thread-self/children").map_err(|_| Unavailable::Proc)?;
    scratch::remove_abandoned();
    let scratch = Scratch::create().map_err(Unavailable::Scratch)?;
    let connects = kinds.into_iter().any(|kind| matches!(kind, Kind::Cmd(_) | Kind::Prolog { .. }));
    let purpose = Purpose::Play(connects.then_some(1));
    let restrictions = Restrictions::new(&[], scratch.path(), purpose)?;
    let trial = std::thread::Builder::new().spawn(move || restrictions.apply_to_this_thread())?;
    trial.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// One program's sandbox, between its preparation and the program's start.
pub(crate) struct Confinement(Meter);

impl Confinement {
    /// Makes `process`, which runs `command`, start in the sandbox. It may connect to `port`.
    ///
    /// The scratch folder is removed when it is dropped.
    pub fn prepare(
        sandbox: &Sandbox,
        command: &CommandLine,
        port: Option<u16>,
        process: &mut Command,
    ) -> Result<(Confinement, Scratch), Unavailable> {
        let scratch = Scratch::create().map_err(Unavailable::Scratch)?;
        environment::replace(process, sandbox, scratch.path());
        let readable = readable::paths(sandbox, command);
        Restrictions::new(&readable, scratch.path(), Purpose::Play(port))?
            .apply_at_start_of(process);
        Ok((Confinement(Meter::new(sandbox.memory, scratch.path())), scratch))
    }

    /// As [`Confinement::prepare`], for a build. It may write in its own folder, which holds its
    /// `temporary` one, and it has no port.
    pub fn for_build(
        sandbox: &Sandbox,
        command: &CommandLine,
        temporary: &Path,
        process: &mut Command,
    ) -> Result<Confinement, Unavailable> {
        let folder = command.resolve(".").canonicalize()?;
        environment::replace(process, sandbox, temporary);
        let readable = readable::paths(sandbox, command);
        Restrictions::new(&readable, &folder, Purpose::Build)?.apply_at_start_of(process);
        Ok(Confinement(Meter::new(sandbox.memory, &folder)))
    }

    /// Samples the running `program`, and kills it if it goes past a limit. Call the result once
    /// it has ended, to learn whether it did.
    pub fn watch(self, program: u32) -> io::Result<impl FnOnce() -> Option<Breach> + Send> {
        let (program, meter) = (Pid::from_raw(program as i32), Arc::new(self.0));
        // Landlock's rule for the program's own folder in /proc lasts only while that is in use.
        let its_folder = std::fs::File::open(format!("/proc/{program}")).ok();
        let verdict = Arc::new(OnceLock::new());
        let (sampled, wanted) = (Arc::clone(&meter), Arc::downgrade(&verdict));
        spawn_thread(move || {
            leave_the_tables_core();
            loop {
                std::thread::sleep(SAMPLE_EVERY);
                let Some(verdict) = wanted.upgrade() else { return };
                if let Err(breach) = sampled.sample(program)
                    && verdict.set(Some(breach)).is_ok()
                {
                    // Nothing in the sandbox can leave the program's group.
                    let _ = killpg(program, Signal::SIGKILL);
                    return;
                }
            }
        })?;
        Ok(move || {
            drop(its_folder);
            // It may have died of a write that was refused, before the next sample.
            *verdict.get_or_init(|| meter.sample(program).err())
        })
    }
}

/// Lets this thread use any core, so that a program with many busy threads cannot starve it.
fn leave_the_tables_core() {
    use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
    let cores = sched_getaffinity(nix::unistd::getppid());
    let _ = cores.and_then(|cores: CpuSet| sched_setaffinity(Pid::from_raw(0), &cores));
}
