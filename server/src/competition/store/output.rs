//! `output/`: the last lines that a failing bot printed in each batch, such as its traceback.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use games::Seat;
use player_agent::sandbox::Sandbox;

use super::logs;
use super::stored::{self, Readers};
use crate::bot::{missing_package, needs_another_machine};
use crate::common::output_files::OUTPUT;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::shard::Shard;

/// The file for `seat` in batch `number`. It is named after the batch's log.
pub fn path(folder: &Path, schedule: &Schedule, number: u64, seat: Seat) -> PathBuf {
    let log = PathBuf::from(schedule.log_name(number)).with_extension(format!("seat{seat}.txt"));
    folder.join(OUTPUT).join(log.file_name().unwrap_or_default())
}

/// Writes `what` happened as the first line at `path`, and then the lines that were `printed`.
pub fn write(path: &Path, what: &str, printed: &[String]) -> anyhow::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    stored::replace(path, &format!("{what}\n\n{}\n", printed.join("\n")), Readers::Anyone)
}

/// What was printed, if the file at `path` is there.
pub fn read(path: &Path) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.split_once("\n\n")?.1.into())
}

/// Retires the batches of `shard` in which a player failed for something that may have been
/// fixed since: a missing package, an old Python, or a different sandbox. Returns how many.
pub fn retire_for_retry(
    folder: &Path,
    schedule: &Schedule,
    shard: Shard,
    sandbox: Option<&Sandbox>,
) -> anyhow::Result<u64> {
    let mut retired = 0;
    let may_be_mended =
        |text: &str| missing_package(text).or(needs_another_machine(text)).is_some();
    let has_output = folder.join(OUTPUT).is_dir();
    for number in schedule.batches_in(shard).take_while(|_| has_output) {
        let seats = Seat::all(schedule.plan.setup.rules.seats);
        let files: Vec<_> = seats.map(|seat| path(folder, schedule, number, seat)).collect();
        let had_another_sandbox = || {
            let header = logs::header_of(&folder.join(schedule.log_name(number)));
            header
                .and_then(|header| header.settings.sandbox)
                .is_some_and(|was| Some(&was) != sandbox)
        };
        let mut texts = files.iter().flat_map(fs::read_to_string);
        if texts.any(|text| may_be_mended(&text) || had_another_sandbox()) {
            retired += u64::from(logs::retire_permanently(folder, schedule, number)?);
            files.iter().for_each(|file| drop(fs::remove_file(file)));
        }
    }
    Ok(retired)
}
