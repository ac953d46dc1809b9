//! A launched player's process: how it ended, and making sure that it does.

use std::io::{self, Write};
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use player_agent::contract::{PAST_A_LIMIT, SIGNALLED, SYSTEM_REFUSED};
use player_agent::{Kind, describe_early_exit};
use tokio::process::Child;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::cpu_time::CpuTime;
use super::limits;
use super::output::Output;
use crate::common::lock;
use crate::common::orphans;

/// How long an agent has to clean up after its lifeline closes, before it is killed.
const CLEANUP: Duration = Duration::from_secs(3);

/// How long a program that has closed a pipe is given to exit. Its exit status explains more than a
/// closed pipe does.
const SETTLE: Duration = Duration::from_millis(200);

/// Our end of an agent's stdin.
pub type Lifeline = Box<dyn Write + Send>;

/// How a player's process ended.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Exit {
    /// It failed, and this is why. An agent gives the cause as its last line.
    #[error("{0}")]
    Explained(String),
    #[error("its process ended ({0})")]
    Status(ExitStatus),
    #[error("its process was lost: {0}")]
    Lost(Arc<io::Error>),
}

/// A running player. Dropping it ends the process, as long as the runtime lives.
pub struct Process {
    handle: ProcessHandle,
    /// The latest reading of its CPU time.
    cpu_time: CpuTime,
    /// How many processes the system had killed for lack of memory when it started.
    memory_kills: u64,
}

/// A handle on a player's process, for the connection that reads and writes its pipes.
#[derive(Clone)]
pub struct ProcessHandle {
    exit: watch::Receiver<Option<Result<ExitStatus, Arc<io::Error>>>>,
    shared: Arc<Shared>,
}

struct Shared {
    id: u32,
    /// `None` for a human, and once it is closed.
    lifeline: Mutex<Option<Lifeline>>,
    /// Cancelled to have the lifeline closed.
    ending: CancellationToken,
    /// The failure that we ended it for, if we did.
    failure: OnceLock<Failure>,
    output: Arc<Output>,
    /// Present if we hold its program's pipes.
    piped: OnceLock<PipedProgram>,
}

struct PipedProgram {
    kind: Kind,
    is_sandboxed: bool,
    has_moved: AtomicBool,
}

struct Failure {
    cause: String,
    is_past_a_limit: bool,
}

impl Process {
    /// Supervises `agent`. `on_exit` is called once it has ended and its output is read.
    pub(super) fn watch(
        mut agent: Child,
        lifeline: Option<Lifeline>,
        output: Output,
        on_exit: impl FnOnce() + Send + 'static,
    ) -> Process {
        let (output, mut drains) = (Arc::new(output), JoinSet::new());
        if let Some(stdout) = agent.stdout.take() {
            drains.spawn(Arc::clone(&output).drain(stdout));
        }
        if let Some(stderr) = agent.stderr.take() {
            drains.spawn(Arc::clone(&output).drain(stderr));
        }
        let shared = Arc::new(Shared {
            id: agent.id().expect("nobody has waited for it yet"),
            lifeline: Mutex::new(lifeline),
            ending: CancellationToken::new(),
            failure: OnceLock::new(),
            output,
            piped: OnceLock::new(),
        });
        let (report, exit) = watch::channel(None);
        let handle = ProcessHandle { exit, shared: Arc::clone(&shared) };
        let process =
            Process { handle, cpu_time: CpuTime::default(), memory_kills: limits::memory_kills() };
        tokio::spawn(async move {
            let status = supervise(agent, &shared).await;
            orphans::after_exit(shared.id, &status);
            // Something that outlived the player may hold its pipes open.
            let _ = timeout(Duration::from_millis(100), drains.join_all()).await;
            report.send_replace(Some(status.map_err(Arc::new)));
            on_exit();
        });
        process
    }

    /// Records that we hold the pipes of its program, which is of this `kind`.
    #[cfg(target_os = "linux")]
    pub(super) fn note_pipes(&self, kind: &Kind, is_sandboxed: bool) {
        let (kind, has_moved) = (kind.clone(), AtomicBool::new(false));
        self.handle.shared.piped.get_or_init(|| PipedProgram { kind, is_sandboxed, has_moved });
    }

    pub fn handle(&self) -> &ProcessHandle {
        &self.handle
    }

    /// How it ended, if it has.
    pub fn exit(&self) -> Option<Exit> {
        let status = self.handle.exit.borrow().clone()?;
        // If the agent reports an exceeded limit, that is a better explanation than our own.
        let is_breach = status.as_ref().is_ok_and(|exit| exit.code() == Some(PAST_A_LIMIT.into()));
        if let Some(failure) = self.handle.shared.failure.get().filter(|_| !is_breach) {
            return Some(Exit::Explained(failure.cause.clone()));
        }
        // An agent exits with 0 when its program does, and when we end it.
        if let Some(program) = self.handle.shared.piped.get()
            && status.as_ref().is_ok_and(ExitStatus::success)
            && !self.handle.shared.ending.is_cancelled()
        {
            let has_moved = program.has_moved.load(Ordering::Relaxed);
            let message = describe_early_exit(&program.kind, program.is_sandboxed, has_moved);
            return Some(Exit::Explained(message));
        }
        Some(match status {
            Ok(status) => match (status.code(), self.last_lines().pop()) {
                (Some(code), Some(line)) if code != 0 => Exit::Explained(line),
                _ => Exit::Status(status),
            },
            Err(error) => Exit::Lost(error),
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

    /// Whether it was ended for exceeding a limit of the sandbox.
    pub fn was_past_a_limit(&self) -> bool {
        self.handle.shared.failure.get().is_some_and(|failure| failure.is_past_a_limit)
            || self.status().is_some_and(|status| status.code() == Some(PAST_A_LIMIT.into()))
    }

    /// Whether a signal ended it, or the program under it.
    pub fn was_signalled(&self) -> bool {
        self.status().is_some_and(|status| status.code().is_none_or(|code| code > SIGNALLED.into()))
    }

    fn status(&self) -> Option<ExitStatus> {
        self.handle.exit.borrow().as_ref()?.as_ref().ok().copied()
    }

    /// The CPU time of it and its program at the previous reading and now, if the system reports
    /// it.
    pub fn read_cpu_time(&mut self) -> Option<(CpuTime, &CpuTime)> {
        let now = CpuTime::of(self.handle.id())?;
        Some((std::mem::replace(&mut self.cpu_time, now), &self.cpu_time))
    }

    /// Whether the system has killed any process for lack of memory since this one started. It may
    /// have been a child of the player's, so the player's own exit status would not show it.
    pub fn has_seen_a_memory_kill(&self) -> bool {
        limits::memory_kills() > self.memory_kills
    }

    /// Its last lines, safe to show.
    pub fn last_lines(&self) -> Vec<String> {
        self.handle.shared.output.last_lines()
    }

    /// Waits up to `limit` for it to end by itself.
    pub async fn wait_for_exit(&mut self, limit: Duration) {
        self.handle.ends_within(limit).await;
    }

    /// As [`Process::wait_for_exit`], for a player that has dropped out, to learn why.
    pub async fn wait_for_cause(&mut self, limit: Duration) {
        self.handle.settles_within(limit).await;
    }

    /// Ends it, and waits until it is gone.
    pub async fn end(&mut self) {
        self.handle.shared.ending.cancel();
        let _ = self.handle.exit.wait_for(Option::is_some).await;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.handle.shared.ending.cancel();
    }
}

impl ProcessHandle {
    /// The agent's process id.
    pub fn id(&self) -> u32 {
        self.shared.id
    }

    /// Counts `line` as something that the player printed.
    pub fn show(&self, line: &str) {
        self.shared.output.add(line.as_bytes());
    }

    /// Records that a program on our pipes has made a move. Its agent is told of the first, so that
    /// a later crash is not reported as a failure to start.
    pub fn note_move(&self) {
        if let Some(program) = self.shared.piped.get()
            && !program.has_moved.swap(true, Ordering::Relaxed)
            && let Some(lifeline) = &mut *lock(&self.shared.lifeline)
        {
            // This fails only if the agent has gone.
            let _ = lifeline.write_all(b".");
        }
    }

    /// Whether it has ended, or is being ended.
    pub fn is_ending(&self) -> bool {
        self.shared.ending.is_cancelled() || self.exit.borrow().is_some()
    }

    /// Ends the player, for this `cause`.
    pub fn fail(&self, cause: String) {
        self.end_for(Failure { cause, is_past_a_limit: false });
    }

    /// As [`ProcessHandle::fail`], for exceeding a limit of the sandbox.
    pub fn fail_past_a_limit(&self, cause: String) {
        self.end_for(Failure { cause, is_past_a_limit: true });
    }

    fn end_for(&self, failure: Failure) {
        self.shared.failure.get_or_init(|| failure);
        self.shared.ending.cancel();
    }

    /// As [`ProcessHandle::fail`], unless it is about to end by itself.
    pub fn fail_if_it_stays(&self, cause: String) {
        let mut handle = self.clone();
        tokio::spawn(async move {
            if !handle.settles_within(SETTLE).await && !handle.shared.ending.is_cancelled() {
                handle.fail(cause);
            }
        });
    }

    /// Whether it ends by itself, with its program gone within `limit`. The agent then gets longer,
    /// since it says why only after it has cleaned up, which is slow with many scratch files.
    async fn settles_within(&mut self, limit: Duration) -> bool {
        self.ends_within(limit).await
            || (has_lost_its_program(self.id()) && self.ends_within(CLEANUP).await)
    }

    async fn ends_within(&mut self, limit: Duration) -> bool {
        timeout(limit, self.exit.wait_for(Option::is_some)).await.is_ok()
    }
}

/// Waits for `agent` to end, making it do so when that is asked for.
async fn supervise(mut agent: Child, shared: &Shared) -> io::Result<ExitStatus> {
    let ended = shared.ending.run_until_cancelled(agent.wait()).await;
    let had_lifeline = lock(&shared.lifeline).take().is_some();
    if let Some(status) = ended {
        return status;
    }
    if had_lifeline {
        wake(shared.id);
        if let Ok(status) = timeout(CLEANUP, agent.wait()).await {
            return status;
        }
    }
    let _ = agent.start_kill();
    agent.wait().await
}

/// Whether nothing runs under an agent. Only Linux tells.
fn has_lost_its_program(_agent: u32) -> bool {
    #[cfg(target_os = "linux")]
    {
        let is_dead = |child: &nix::unistd::Pid| {
            let stat = procfs::process::Process::new(child.as_raw()).and_then(|one| one.stat());
            stat.map_or(true, |stat| stat.state == 'Z')
        };
        let agent = nix::unistd::Pid::from_raw(_agent as i32);
        player_agent::family::tree::children(agent).iter().all(is_dead)
    }
    #[cfg(not(target_os = "linux"))]
    false
}

/// Sends SIGCONT to an agent, which its program may have stopped.
fn wake(_agent: u32) {
    #[cfg(unix)]
    let _ = nix::sys::signal::kill(
        nix::unistd::Pid::from_raw(_agent as i32),
        nix::sys::signal::SIGCONT,
    );
}
