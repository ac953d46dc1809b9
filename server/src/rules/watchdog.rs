//! Ending a host that does not answer.
//!
//! A pipe has no read with a time limit on every system. So a table just blocks on the answer, and
//! another thread ends the process if that takes too long.

use std::io;
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use crate::common::{lock, orphans};

/// Owns a process, and ends it when it is dropped.
pub(super) struct Watchdog(Arc<Mutex<Watched>>);

struct Watched {
    process: Child,
    /// The seconds that the answer may take, while one is due.
    limit: Option<u32>,
    /// The seconds that it has taken. They are counted one by one, so a pause by Ctrl-Z is only one.
    counted: u32,
    status: Option<ExitStatus>,
}

impl Watchdog {
    pub fn over(process: Child) -> io::Result<Watchdog> {
        let watched = Watched { process, limit: None, counted: 0, status: None };
        let watchdog = Watchdog(Arc::new(Mutex::new(watched)));
        let watched = Arc::downgrade(&watchdog.0);
        std::thread::Builder::new().name("rules".into()).spawn(move || watch(&watched))?;
        Ok(watchdog)
    }

    /// An answer is due within so many `seconds`.
    pub fn allow(&self, seconds: u32) {
        let mut watched = lock(&self.0);
        (watched.limit, watched.counted) = (Some(seconds), 0);
    }

    /// No answer is due. Returns the seconds that the last one took.
    pub fn rest(&self) -> u32 {
        let mut watched = lock(&self.0);
        watched.limit = None;
        watched.counted
    }

    /// Ends the process, unless it has ended, and says how it did.
    pub fn end(&self) -> io::Result<ExitStatus> {
        lock(&self.0).end()
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

impl Watched {
    fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        // What the rules have started goes too, since it could hold the pipe open.
        #[cfg(unix)]
        let _ = nix::sys::signal::killpg(
            nix::unistd::Pid::from_raw(self.process.id() as i32),
            nix::sys::signal::SIGKILL,
        );
        let _ = self.process.kill();
        let status = self.process.wait()?;
        orphans::forget(self.process.id());
        Ok(*self.status.insert(status))
    }
}

fn watch(watched: &Weak<Mutex<Watched>>) {
    loop {
        std::thread::sleep(Duration::from_secs(1));
        let Some(watched) = watched.upgrade() else { return };
        let mut watched = lock(&watched);
        watched.counted += 1;
        if watched.limit.is_some_and(|limit| watched.counted >= limit) {
            let _ = watched.end();
        }
    }
}
