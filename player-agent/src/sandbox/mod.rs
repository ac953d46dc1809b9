//! The sandbox: confining an outside program. docs/reference/sandbox.md says what it may and may
//! not do.
//!
//! The kernel restricts it to its files and its seat, from before its first instruction. Its agent
//! stays outside, and samples what it uses. Only a table knows whose turn it is, so CPU time is
//! watched there.

mod allowed;
mod flags;
mod ours;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod system;

use std::path::PathBuf;

pub use allowed::AllowedPath;
pub use flags::{BadSandbox, SandboxFlags, megabytes};
pub use ours::is_our_program;
use serde::{Deserialize, Serialize};
pub(crate) use system::Confinement;
pub use system::{Unavailable, check_system, exposures};

use crate::Kind;

/// The megabytes for a program, unless `--memory` says otherwise.
const DEFAULT_MEMORY_MB: u64 = 1024;

/// The most processes and threads of one program.
pub const MAX_TASKS: usize = 256;

/// The most megabytes, and the most files and folders, in a program's scratch folder.
pub const SCRATCH_MB: u64 = 256;
/// See [`SCRATCH_MB`].
pub const SCRATCH_FILES: usize = 4096;

/// What a user can choose about the sandbox.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sandbox {
    /// The megabytes for all of a program's processes. With none, its tasks are not counted either.
    pub memory: Option<u64>,
    /// Further paths that every program may read.
    pub allow_read: Vec<AllowedPath>,
    /// Whether it is a command's default, which nobody asked for. The user's own programs then keep
    /// their cores.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_default: bool,
}

impl Sandbox {
    /// The megabytes that a runtime or an engine is told it may fill. It needs the rest for itself.
    pub(crate) fn heap(&self) -> Option<u64> {
        self.memory.map(|memory| memory * 2 / 3)
    }

    /// Where each path of `allow_read` is.
    pub(crate) fn allowed_paths(&self) -> Vec<PathBuf> {
        self.allow_read.iter().map(|path| path.found.clone()).collect()
    }

    /// This sandbox as a player of this `kind` has it.
    pub fn for_player(&self, kind: &Kind) -> Sandbox {
        if kind.is_handed_in() { self.with_limits() } else { self.clone() }
    }

    /// This sandbox for somebody else's program, which always has limits.
    pub fn with_limits(&self) -> Sandbox {
        Sandbox {
            memory: self.memory.or(Some(DEFAULT_MEMORY_MB)),
            by_default: false,
            ..self.clone()
        }
    }
}

/// A limit that a program has exceeded.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux has a sandbox"))]
pub(crate) enum Breach {
    #[error("used more than the memory limit of {0} MB (see --memory)")]
    Memory(u64),
    #[error("had more than the limit of {MAX_TASKS} tasks (processes and threads)")]
    Tasks,
    #[error("wrote more than the limit of {SCRATCH_MB} MB in its scratch folder")]
    ScratchBytes,
    #[error("made more than the limit of {SCRATCH_FILES} files in its scratch folder")]
    ScratchFiles,
    #[error("hid what it uses of its limits on memory and scratch files")]
    Hidden,
}

/// Something that a sandboxed player could read, and should not.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the sandbox lets {reader} read {}, and so {secret}", within.display())]
pub struct Exposure {
    /// The player that could read it.
    pub reader: String,
    /// A description of what it could read.
    pub secret: String,
    /// The readable path that contains the secret.
    pub within: PathBuf,
}
