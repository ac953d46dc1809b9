//! Describing how an outside program ended.

use std::fmt;
use std::process::ExitStatus;

use crate::Kind;
use crate::contract::SIGNALLED;
use crate::sandbox::Breach;

/// SIGHUP, SIGINT, SIGKILL and SIGTERM, which have these numbers on every Unix. Unlike SIGSEGV
/// or SIGABRT, they are sent by a person or by the system, and are no sign of a bug.
const OUTSIDE_SIGNALS: [u8; 4] = [1, 2, 9, 15];

/// How a program's first process ended.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ProgramExit {
    pub status: ExitStatus,
    pub is_sandboxed: bool,
    /// The limit that it exceeded, if any.
    pub breach: Option<Breach>,
    /// Whether a disk that it may write on was full as it ended.
    pub was_disk_full: bool,
}

impl ProgramExit {
    pub fn success(&self) -> bool {
        self.status.success() && self.breach.is_none()
    }
}

/// The program has exited or has closed its standard output.
#[derive(Debug, thiserror::Error)]
pub(crate) struct Ended {
    status: Option<ProgramExit>,
    advice: Option<String>,
}

impl Ended {
    pub(super) fn new(status: Option<ProgramExit>) -> Ended {
        Ended { status, advice: None }
    }

    /// For a program that ended before its first move, perhaps because a file was missing.
    pub(super) fn at_start_up(status: Option<ProgramExit>, kind: &Kind) -> Ended {
        let is_unexplained = Ended::new(status).is_unexplained();
        Ended { status, advice: folder_advice(kind).filter(|_| is_unexplained) }
    }

    /// Whether it was killed for exceeding one of the sandbox's limits.
    pub fn is_past_a_limit(&self) -> bool {
        self.status.is_some_and(|exit| exit.breach.is_some())
    }

    /// Whether a full disk may be why it ended.
    pub fn was_disk_full(&self) -> bool {
        self.status.is_some_and(|exit| exit.was_disk_full && exit.breach.is_none())
    }

    /// Whether it exited with status 1, as our `python/` does once it has printed the cause.
    pub fn is_plain_failure(&self) -> bool {
        self.status.is_some_and(|exit| exit.status.code() == Some(1) && exit.breach.is_none())
    }

    /// Whether it ended by itself, so that a missing file may be the cause.
    pub fn is_unexplained(&self) -> bool {
        !self.is_past_a_limit() && self.outside_signal().is_none()
    }

    /// The signal from outside that ended the program, if one did.
    ///
    /// A shell or a JVM catches the signal, and then exits with 128 plus its number.
    pub fn outside_signal(&self) -> Option<u8> {
        let status = self.status.filter(|_| !self.is_past_a_limit())?.status;
        let caught = status.code().and_then(|code| code.checked_sub(SIGNALLED.into()));
        #[cfg(unix)]
        let caught = caught.or(std::os::unix::process::ExitStatusExt::signal(&status));
        OUTSIDE_SIGNALS.into_iter().find(|&signal| Some(signal.into()) == caught)
    }
}

impl fmt::Display for Ended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Some(ProgramExit { breach: Some(breach), .. }) => write!(f, "the program {breach}")?,
            Some(ProgramExit { status, .. }) => match status.code() {
                Some(code) => write!(f, "the program exited with status {code}")?,
                None => write!(f, "the program was killed by {status}")?,
            },
            None => f.write_str("the program closed its output")?,
        }
        if self.status.is_some_and(|exit| exit.is_sandboxed) {
            f.write_str(", in the sandbox")?;
        }
        if self.was_disk_full() {
            f.write_str(", while its disk was full; make room there")?;
        }
        match &self.advice {
            Some(advice) => write!(f, "; {advice}"),
            None => Ok(()),
        }
    }
}

/// The message for a program on the referee's pipes that exited with status 0 during a match.
///
/// Its agent cannot report this, since only the referee knows that the match was not over.
pub fn describe_early_exit(kind: &Kind, is_sandboxed: bool, has_moved: bool) -> String {
    let exit = Some(ProgramExit { is_sandboxed, ..ProgramExit::default() });
    if has_moved { Ended::new(exit) } else { Ended::at_start_up(exit, kind) }.to_string()
}

/// Suggests `dir=`, with the whole player written out so that it can be pasted. `None` if the
/// program runs in its own folder already.
pub(super) fn folder_advice(kind: &Kind) -> Option<String> {
    Some(format!("if it needs files beside it, use \"{}\"", kind.in_its_own_folder()?))
}
