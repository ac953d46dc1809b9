//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

/// The exit status after an interruption.
pub const INTERRUPTED: u8 = 130;

/// How long an orderly stop may take. After that we just exit: the log is whole at every
/// moment, and the players end when their lifelines close.
const LAST_RESORT: Duration = Duration::from_millis(900);

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether a signal has come. It is true from the very moment, before [`on_interrupt`] acts.
pub fn interrupted() -> bool {
    FLAG.load(Ordering::SeqCst)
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
        std::thread::sleep(LAST_RESORT);
        std::process::exit(INTERRUPTED.into());
    })?;
    Ok(())
}
