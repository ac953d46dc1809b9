//! An outside program: starting it, and putting its end into words.

use std::fmt;
use std::io::{self, ErrorKind};
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::link::Link;
use crate::{CommandLine, family};

/// How long a program may take to finish once its match is over.
pub(super) const FAREWELL: Duration = Duration::from_secs(1);

/// How long to wait for the other half of an ending: the exit, or the last of the output.
pub(super) const SETTLE: Duration = Duration::from_millis(300);

/// What a program's stdin and stdout are joined to. Its stderr is always ours.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wiring {
    /// The bridge talks over them.
    Pipes,
    /// It talks over a socket, prints to our stderr, and has no input.
    NoInput,
    /// It talks over a socket, and has our terminal, as a debugger needs.
    Terminal,
}

/// A running program. Dropping it kills the program and all that it started.
pub(super) struct Program {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
}

impl Program {
    /// Starts `command` with each `{name}` of `fill` replaced. `on_exit` hears of its end.
    pub fn start(
        command: &CommandLine,
        fill: &[(&str, &str)],
        wiring: Wiring,
        link: &Link,
        on_exit: impl FnOnce(ExitStatus) + Send + 'static,
    ) -> Result<Program> {
        let mut words = command.words().iter().map(|word| {
            fill.iter().fold(word.clone(), |word, (name, value)| word.replace(name, value))
        });
        let name = words.next().unwrap_or_default();
        let mut command = Command::new(&name);
        command
            .args(words)
            .env("REFEREE_HOST", &link.address.host)
            .env("REFEREE_PORT", link.address.port.to_string())
            .env("REFEREE_KEY", link.key.as_deref().unwrap_or_default())
            .env("REFEREE_PLAYER_SEED", link.seed.reveal());
        match wiring {
            Wiring::Pipes => command.stdin(Stdio::piped()).stdout(Stdio::piped()),
            // One pipe keeps its prints in order, with our cause last. Python would hold them
            // back, and a kill would lose them.
            Wiring::NoInput => {
                command.stdin(Stdio::null()).stdout(io::stderr()).env("PYTHONUNBUFFERED", "1")
            }
            Wiring::Terminal => &mut command,
        };
        let mut child = family::spawn(&mut command, wiring == Wiring::Terminal)
            .map_err(|error| anyhow!("cannot start {name:?}: {}", why_not(&name, &error)))?;
        let program = Program { stdin: child.stdin.take(), stdout: child.stdout.take() };
        // Waiting on the process, not on its output, notices an exit while a child holds the pipe.
        std::thread::spawn(move || child.wait().map(on_exit));
        Ok(program)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        family::kill();
    }
}

fn why_not(name: &str, error: &io::Error) -> String {
    let path = std::path::Path::new(name);
    match error.kind() {
        ErrorKind::NotFound if path.is_file() && !name.contains(std::path::is_separator) => {
            format!("not found on PATH; write ./{name}, or put its interpreter first")
        }
        ErrorKind::NotFound if path.is_file() => {
            "its interpreter was not found; check its #! line, which must not end in CRLF".into()
        }
        ErrorKind::NotFound => "not found; check the spelling, or give its full path".into(),
        ErrorKind::PermissionDenied => {
            "permission denied; make it executable (chmod +x), or put its interpreter first".into()
        }
        _ => format!("{error}; if it is a script, put its interpreter first"),
    }
}

/// The program is gone, with this status; or has closed its output, which comes to the same.
#[derive(Debug, thiserror::Error)]
pub(super) struct Ended(pub Option<ExitStatus>);

impl fmt::Display for Ended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.map(|status| status.code().ok_or(status)) {
            Some(Ok(code)) => write!(f, "the program exited with status {code}"),
            Some(Err(signal)) => write!(f, "the program was killed by {signal}"),
            None => f.write_str("the program closed its output"),
        }
    }
}
