//! Starting a player as a process of its own, and making sure that it ends.
//!
//! Every launched player is `referee agent`, whose stdin is a pipe from us: its lifeline. The
//! pipe closes however the referee ends, even by `kill -9`, and the agent then takes down itself
//! and any program under it.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use games::Seed;
use player_agent::Kind;
use player_agent::contract::{SIGNALLED, SYSTEM_REFUSED};
use protocol::text::excerpt;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::{oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::cpu_time::CpuTime;
use crate::common::{keys, lock};

/// How many of a player's last lines are kept: enough for a message above a stack trace.
const KEPT_LINES: usize = 24;

/// Output with no newline is cut into lines of this many bytes.
const MAX_OUTPUT_LINE: u64 = 4096;

/// How long an agent has to clean up after its lifeline closes, before it is killed.
const CLEANUP: Duration = Duration::from_millis(400);

/// Takes each line that a player prints.
pub type Echo = Arc<dyn Fn(&[u8]) + Send + Sync>;

/// How to start one player.
pub struct Launch<'a> {
    pub kind: &'a Kind,
    pub address: SocketAddr,
    pub key: Option<&'a str>,
    /// The player's own seed, never the match's.
    pub seed: Seed,
    /// More flags for the agent.
    pub flags: Vec<String>,
    pub echo: Option<Echo>,
}

/// How a player's process ended.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Exit {
    /// It failed, and this is the last line that it printed: an agent gives the cause there.
    #[error("{0}")]
    Explained(String),
    #[error("its process ended ({0})")]
    Status(ExitStatus),
    #[error("its process was lost: {0}")]
    Lost(Arc<io::Error>),
}

/// A running player. Dropping it ends the process, as long as the runtime lives.
pub struct Process {
    id: Option<u32>,
    /// Dropped to make the supervisor cut the lifeline.
    keep: Option<oneshot::Sender<()>>,
    exit: watch::Receiver<Option<Result<ExitStatus, Arc<io::Error>>>>,
    output: Arc<Mutex<VecDeque<Vec<u8>>>>,
    key: Option<String>,
}

impl Launch<'_> {
    /// Starts the player. `on_exit` is called once it has ended and its output is read.
    pub fn start(self, on_exit: impl FnOnce() + Send + 'static) -> io::Result<Process> {
        let mut child = self.command()?.spawn()?;
        let (id, output) = (child.id(), Arc::default());
        let mut drains = JoinSet::new();
        if let (Some(out), Some(err)) = (child.stdout.take(), child.stderr.take()) {
            drains.spawn(drain(out, Arc::clone(&output), self.echo.clone()));
            drains.spawn(drain(err, Arc::clone(&output), self.echo));
        }
        let (keep, dropped) = oneshot::channel();
        let (report, exit) = watch::channel(None);
        tokio::spawn(async move {
            let status = supervise(child, dropped).await;
            // Something that outlived the player may hold its pipes open.
            let _ = timeout(Duration::from_millis(100), drains.join_all()).await;
            report.send_replace(Some(status.map_err(Arc::new)));
            on_exit();
        });
        Ok(Process { id, keep: Some(keep), exit, output, key: self.key.map(String::from) })
    }

    fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(own_program()?);
        command.args(["agent", "--connect", &self.address.to_string(), "--player"]);
        command.arg(self.kind.to_string()).args(&self.flags).kill_on_drop(true);
        // Secrets go in the environment, which other users of the machine cannot list.
        command.env("REFEREE_PLAYER_SEED", self.seed.reveal()).env_remove("REFEREE_KEY");
        command.envs(self.key.map(|key| ("REFEREE_KEY", key)));
        if *self.kind == Kind::Human {
            command.stdout(Stdio::null());
            return Ok(command);
        }
        command.arg("--launched").stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, a player does not get the terminal's Ctrl-C, and so does not
        // seem to crash just before the referee stops.
        #[cfg(unix)]
        command.process_group(0);
        #[cfg(windows)]
        command.creation_flags(0x0000_0200); // CREATE_NEW_PROCESS_GROUP
        Ok(command)
    }
}

/// This program. If it was rebuilt while we ran, Linux still has the one that we are.
fn own_program() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    Ok(if cfg!(target_os = "linux") && !path.exists() { "/proc/self/exe".into() } else { path })
}

impl Process {
    /// How it ended, if it has.
    pub fn exit(&self) -> Option<Exit> {
        Some(match self.exit.borrow().as_ref()? {
            Ok(status) => match (status.code(), self.last_lines().pop()) {
                (Some(code), Some(line)) if code != 0 => Exit::Explained(line),
                _ => Exit::Status(*status),
            },
            Err(error) => Exit::Lost(Arc::clone(error)),
        })
    }

    /// Whether it has ended, and not with status 0.
    pub fn has_failed(&self) -> bool {
        self.exit().is_some_and(|exit| !matches!(exit, Exit::Status(status) if status.success()))
    }

    /// Whether it ended because the system refused it a process, a file or memory.
    pub fn was_refused(&self) -> bool {
        self.status().is_some_and(|status| status.code() == Some(SYSTEM_REFUSED.into()))
    }

    /// Whether a signal ended it, or the program under it.
    pub fn was_signalled(&self) -> bool {
        self.status().is_some_and(|status| status.code().is_none_or(|code| code > SIGNALLED.into()))
    }

    fn status(&self) -> Option<ExitStatus> {
        self.exit.borrow().as_ref()?.as_ref().ok().copied()
    }

    /// What it and its program have used so far, where the system tells.
    pub fn cpu_time(&self) -> Option<CpuTime> {
        CpuTime::of(self.id?)
    }

    /// Its last lines, safe to show.
    pub fn last_lines(&self) -> Vec<String> {
        let shown = |line: &Vec<u8>| excerpt(keys::blank(line, self.key.as_deref()).as_bytes());
        lock(&self.output).iter().map(shown).collect()
    }

    /// Waits up to `limit` for it to end by itself.
    pub async fn wait_for_exit(&mut self, limit: Duration) {
        let _ = timeout(limit, self.exit.wait_for(Option::is_some)).await;
    }

    /// Ends it, and waits until it is gone.
    pub async fn end(&mut self) {
        self.keep = None;
        let _ = self.exit.wait_for(Option::is_some).await;
    }
}

/// Waits for `child` to end, making it do so once `dropped` fires.
async fn supervise(mut child: Child, dropped: oneshot::Receiver<()>) -> io::Result<ExitStatus> {
    let lifeline = child.stdin.take();
    // A player with a lifeline leads a process group.
    let group = child.id().filter(|_| lifeline.is_some());
    let status = tokio::select! {
        status = child.wait() => status,
        _ = dropped => {
            let patience = if lifeline.is_some() { CLEANUP } else { Duration::ZERO };
            drop(lifeline);
            if timeout(patience, child.wait()).await.is_err() {
                let _ = child.start_kill();
            }
            child.wait().await
        }
    };
    // An agent that was killed had no chance to take its program with it.
    if let Some(group) = group
        && !status.as_ref().is_ok_and(|status| status.code().is_some())
    {
        kill_group(group);
    }
    status
}

#[cfg(unix)]
fn kill_group(id: u32) {
    use nix::sys::signal::{Signal, killpg};
    let _ = killpg(nix::unistd::Pid::from_raw(id as i32), Signal::SIGKILL);
}

#[cfg(not(unix))]
fn kill_group(_: u32) {}

/// Reads a pipe to its end, so that the player never blocks on it, keeping the last lines.
async fn drain(
    pipe: impl AsyncRead + Unpin,
    kept: Arc<Mutex<VecDeque<Vec<u8>>>>,
    echo: Option<Echo>,
) {
    let mut pipe = BufReader::new(pipe);
    let mut line = Vec::new();
    while let Ok(1..) = (&mut pipe).take(MAX_OUTPUT_LINE).read_until(b'\n', &mut line).await {
        line.truncate(line.trim_ascii_end().len());
        if let Some(echo) = &echo {
            echo(&line);
        }
        if !line.is_empty() {
            let mut kept = lock(&kept);
            kept.push_back(std::mem::take(&mut line));
            if kept.len() > KEPT_LINES {
                line = kept.pop_front().unwrap_or_default();
            }
        }
        line.clear();
        // A flood must not keep the table's thread from its sockets and its clock.
        tokio::task::consume_budget().await;
    }
}
