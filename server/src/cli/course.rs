//! The folder in which a command keeps its students' seats from one lesson to the next.

use std::io;
use std::path::PathBuf;

use crate::competition::store::seats::StoredSeats;
use crate::record::DEFAULT_FOLDER;
use crate::terminal::output;

/// The usual log folder, which `referee gui` uses too. `None` if it cannot be written: that is no
/// reason to refuse a lesson.
pub fn folder() -> anyhow::Result<Option<PathBuf>> {
    let folder = PathBuf::from(DEFAULT_FOLDER);
    match StoredSeats::check_writable(&folder) {
        Ok(()) => Ok(Some(folder)),
        Err(error) if error.is::<io::Error>() => {
            output::note(format!("warning: {error:#}; the next class will have other keys"));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
