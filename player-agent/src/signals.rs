//! Ending the agent, and its program with it, on Ctrl-C or SIGTERM.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::contract::SIGNALLED;
use crate::family;
use crate::resources::spawn_thread;

/// Dropping this ends the process if a signal has arrived, even if the signal thread has not run
/// yet.
///
/// A signal to a whole job reaches the program too. The program may be first to end, and with
/// any status, but the signal is still the cause.
pub(crate) struct SignalWatch {
    /// The signal that came, or 0. The handler sets it at once; the thread may wake much later.
    received: Arc<AtomicUsize>,
    launched: bool,
}

impl SignalWatch {
    /// From now on, a signal ends this process and its program.
    pub fn start(launched: bool) -> io::Result<SignalWatch> {
        // A handler for SIGHUP would undo `nohup` for an agent that was started by hand.
        let wanted = if launched { &[SIGINT, SIGTERM, SIGHUP][..] } else { &[SIGINT, SIGTERM] };
        let mut signals = Signals::new(wanted)?;
        let received = Arc::default();
        for &signal in wanted {
            signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
        }
        spawn_thread(move || signals.forever().next().map(|signal| exit(signal, launched)))?;
        Ok(SignalWatch { received, launched })
    }
}

impl Drop for SignalWatch {
    fn drop(&mut self) {
        let signal = self.received.load(Ordering::SeqCst);
        if signal != 0 {
            exit(signal as i32, self.launched);
        }
    }
}

fn exit(signal: i32, launched: bool) -> ! {
    let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
    let last_line = launched.then(|| format!("the player was ended from outside, by {name}"));
    family::exit(i32::from(SIGNALLED) + signal, last_line.as_deref())
}
