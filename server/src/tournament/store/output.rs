//! `output/`: the last that a failing bot printed in each batch, such as its traceback.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use games::Seat;

use super::stored::{self, Readers};
use crate::tournament::plan::schedule::Schedule;

pub const OUTPUT: &str = "output";

/// The file for `seat` in batch `number`. It is named after the batch's log.
pub fn path(folder: &Path, schedule: &Schedule, number: u64, seat: Seat) -> PathBuf {
    let log = PathBuf::from(schedule.log_name(number)).with_extension(format!("seat{seat}.txt"));
    folder.join(OUTPUT).join(log.file_name().unwrap_or_default())
}

/// Keeps `what` happened as the first line at `path`, and then what was `printed`.
pub fn write(path: &Path, what: &str, printed: &[String]) -> anyhow::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    stored::replace(path, &format!("{what}\n\n{}\n", printed.join("\n")), Readers::Anyone)
}

/// What was printed, if the file at `path` is there.
pub fn read(path: &Path) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.split_once("\n\n")?.1.into())
}
