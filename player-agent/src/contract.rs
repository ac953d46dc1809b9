//! Constants that the referee shares with the agents that it launches.

use std::time::Duration;

/// How long a program may take to end after `bye`, unless `--bye-time` says otherwise.
pub const BYE_TIME: Duration = Duration::from_secs(5);

/// An agent's exit status when the system had no process, file or memory to give it. That is no
/// fault of its player. The number is `EX_OSERR` of `sysexits.h`.
pub const SYSTEM_REFUSED: u8 = 71;

/// A launched agent exits with this plus a signal's number when that signal, sent from outside,
/// ended it or its program. A shell does the same.
pub const SIGNALLED: u8 = 128;

/// A launched agent's exit status when it killed its program for exceeding a limit of the sandbox.
pub const PAST_A_LIMIT: u8 = 77;

/// The prefix of the name of a sandboxed program's scratch folder. The working copy of its files is
/// at `PREFIX…/ROOT/ORIGINAL_PATH`, so the referee can turn a path in a traceback back into the
/// original.
pub const SCRATCH_PREFIX: &str = "referee-scratch-";
/// See [`SCRATCH_PREFIX`].
pub const SCRATCH_ROOT: &str = "root";
