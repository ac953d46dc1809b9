//! The errors of the sandbox itself.

use std::io;

/// The error number of a spawn that failed because the child could not be confined. No program can
/// cause this one.
pub const NOT_CONFINED: i32 = nix::libc::ENOTRECOVERABLE;

/// Why this system cannot confine a program. That is no fault of the program.
#[derive(Debug, thiserror::Error)]
pub enum Unavailable {
    /// There is no Landlock at all.
    #[error(
        "the sandbox needs Landlock, which this system does not offer: use Linux 5.13 or later, with \
         landlock in its lsm= list, and in a container allow the landlock_* system calls"
    )]
    Landlock,
    /// Another program, such as a container's manager, answers for this one's calls already.
    #[error("the sandbox needs seccomp's user notification, which is off or in use here")]
    Listener(#[source] io::Error),
    /// A program's processes cannot be counted.
    #[error(
        "the sandbox needs /proc/PID/task/TID/children to count what a program uses: mount /proc, \
         and use a kernel with CONFIG_PROC_CHILDREN"
    )]
    Proc,
    /// Landlock is there, but refused.
    #[error("the sandbox cannot set up Landlock")]
    Rules(#[from] landlock::RulesetError),
    /// The kernel has no seccomp filters, or we have none for this processor.
    #[error("the sandbox needs seccomp filters, on x86-64, AArch64 or RISC-V")]
    Seccomp(#[from] seccompiler::Error),
    /// The temporary folder cannot be used.
    #[error("the sandbox cannot make a scratch folder (TMPDIR says where)")]
    Scratch(#[source] io::Error),
    /// The system refused something else.
    #[error("the sandbox cannot be set up")]
    System(#[from] io::Error),
}

impl Unavailable {
    /// The sandbox's own failure, if that is what the `error` of a start is.
    pub(crate) fn behind(error: &io::Error) -> Option<Unavailable> {
        let is_ours = error.raw_os_error() == Some(NOT_CONFINED);
        is_ours.then(|| io::Error::other("the system refused a mount or a filter").into())
    }
}
