//! Checking a ladder's index against its logs, which are the record of its games.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{anyhow, bail};
use walkdir::WalkDir;

use super::matches::{self, MatchResult, log_name};
use super::store::{IndexedMatch, Store, Sums};
use crate::common::output_files::{LADDER_DATABASE, LOGS};
use crate::competition::store::logs::Auditor;

/// How much was checked.
#[derive(Debug, Default)]
pub struct Verified {
    pub games: u64,
    pub logs: u64,
}

/// Has `auditor` check every log of the ladder in `folder`, which may be running. Fails if the
/// index differs from them in any way.
pub fn verify(folder: &Path, auditor: &mut Auditor<'_>) -> anyhow::Result<Verified> {
    let store = Store::snapshot(&folder.join(LADDER_DATABASE))?;
    let (mut verified, mut sums, mut ids) = (Verified::default(), Sums::default(), BTreeSet::new());
    loop {
        let some = store.matches_after(ids.last().copied().unwrap_or(0))?;
        if some.is_empty() {
            break;
        }
        ids.extend(some.iter().map(|indexed| indexed.id));
        // The ladder counts a match that is still open when it ends, or at its next start.
        for indexed in some.iter().filter(|indexed| indexed.time.is_some()) {
            let result = check_match(folder, indexed, auditor)?;
            (verified.games, verified.logs) =
                (verified.games + result.games() as u64, verified.logs + 1);
            add(&mut sums, &result);
        }
    }
    refuse_unknown_logs(folder, &ids, store.last_match_id()?)?;
    if sums != store.sums()? {
        bail!(
            "{}: the wins, draws and losses that its ratings rest on are not those of its logs; \
             put back a copy of {LADDER_DATABASE}",
            folder.display()
        );
    }
    Ok(verified)
}

fn check_match(
    folder: &Path,
    indexed: &IndexedMatch,
    auditor: &mut Auditor<'_>,
) -> anyhow::Result<MatchResult> {
    let log = folder.join(log_name(indexed.id));
    let log = log.display();
    let result = matches::read(folder, indexed, auditor)?;
    let result = result.ok_or_else(|| {
        anyhow!("{log} is missing or has no game, but the index counts it; put back a copy of it")
    })?;
    if !result.results.iter().eq(indexed.seats.iter().map(|seat| &seat.results)) {
        bail!("{log} has other results than the index has for it: one of the two has been edited");
    }
    if indexed.digest.as_ref() != Some(&result.digest) {
        bail!("{log} has another digest than the index has for it: it has been edited or replaced");
    }
    Ok(result)
}

fn add(sums: &mut Sums, MatchResult { round, .. }: &MatchResult) {
    for (&player, &record) in round.players.iter().zip(&round.records) {
        if record.games() > 0 {
            *sums.players.entry(player).or_default() += record;
        }
    }
    for (pair, record) in round.pairings() {
        *sums.pairings.entry(pair).or_default() += record;
    }
}

/// A log that the index lacks has games that do not count. `ids` are the index's matches, and `last`
/// is the highest that it had given out.
fn refuse_unknown_logs(folder: &Path, ids: &BTreeSet<u64>, last: u64) -> anyhow::Result<()> {
    let paths =
        WalkDir::new(folder.join(LOGS)).into_iter().flatten().map(|entry| entry.into_path());
    let logs: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "jsonl")).collect();
    // A running ladder has begun more matches meanwhile.
    let newest = Store::snapshot(&folder.join(LADDER_DATABASE))?.last_match_id()?;
    for log in logs {
        let id = log.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
        let is_known = |id: u64| {
            log == folder.join(log_name(id)) && (ids.contains(&id) || (last < id && id <= newest))
        };
        if !id.is_some_and(is_known) {
            bail!("{} is not in the index, so its games do not count", log.display());
        }
    }
    Ok(())
}
