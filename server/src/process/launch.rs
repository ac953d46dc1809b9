//! Starting a player as a process of its own.
//!
//! Every launched player is `referee agent`, and we hold its standard input, which we call its
//! lifeline. That closes however the referee ends, even by `kill -9`, and the agent then kills its
//! program and exits.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Stdio;

use games::Seed;
use games::core::Rules;
use player_agent::Kind;
use player_agent::sandbox::Sandbox;
use tokio::process::Command;

use super::output::{Echo, Output};
use super::pipes::Pipes;
use super::player::{Lifeline, Process};
use super::python;
use crate::common::orphans;

/// How to start one player.
pub struct Launch<'a> {
    pub kind: &'a Kind,
    /// Those of its match. A player in Python is told where they are.
    pub rules: &'a Rules,
    pub address: SocketAddr,
    pub key: Option<&'a str>,
    /// The player's own seed, never the match's.
    pub seed: Seed,
    /// More flags for the agent.
    pub flags: Vec<String>,
    pub sandbox: Option<&'a Sandbox>,
    pub echo: Option<Echo>,
}

impl Launch<'_> {
    /// Starts a player that takes its seat at the port. `on_exit` is called once it has ended and
    /// its output is read.
    pub fn start(self, on_exit: impl FnOnce() + Send + 'static) -> io::Result<Process> {
        let mut command = self.command()?;
        if *self.kind == Kind::Human {
            command.stdout(Stdio::null());
            return self.spawn(command, None, on_exit);
        }
        let (theirs, ours) = io::pipe()?;
        command.stdin(theirs).stdout(Stdio::piped());
        self.spawn(command, Some(Box::new(ours)), on_exit)
    }

    /// As [`Launch::start`], but a program that talks on stdin and stdout is left for the caller to
    /// talk to, where the system allows. No bridge is then on the path of a move.
    pub fn start_direct(
        self,
        on_exit: impl FnOnce() + Send + 'static,
    ) -> io::Result<(Process, Option<Pipes>)> {
        #[cfg(target_os = "linux")]
        if matches!(self.kind, Kind::Stdio(_) | Kind::Gomocup(_)) || self.is_in_python() {
            let mut command = self.command()?;
            let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
            let pipes = Pipes::send_through(&ours)?;
            command.arg("--piped").stdin(std::os::fd::OwnedFd::from(theirs)).stdout(Stdio::null());
            let (kind, is_sandboxed) = (self.kind, self.sandbox.is_some());
            let process = self.spawn(command, Some(Box::new(ours)), on_exit)?;
            process.note_pipes(kind, is_sandboxed);
            return Ok((process, Some(pipes)));
        }
        Ok((self.start(on_exit)?, None))
    }

    fn is_in_python(&self) -> bool {
        self.kind.python_role(self.rules.hosted().is_some()).is_some()
    }

    fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(own_program()?);
        command.args(["agent", "--connect", &self.address.to_string(), "--player"]);
        command.arg(self.kind.to_string()).args(&self.flags).kill_on_drop(true);
        command.args(self.sandbox.map(Sandbox::flags).unwrap_or_default());
        if let Some(folder) = self.kind.origin().and_then(|origin| origin.folder.as_ref()) {
            command.arg("--snapshot-of").arg(folder);
        }
        command.args(self.kind.origin().map(|origin| origin.start.flags()).unwrap_or_default());
        command.args(python::paths_for(self.kind, self.rules)?.unwrap_or_default().flags());
        // Secrets go in the environment, which other users of the machine cannot list.
        command.env("REFEREE_PLAYER_SEED", self.seed.reveal()).env_remove("REFEREE_KEY");
        command.envs(self.key.map(|key| ("REFEREE_KEY", key)));
        Ok(command)
    }

    fn spawn(
        self,
        mut command: Command,
        lifeline: Option<Lifeline>,
        on_exit: impl FnOnce() + Send + 'static,
    ) -> io::Result<Process> {
        if lifeline.is_some() {
            command.arg("--launched").stderr(Stdio::piped());
            // In a group of its own, a player does not get the terminal's Ctrl-C, and so does not
            // seem to crash just before the referee stops.
            #[cfg(unix)]
            command.process_group(0);
            #[cfg(windows)]
            command.creation_flags(orphans::OWN_GROUP);
        }
        let agent = orphans::spawn(&mut command, self.kind.is_outside() || self.is_in_python())?;
        Ok(Process::watch(agent, lifeline, Output::new(self.key, self.echo), on_exit))
    }
}

/// The path of this program. If the file was replaced while we ran, Linux still has the running
/// one.
pub fn own_program() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    Ok(if cfg!(target_os = "linux") && !path.exists() { "/proc/self/exe".into() } else { path })
}
