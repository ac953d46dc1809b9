//! The logs of a tournament's folder: reading a batch's, and setting aside those of a player who
//! has left the roster. Those go to `retired/`, where they do not count.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};

use crate::common::keys;
use crate::common::output_files::{LOGS, RETIRED};
use crate::competition::plan::schedule::{Batch, Schedule};
use crate::competition::plan::shard::Shard;
use crate::competition::plan::{Plan, Version};
use crate::competition::stats::results::Results;
use crate::competition::stats::score::BatchScore;
use crate::record::event::View;
use crate::record::{Audit, Header, LogError, Reader, audit_file, has_begun, remove_if_not_begun};

/// Verifies the log of batch `number`, and returns its score. `None` if it has not begun.
pub fn read_batch(
    folder: &Path,
    schedule: &Schedule,
    number: u64,
) -> anyhow::Result<Option<BatchScore>> {
    read_batch_with(folder, schedule, number, &mut audit_file)
}

/// A function that checks a log as [`audit_file`] does.
pub type Auditor<'a> = dyn FnMut(&Path, &mut dyn View) -> anyhow::Result<Audit> + 'a;

/// As [`read_batch`], with the log checked by `auditor`.
pub fn read_batch_with(
    folder: &Path,
    schedule: &Schedule,
    number: u64,
    auditor: &mut Auditor<'_>,
) -> anyhow::Result<Option<BatchScore>> {
    let log = folder.join(schedule.log_name(number));
    if !has_begun(&log) {
        return Ok(None);
    }
    let mut score = BatchScore::new(schedule, number);
    let audit = auditor(&log, &mut score).map_err(|error| {
        let fix = match error.downcast_ref() {
            // The log itself may be sound, and another machine may be writing it.
            Some(LogError::Io(_) | LogError::TooNew(_) | LogError::Rules(_)) => "",
            _ => "; put back a copy of it, or delete it, and its batch is played again",
        };
        anyhow!("{error:#}{fix}")
    })?;
    check_header(&log, &audit.header, &schedule.plan, &score.batch)?;
    Ok(Some(score_so_far(score, &audit)))
}

/// The results of `shard` in `folder`, without the batches that are `running`.
pub fn read_all(
    folder: &Path,
    schedule: Arc<Schedule>,
    shard: Shard,
    running: &BTreeSet<u64>,
) -> anyhow::Result<Results> {
    let mut results = Results::new(Arc::clone(&schedule), shard);
    for number in schedule.batches_in(shard).filter(|number| !running.contains(number)) {
        match read_batch(folder, &schedule, number)? {
            // It is read again when its turn comes, so that such batches are not all in memory.
            Some(score) if results.is_ahead(number) => results.add_to_digest(&score),
            Some(score) => results.add(score),
            None => {
                let log = folder.join(schedule.log_name(number));
                remove_if_not_begun(&log)
                    .with_context(|| format!("cannot remove {}", log.display()))?;
            }
        }
    }
    Ok(results)
}

/// The score of a batch whose log is `audit`.
pub fn score_so_far(score: BatchScore, audit: &Audit) -> BatchScore {
    let failed = audit.closing.as_ref().map_or(&[][..], |closing| &closing.failed);
    score.close(audit.is_over(), failed).of_log(&audit.digest(), audit.closing.is_some())
}

/// Checks that a log is the one that `batch` calls for.
pub fn check_header(log: &Path, header: &Header, plan: &Plan, batch: &Batch) -> anyhow::Result<()> {
    let expected = batch.players.iter().map(|&player| &plan.players[player].name);
    if header.setup != batch.setup || !header.players.iter().map(|player| &player.name).eq(expected)
    {
        bail!(
            "{} does not belong to this tournament: its seed, rules or players are not those of \
             the batch with its name; move it away",
            log.display()
        );
    }
    Ok(())
}

/// The names of the logs in `folder`.
pub fn files_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(|name| name.ends_with(".jsonl") && !name.starts_with('.')).collect()
}

/// The header of the log that was written last in the tournament's `folder`, if it has any.
pub fn latest_header(folder: &Path) -> Option<Header> {
    let folder = folder.join(LOGS);
    let logs = files_in(&folder).into_iter().map(|file| folder.join(file));
    let latest = logs
        .filter(|log| has_begun(log))
        .max_by_key(|log| fs::metadata(log).and_then(|metadata| metadata.modified()).ok())?;
    header_of(&latest)
}

/// A damaged log has none here, and is reported when the games are counted.
pub fn header_of(log: &Path) -> Option<Header> {
    Some(Reader::open(BufReader::new(File::open(log).ok()?)).ok()?.0)
}

/// Moves the logs that are in the `old` schedule, but not the `new`, to [`RETIRED`]. Returns how
/// many.
pub fn retire(folder: &Path, old: &Schedule, new: &Schedule) -> anyhow::Result<u64> {
    if old.plan.version == Version::One {
        // Its logs' names do not tell one version of a player from the next.
        let is_changed = |&at: &usize| old.plan.players[at] != new.plan.players[at];
        let outdated = (0..old.batches()).filter(|&n| old.pairing_of(n).iter().any(is_changed));
        return outdated.map(|number| retire_permanently(folder, old, number).map(u64::from)).sum();
    }
    let (was_expected, is_expected) = (old.log_files(), new.log_files());
    let mut files = files_in(&folder.join(LOGS));
    files.retain(|file| was_expected(file) && !is_expected(file));
    move_all(&files, &folder.join(LOGS), &folder.join(RETIRED))?;
    Ok(files.len() as u64)
}

/// Moves the log of batch `number` to [`RETIRED`], under a name by which it never comes back.
/// Returns whether it had one.
pub fn retire_permanently(folder: &Path, schedule: &Schedule, number: u64) -> anyhow::Result<bool> {
    let (log, retired) = (folder.join(schedule.log_name(number)), folder.join(RETIRED));
    let Some(name) = log.file_name().filter(|_| log.exists()) else { return Ok(false) };
    let name = format!("replayed-{}-{}", keys::new_key(), name.display());
    fs::create_dir_all(&retired)
        .and_then(|()| fs::rename(&log, retired.join(name)))
        .with_context(|| format!("cannot move {} to {}", log.display(), retired.display()))?;
    Ok(true)
}

/// Brings back from [`RETIRED`] the logs of players who are in the roster again.
pub fn restore(folder: &Path, schedule: &Schedule) -> anyhow::Result<()> {
    let mut files = files_in(&folder.join(RETIRED));
    if !files.is_empty() {
        let is_expected = schedule.log_files();
        files.retain(|file| is_expected(file) && !folder.join(LOGS).join(file).exists());
    }
    move_all(&files, &folder.join(RETIRED), &folder.join(LOGS))
}

fn move_all(files: &[String], from: &Path, to: &Path) -> anyhow::Result<()> {
    for file in files {
        fs::create_dir_all(to)
            .and_then(|()| fs::rename(from.join(file), to.join(file)))
            .with_context(|| format!("cannot move {file} to {}", to.display()))?;
    }
    Ok(())
}
