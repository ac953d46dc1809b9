//! Ending a launched player when its referee is done with it.
//!
//! The referee holds the other end of our stdin and never writes to it. The system closes that
//! pipe however the referee ends, even by `kill -9`, which no signal or message could report.

use std::io;
use std::time::Duration;

use crate::family;

/// What an outside program gets to act on a `bye` that came just before the pipe closed.
/// The referee kills our process group 400 ms after closing it, and we must be done by then.
const LAST_MOMENT: Duration = Duration::from_millis(150);

/// From now on, the end of stdin ends this process, even in the middle of a search.
pub(crate) fn watch(runs_a_program: bool) {
    std::thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        if runs_a_program {
            std::thread::sleep(LAST_MOMENT);
        }
        family::exit(0)
    });
}
