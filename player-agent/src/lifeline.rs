//! Ending a launched player when its referee is done with it.
//!
//! The referee holds the other end of our stdin and never writes to it. The system closes that
//! pipe however the referee ends, even by `kill -9`, which no signal or message could report.

use std::io;

use crate::family;
use crate::resources::spawn_thread;

/// From now on, the end of stdin ends this process and its program, even in mid-search.
pub(crate) fn watch() -> io::Result<()> {
    spawn_thread(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        family::exit(0, None)
    })
}
