//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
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
pub fn ignore_ctrl_c() -> std::io::Result<()> {
    signal_hook::flag::register(SIGINT, Arc::clone(&FLAG)).map(drop)
}

/// Calls `stop` at the first Ctrl-C or SIGTERM. Call it once in a process.
///
/// It has a thread of its own, so it works even while the others wait on a full pipe.
pub fn on_interrupt(stop: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&FLAG))?;
    }
    #[cfg(unix)]
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        while !interrupted() {
            #[cfg(unix)]
            signals.forever().next();
            #[cfg(not(unix))]
            std::thread::sleep(Duration::from_millis(50));
        }
        stop();
        std::thread::sleep(SHUTDOWN_TIMEOUT);
        // From here on, another signal ends the wait. Any sooner, it could be a duplicate of the
        // first.
        for signal in [SIGINT, SIGTERM] {
            let (status, flag) = (INTERRUPTED.into(), Arc::clone(&FLAG));
            let _ = signal_hook::flag::register_conditional_shutdown(signal, status, flag);
        }
        let allowance = *lock(&ALLOWANCE);
        std::thread::sleep(allowance);
        std::process::exit(INTERRUPTED.into());
    })?;
    Ok(())
}
