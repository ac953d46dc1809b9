//! Reading the folders of one tournament's shards as one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{anyhow, bail};

use super::departures;
use super::folder::shards_in;
use super::logs::{Auditor, files_in, read_batch_with};
use super::stored::Stored;
use crate::common::output_files::{LOGS, RETIRED};
use crate::common::words::list;
use crate::competition::plan::Plan;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::shard::Shard;
use crate::competition::stats::results::Results;
use crate::competition::stats::score::BatchScore;
use crate::record::audit_file;

/// The most shards that an error names.
const MAX_NAMED: usize = 20;

/// Verifies and counts every batch in `folders`. One that is in several counts once.
pub fn merge(folders: &[PathBuf]) -> anyhow::Result<Results> {
    merge_with(folders, &mut audit_file)
}

/// As [`merge`], with each log checked by `auditor`.
pub fn merge_with(folders: &[PathBuf], auditor: &mut Auditor<'_>) -> anyhow::Result<Results> {
    let schedule = Arc::new(common_schedule(folders)?);
    refuse_unknown_logs(folders, &schedule)?;
    let mut results = Results::new(Arc::clone(&schedule), Shard::WHOLE);
    for number in 0..schedule.batches() {
        let score = most_complete_copy(folders, &schedule, number, auditor)?;
        if !score.as_ref().is_some_and(|score| score.is_finished) {
            results.skip_batch(number);
        }
        if let Some(score) = score {
            results.add(score);
        }
    }
    for folder in folders {
        results.departures.extend(departures::read(folder, &schedule.plan)?);
    }
    Ok(results)
}

/// The first finished copy of batch `number`, or else the one with the most games.
fn most_complete_copy(
    folders: &[PathBuf],
    schedule: &Schedule,
    number: u64,
    auditor: &mut Auditor<'_>,
) -> anyhow::Result<Option<BatchScore>> {
    let mut begun = Vec::new();
    for folder in folders {
        match read_batch_with(folder, schedule, number, auditor)? {
            Some(score) if score.is_finished => return Ok(Some(score)),
            score => begun.extend(score),
        }
    }
    Ok(begun.into_iter().max_by_key(|score| score.games))
}

/// The tournament that most of the folders hold. It is an error if any holds another.
fn common_schedule(folders: &[PathBuf]) -> anyhow::Result<Schedule> {
    let plans = folders.iter().map(|folder| plan_in(folder)).collect::<Result<Vec<_>, _>>()?;
    let votes = |&at: &usize| plans.iter().filter(|plan| **plan == plans[at]).count();
    let usual = (0..plans.len()).rev().max_by_key(votes).ok_or(anyhow!("name a folder"))?;
    let home = folders[usual].display();
    let others = folders.iter().zip(&plans).filter(|(_, plan)| **plan != plans[usual]);
    let mismatches: Vec<_> = others
        .map(|(folder, plan)| {
            let (name, differences) = (folder.display(), list(&plans[usual].differences(plan)));
            format!("{name} does not belong with {home}: it differs in {differences}")
        })
        .collect();
    if !mismatches.is_empty() {
        let fix =
            "give every shard the same settings and files, and run the one that differs again";
        bail!("{}; {fix}", mismatches.join("; "));
    }
    Schedule::new(plans[usual].clone())
        .map_err(|why| anyhow!("{home}: {} is wrong: {why}", Plan::FILE))
}

/// A log whose name is no batch's would never be read, and its games would silently not count.
fn refuse_unknown_logs(folders: &[PathBuf], schedule: &Schedule) -> anyhow::Result<()> {
    let is_expected = schedule.log_files();
    for folder in folders {
        // When a shard's folder is copied over an earlier copy, a retired log is in both places.
        let is_known =
            |file: &&String| is_expected(file) || folder.join(RETIRED).join(file).exists();
        let logs = folder.join(LOGS);
        if let Some(unknown) = files_in(&logs).iter().find(|file| !is_known(file)) {
            let path = logs.join(unknown);
            bail!("{} does not belong: no batch has that name; move it away", path.display());
        }
    }
    Ok(())
}

fn plan_in(folder: &Path) -> anyhow::Result<Plan> {
    Plan::load(folder)?.ok_or_else(|| {
        let (name, file) = (folder.display(), Plan::FILE);
        anyhow!(
            "{name} does not belong: it has no {file}, so it is not a tournament's --out folder"
        )
    })
}

/// Names the shards that have batches left, if the tournament was played in shards.
pub fn missing_shards(folders: &[PathBuf], results: &Results) -> Option<String> {
    let started: Vec<Shard> = folders.iter().flat_map(|folder| shards_in(folder)).collect();
    let count = started.iter().map(|shard| shard.count).max()?;
    let unfinished: BTreeSet<u64> =
        results.unfinished().map(|n| results.schedule.shard_of(n, count).index).collect();
    let state = |shard| if started.contains(&shard) { "unfinished" } else { "missing" };
    let shards = unfinished.iter().map(|&index| Shard { index, count }).take(MAX_NAMED);
    let mut named: Vec<_> = shards.map(|s| format!("shard {s} is {}", state(s))).collect();
    if unfinished.len() > MAX_NAMED {
        named.push(format!("so are {} more", unfinished.len() - MAX_NAMED));
    }
    (!named.is_empty()).then(|| list(&named))
}
