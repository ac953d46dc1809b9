//! Applying the kernel's restrictions to a program: Landlock, seccomp and resource limits.

use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use caps::CapSet;
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetStatus, Scope, make_bitflags,
};
use nix::libc;
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use super::calls::{Filters, Policy};
use super::mounts::Mounts;
use super::notifications::Listener;
use super::readable::Grant;
use super::unavailable::{NOT_CONFINED, Unavailable};
use crate::resources::Shortage;
use crate::sandbox::SCRATCH_MB;

/// The newest version of Landlock whose rights we use. An older kernel enforces those that it has,
/// and [`Filters`] makes up for the rest.
const NEWEST: ABI = ABI::V6;

/// Devices that store no data.
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// Sampling enforces the documented limits. These bound what can happen between two samples.
const LIMITS: [(Resource, u64); 5] = [
    // Above the documented limit, so that a sample sees the file, and the cause can be named.
    (Resource::RLIMIT_FSIZE, (SCRATCH_MB + 16) << 20),
    (Resource::RLIMIT_NOFILE, 1024),
    (Resource::RLIMIT_CORE, 0),
    (Resource::RLIMIT_NICE, 0),
    (Resource::RLIMIT_SIGPENDING, 1024),
];

/// What a program is there to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Play { connects: bool },
    Build,
}

/// The restrictions on one program, prepared before the fork.
pub struct Restrictions {
    rules: RulesetCreated,
    filters: Filters,
}

/// What else a program's process does before it is confined.
#[derive(Default)]
pub struct Start {
    pub mounts: Option<Mounts>,
    /// The folder that it runs in.
    pub folder: Option<PathBuf>,
    /// Where it sends its [`Listener`].
    pub channel: Option<UnixStream>,
}

impl Restrictions {
    /// Lets a program use its `grants`, write in `writable`, and do what its `purpose` needs.
    pub fn new(
        grants: &[Grant],
        writable: &[&Path],
        purpose: Purpose,
    ) -> Result<Restrictions, Unavailable> {
        let required = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        required().handle_access(AccessFs::from_all(ABI::V1)).map_err(|_| Unavailable::Landlock)?;
        let scopes_signals = required().scope(Scope::Signal).is_ok();

        let mut rules = Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST))?
            .handle_access(AccessNet::from_all(NEWEST))?
            .scope(Scope::from_all(NEWEST))?
            .create()?;
        let read = AccessFs::from_read(NEWEST);
        let own = AccessFs::from_all(NEWEST) & !make_bitflags!(AccessFs::{MakeChar | MakeBlock});
        let use_device = make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate | IoctlDev});
        let grants = grants.iter().map(|grant| match grant {
            Grant::Read(path) => (path.as_path(), read),
            Grant::List(path) => (path.as_path(), AccessFs::ReadDir.into()),
        });
        let grants = grants
            .chain(DEVICES.map(|device| (Path::new(device), use_device)))
            .chain(writable.iter().map(|&folder| (folder, own)));
        for (path, rights) in grants {
            match PathFd::new(path) {
                Ok(opened) => rules = rules.add_rule(PathBeneath::new(opened, rights))?,
                // No system has every path on our list.
                Err(_) if !path.exists() => {}
                Err(landlock::PathFdError::OpenCall { source, .. }) => return Err(source.into()),
                Err(other) => return Err(io::Error::other(other).into()),
            }
        }
        let (connects, builds) =
            (purpose == Purpose::Play { connects: true }, purpose == Purpose::Build);
        let filters = Filters::new(Policy { connects, builds, scopes_signals })?;
        Ok(Restrictions { rules, filters })
    }

    /// Confines this thread for ever, and all that it starts.
    pub fn apply_to_this_thread(mut self) -> Result<Option<Listener>, Unavailable> {
        // A referee that runs as root must not pass on root's capabilities.
        for set in [CapSet::Effective, CapSet::Permitted, CapSet::Inheritable] {
            caps::clear(None, set).map_err(last_error)?;
        }
        if self.rules.restrict_self()?.ruleset == RulesetStatus::NotEnforced {
            return Err(Unavailable::Landlock);
        }
        self.filters.apply()
    }

    /// Confines `process` before its first instruction. If that fails, it is not started.
    #[expect(unsafe_code, reason = "only the child can confine itself, between fork and exec")]
    pub fn apply_at_start_of(self, process: &mut Command, start: Start) {
        let mut restrictions = Some(self);
        let mut confine = move || {
            let Restrictions { mut rules, filters } =
                restrictions.take().ok_or(io::ErrorKind::InvalidInput)?;
            start.mounts.as_ref().map(Mounts::apply).transpose()?;
            // It is the same folder, but reached through the new mounts.
            start.folder.as_ref().map(std::env::set_current_dir).transpose()?;
            for (resource, limit) in LIMITS {
                let limit = getrlimit(resource)?.1.min(limit as _);
                setrlimit(resource, limit, limit)?;
            }
            // The referee may have inherited open files from its shell. They close at the exec.
            // SAFETY: the call takes plain numbers, and closes nothing yet.
            let flag = libc::CLOSE_RANGE_CLOEXEC;
            nix::Error::result(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, flag) })?;
            // Runtimes read their own memory map. Other processes' folders stay unreadable, since a
            // command line may contain the seed.
            let own = PathFd::new("/proc/self").map_err(last_error)?;
            let read = make_bitflags!(AccessFs::{ReadFile | ReadDir});
            rules = rules.add_rule(PathBeneath::new(own, read)).map_err(last_error)?;
            let listener = Restrictions { rules, filters }.apply_to_this_thread();
            match listener.map_err(last_error)?.zip(start.channel.as_ref()) {
                Some((listener, channel)) => listener.send(channel),
                None => Ok(()),
            }
        };
        // SAFETY: after a fork, another thread's locks may be held for ever. `confine` makes system
        // calls on data that is ready, and takes no lock but the allocator's, which a fork resets.
        unsafe { process.pre_exec(move || confine().map_err(as_our_failure)) };
    }
}

fn as_our_failure(error: io::Error) -> io::Error {
    if Shortage::of(&error).is_some() { error } else { io::Error::from_raw_os_error(NOT_CONFINED) }
}

/// Only an error's number gets from the child to its parent.
fn last_error<E>(_: E) -> io::Error {
    io::Error::last_os_error()
}
