//! Ctrl-C and SIGTERM.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use crate::common::lock;

/// The exit status after an interruption.
pub const INTERRUPTED: u8 = 130;

/// How long an orderly stop may take. After that we just exit: the log is valid at every
/// moment, and the players end when their lifelines close.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(900);

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// What [`allow_for`] has added to [`SHUTDOWN_TIMEOUT`].
static ALLOWANCE: Mutex<Duration> = Mutex::new(Duration::ZERO);

/// Whether a signal has come. It is true at once, even before [`on_interrupt`] acts.
pub fn interrupted() -> bool {
    FLAG.load(Ordering::SeqCst)
}

/// Whether a signal has come, or comes within `limit`.
pub async fn interrupted_within(limit: Duration) -> bool {
    let deadline = Instant::now() + limit;
    while !interrupted() && Instant::now() < deadline {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    interrupted()
}

/// Lets an orderly stop take `time` longer, for a program that may be saving its work.
pub fn allow_for(time: Duration) {
    let mut allowance = lock(&ALLOWANCE);
    *allowance = time.max(*allowance);
}

/// Leaves Ctrl-C to a child that shares our terminal.
pub fn ignore_ctrl_c() -> io::Result<()> {
    system::flag_ctrl_c()
}

/// Calls `stop` at the first Ctrl-C or SIGTERM. Call it once in a process.
///
/// It has a thread of its own, so it works even while the others wait on a full pipe.
pub fn on_interrupt(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut wait = system::flag_interruptions()?;
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        while !interrupted() {
            wait();
        }
        stop();
        std::thread::sleep(SHUTDOWN_TIMEOUT);
        // From here on, another signal ends the wait. Any sooner, it could be a duplicate of the
        // first.
        let _ = system::exit_at_next_interruption();
        let allowance = *lock(&ALLOWANCE);
        std::thread::sleep(allowance);
        std::process::exit(INTERRUPTED.into());
    })?;
    Ok(())
}

#[cfg(unix)]
mod system {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::flag;

    use super::*;

    pub fn flag_ctrl_c() -> io::Result<()> {
        flag::register(SIGINT, Arc::clone(&FLAG)).map(drop)
    }

    /// Returns a function that waits until the flag may have been set.
    pub fn flag_interruptions() -> io::Result<impl FnMut() + Send> {
        flag_ctrl_c()?;
        flag::register(SIGTERM, Arc::clone(&FLAG))?;
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
        Ok(move || _ = signals.forever().next())
    }

    pub fn exit_at_next_interruption() -> io::Result<()> {
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, INTERRUPTED.into(), Arc::clone(&FLAG))?;
        }
        Ok(())
    }
}

/// Windows has no signals. Ctrl-C is an event of the console.
#[cfg(windows)]
mod system {
    use super::*;

    pub fn flag_ctrl_c() -> io::Result<()> {
        at_ctrl_c(|| FLAG.store(true, Ordering::SeqCst))
    }

    /// Returns a function that waits until the flag may have been set.
    pub fn flag_interruptions() -> io::Result<impl FnMut() + Send> {
        flag_ctrl_c()?;
        Ok(|| std::thread::sleep(Duration::from_millis(50)))
    }

    pub fn exit_at_next_interruption() -> io::Result<()> {
        at_ctrl_c(|| std::process::exit(INTERRUPTED.into()))
    }

    fn at_ctrl_c(action: fn()) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().build()?;
        let mut presses = tokio::signal::windows::ctrl_c()?;
        let listen = move || {
            while runtime.block_on(presses.recv()).is_some() {
                action();
            }
        };
        std::thread::Builder::new().name("ctrl-c".into()).spawn(listen).map(drop)
    }
}
