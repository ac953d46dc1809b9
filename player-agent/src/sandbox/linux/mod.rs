//! The sandbox on Linux: Landlock for files and signals, and seccomp for the rest.
//!
//! Neither needs a privilege or a user namespace, so it works in a container too. Only its
//! [`mounts`] need a namespace, and it does without them where there is none.

mod calls;
mod environment;
mod exposure;
mod folder;
mod kernel;
mod mounts;
#[expect(unsafe_code, reason = "no library that we can use wraps these requests")]
mod notifications;
mod readable;
mod runtime;
mod scratch;
mod supervisor;
mod unavailable;
mod usage;

use std::io;
use std::net::SocketAddr;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use exposure::exposures;
use kernel::{Purpose, Restrictions, Start};
use mounts::Mounts;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use notifications::Listener;
use scratch::Scratch;
use supervisor::Supervisor;
pub use unavailable::Unavailable;
use usage::Meter;

use super::{Breach, Sandbox};
use crate::CommandLine;
use crate::resources::spawn_thread;

const SAMPLE_EVERY: Duration = Duration::from_millis(100);

/// Checks that programs can be confined here, by confining a thread of our own. Once that has
/// worked, it is not tried again.
pub fn check_system() -> Result<(), Unavailable> {
    static HAS_WORKED: AtomicBool = AtomicBool::new(false);
    if HAS_WORKED.load(Ordering::Relaxed) {
        return Ok(());
    }
    std::fs::read("/proc/thread-self/children").map_err(|_| Unavailable::Proc)?;
    scratch::remove_abandoned();
    let scratch = Scratch::create().map_err(Unavailable::Scratch)?;
    let restrictions = Restrictions::new(&[], &[scratch.path()], Purpose::Play { connects: true })?;
    let trial = std::thread::Builder::new().spawn(move || restrictions.apply_to_this_thread())?;
    trial.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    HAS_WORKED.store(true, Ordering::Relaxed);
    Ok(())
}

/// One program's sandbox, between its preparation and the program's start.
pub(crate) struct Confinement {
    sandbox: Sandbox,
    /// Its home, which is its `TMPDIR` too.
    home: PathBuf,
    /// Where it starts in the working copy of its files, if it has any.
    folder: Option<PathBuf>,
    /// `None` once it has been applied.
    pending: Option<(Restrictions, Start)>,
    /// Where its [`Listener`] arrives, and the addresses of its seat. A build has neither.
    supervision: Option<(UnixStream, Vec<SocketAddr>)>,
    meter: Meter,
}

impl Confinement {
    /// The sandbox for a launch of `command`, which may connect to its `seat`.
    ///
    /// The scratch folder is removed when it is dropped.
    pub fn prepare(
        sandbox: &Sandbox,
        command: &CommandLine,
        seat: Vec<SocketAddr>,
    ) -> Result<(Confinement, Scratch), Unavailable> {
        let scratch = Scratch::create().map_err(Unavailable::Scratch)?;
        let home = scratch.make("home").map_err(Unavailable::Scratch)?;
        let folder = command
            .dir()
            .map(|dir| {
                scratch.working_copy(
                    dir,
                    command.snapshot_of().unwrap_or(dir),
                    &sandbox.allowed_paths(),
                )
            })
            .transpose();
        let folder = folder.map_err(Unavailable::Scratch)?;
        let folder = folder.map(|copy| command.working_folder_in(&copy));
        let readable = readable::paths(sandbox, command);
        let hidden = readable::our_programs(&readable);
        let mounts = mounts::are_possible().then(|| Mounts::new(&scratch, &readable, &hidden));
        let mounts = mounts.transpose().map_err(Unavailable::Scratch)?;

        let grants: Vec<_> =
            readable.iter().flat_map(|path| readable::grants(path, &hidden)).collect();
        let mut writable = vec![scratch.path()];
        writable.extend(mounts.iter().flat_map(Mounts::replacements));
        let purpose = Purpose::Play { connects: !seat.is_empty() };
        let restrictions = Restrictions::new(&grants, &writable, purpose)?;
        let (ours, theirs) = UnixStream::pair()?;
        let start = Start { mounts, folder: folder.clone(), channel: Some(theirs) };
        let confinement = Confinement {
            sandbox: sandbox.clone(),
            home,
            folder,
            pending: Some((restrictions, start)),
            supervision: Some((ours, seat)),
            meter: Meter::for_play(sandbox.memory, scratch.path()),
        };
        Ok((confinement, scratch))
    }

    /// As [`Confinement::prepare`], for a build. It may write in its own folder, which holds its
    /// `temporary` one, and it has no socket.
    pub fn for_build(
        sandbox: &Sandbox,
        command: &CommandLine,
        temporary: &Path,
    ) -> Result<Confinement, Unavailable> {
        let folder = command.resolve(".").canonicalize()?;
        let readable = readable::paths(sandbox, command);
        let hidden = readable::our_programs(&readable);
        let grants: Vec<_> =
            readable.iter().flat_map(|path| readable::grants(path, &hidden)).collect();
        let restrictions = Restrictions::new(&grants, &[&folder], Purpose::Build)?;
        Ok(Confinement {
            sandbox: sandbox.clone(),
            home: temporary.into(),
            folder: None,
            pending: Some((restrictions, Start::default())),
            supervision: None,
            meter: Meter::new(sandbox.memory, &folder),
        })
    }

    /// Where the program runs, in place of its own folder.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Makes `process` start in the sandbox. This replaces its environment.
    pub fn apply_to(&mut self, process: &mut Command) {
        environment::replace(process, &self.sandbox, &self.home);
        let (restrictions, start) = self.pending.take().expect("a confinement is for one process");
        restrictions.apply_at_start_of(process, start);
    }

    /// What to tell the author of a program that failed, if it had no temporary folders.
    pub fn lacks_private_folders(&self) -> Option<String> {
        (!mounts::are_possible()).then(|| {
            "this system allows no user namespaces, so a program in the sandbox has no /tmp or \
             /dev/shm, which multiprocessing needs: write in $TMPDIR, allow them (sysctl \
             user.max_user_namespaces, kernel.apparmor_restrict_unprivileged_userns), or give \
             --no-sandbox"
                .into()
        })
    }

    /// Samples the running `program`, and kills it if it exceeds a limit. Call the returned closure
    /// once the program has ended, to learn whether that happened.
    pub fn watch(self, program: u32) -> io::Result<impl FnOnce() -> Option<Breach> + Send> {
        if let Some((channel, seat)) = self.supervision {
            let scratch = self.meter.scratch().into();
            let supervisor = Supervisor::new(Listener::receive(&channel)?, seat, scratch);
            spawn_thread(move || supervisor.serve())?;
        }
        let (program, meter) = (Pid::from_raw(program as i32), Arc::new(self.meter));
        // Landlock's rule for the program's own folder in /proc lasts only while that is in use.
        let proc_folder = std::fs::File::open(format!("/proc/{program}")).ok();
        let outcome = Arc::new(OnceLock::new());
        let (sampled, weak_outcome) = (Arc::clone(&meter), Arc::downgrade(&outcome));
        spawn_thread(move || {
            unpin_from_table_core();
            loop {
                std::thread::sleep(SAMPLE_EVERY);
                let Some(outcome) = weak_outcome.upgrade() else { return };
                if let Err(breach) = sampled.sample(program)
                    && outcome.set(Some(breach)).is_ok()
                {
                    // Nothing in the sandbox can leave the program's group.
                    let _ = killpg(program, Signal::SIGKILL);
                    return;
                }
            }
        })?;
        Ok(move || {
            drop(proc_folder);
            // It may have died of a write that was refused, before the next sample.
            *outcome.get_or_init(|| meter.sample(program).err())
        })
    }
}

/// Unpins this thread from the table's core, so that a program with many busy threads cannot starve
/// it.
fn unpin_from_table_core() {
    use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
    let cores = sched_getaffinity(nix::unistd::getppid());
    let _ = cores.and_then(|cores: CpuSet| sched_setaffinity(Pid::from_raw(0), &cores));
}
