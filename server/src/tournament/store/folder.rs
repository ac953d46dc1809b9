//! A tournament's `--out` folder: its plan, its locks and its logs.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::stored::{self, Readers, Stored};
use crate::common::words::list;
use crate::record::{Audit, Header, audit_file};
use crate::settings::BadSetting;
use crate::tournament::plan::Plan;
use crate::tournament::plan::schedule::{Batch, Schedule, Shard};
use crate::tournament::stats::results::Results;
use crate::tournament::stats::score::BatchScore;
use crate::tournament::stats::sheet;
use crate::tournament::stats::standings::Standings;

/// The files that show the results. They are written anew each time, and never read.
pub const CSV: &str = "standings.csv";
pub const JSON: &str = "standings.json";
pub const REPORT: &str = "report.html";

/// A folder in which this process alone plays one shard.
pub struct Folder {
    pub path: PathBuf,
    /// Held until the process ends, however it ends.
    _locks: Vec<File>,
}

impl Folder {
    /// Makes the folder for `plan`, or checks that it was made for it, and locks `shard`.
    pub fn claim(path: &Path, plan: &Plan, shard: Shard) -> anyhow::Result<Folder> {
        let name = path.display();
        let stranger = [CSV, JSON, REPORT].into_iter().find(|file| path.join(file).exists());
        if let (Some(file), false) = (stranger, path.join(Plan::FILE).exists()) {
            bail!(BadSetting(format!(
                "{name} holds a {file} but no {}, and is not overwritten: choose another --out",
                Plan::FILE
            )));
        }
        for inner in ["logs", "shards"] {
            fs::create_dir_all(path.join(inner))
                .with_context(|| format!("cannot make the folder {name}; choose another --out"))?;
        }
        stored::create(&path.join(Plan::FILE), &plan.to_text())?;
        let differences = Plan::load(path)?.map(|there| plan.differences(&there));
        if let Some(differences) = differences.filter(|found| !found.is_empty()) {
            bail!(BadSetting(format!(
                "{name} holds a different tournament, which differs in {}; \
                 run it with the same settings, or choose another --out",
                list(&differences)
            )));
        }
        // Shards can share the folder with each other, but not with a run of the whole.
        let mut locks = vec![lock(path, "all", shard != Shard::WHOLE)?];
        if shard != Shard::WHOLE {
            locks.push(lock(path, &format!("{}-of-{}", shard.index, shard.count), false)?);
        }
        Ok(Folder { path: path.into(), _locks: locks })
    }

    /// Counts the batches that earlier runs finished.
    pub fn read_into(&self, results: &mut Results) -> anyhow::Result<()> {
        let (schedule, mut in_order) = (results.schedule.clone(), true);
        for number in results.shard.batches(schedule.batches()) {
            let log = self.path.join(schedule.log_name(number));
            if log.exists() && !has_begun(&log) && !is_in_use(&log) {
                fs::remove_file(&log).context(format!("cannot remove {}", log.display()))?;
            }
            // A test takes the batches after a gap when their turn comes, not all into memory.
            if in_order && results.verdict.is_none() {
                match read_batch(&self.path, &schedule, number)? {
                    Some(score) => results.add(score),
                    None => in_order = results.test().is_none(),
                }
            }
        }
        Ok(())
    }
}

/// Some network file systems have no locks; a folder there is used without one.
fn lock(folder: &Path, name: &str, shared: bool) -> anyhow::Result<File> {
    let path = folder.join("shards").join(format!("{name}.lock"));
    let file = File::options().read(true).append(true).create(true).open(&path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    let locked = if shared { file.try_lock_shared() } else { file.try_lock() };
    if let Err(TryLockError::WouldBlock) = locked {
        let folder = folder.display();
        bail!(
            "{folder} is in use by another referee for the same games; let it finish, or stop it"
        );
    }
    Ok(file)
}

fn is_in_use(log: &Path) -> bool {
    File::open(log).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}

/// The shards that have been started in `folder`.
pub fn shards_in(folder: &Path) -> Vec<Shard> {
    let names = fs::read_dir(folder.join("shards")).into_iter().flatten().flatten();
    let shard = |name: &str| name.strip_suffix(".lock")?.replace("-of-", "/").parse().ok();
    names.filter_map(|entry| shard(entry.file_name().to_str()?)).collect()
}

/// False if there is no such log, or if the referee was killed before its header was whole.
pub fn has_begun(log: &Path) -> bool {
    let mut header = Vec::new();
    let read = |file: File| BufReader::new(file.take(1 << 20)).read_until(b'\n', &mut header);
    match File::open(log).and_then(read) {
        Ok(_) => header.ends_with(b"\n"),
        Err(error) => error.kind() != std::io::ErrorKind::NotFound,
    }
}

/// Verifies the log of batch `number`, and gives its score if it is finished.
pub fn read_batch(
    folder: &Path,
    schedule: &Schedule,
    number: u64,
) -> anyhow::Result<Option<BatchScore>> {
    let log = folder.join(schedule.log_name(number));
    if !has_begun(&log) {
        return Ok(None);
    }
    let mut score = BatchScore::new(schedule, number);
    let audit = audit_file(&log, &mut score)
        .map_err(|error| anyhow::anyhow!("{error}; delete it, and its batch is played again"))?;
    check_header(&log, &audit.header, &schedule.plan, &score.batch)?;
    Ok(final_score(score, &audit))
}

/// The score of a batch whose log is `audit`, if nothing is left to play.
pub fn final_score(score: BatchScore, audit: &Audit) -> Option<BatchScore> {
    score.close(audit.is_over(), audit.closing.as_ref().map_or(&[], |closing| &closing.failed))
}

/// Checks that a log is the one that `batch` calls for.
pub fn check_header(log: &Path, header: &Header, plan: &Plan, batch: &Batch) -> anyhow::Result<()> {
    let due = batch.players.iter().map(|&player| &plan.players[player].name);
    if header.setup != batch.setup || !header.players.iter().map(|player| &player.name).eq(due) {
        bail!(
            "{} does not belong to this tournament: its seed, rules or players are not those of \
             batch {}; move it away",
            log.display(),
            batch.number + 1
        );
    }
    Ok(())
}

/// Writes the standings as CSV, as JSON, and as the report's `page`.
pub fn publish(folder: &Path, standings: &Standings, page: String) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let json = serde_json::to_string_pretty(standings)? + "\n";
    let files = [(JSON, json), (CSV, sheet::standings(standings)), (REPORT, page)];
    // A spreadsheet may be holding one of them open, which is no reason to lose the others.
    let written =
        files.map(|(name, text)| stored::replace(&folder.join(name), &text, Readers::Anyone));
    written.into_iter().collect()
}
