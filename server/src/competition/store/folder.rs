//! A tournament's `--out` folder: its plan, its locks and its standings.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use player_agent::sandbox::Sandbox;
use protocol::text::trim_line;
use serde::Deserialize;

use super::latecomers::Latecomers;
use super::stored::{self, Readers, Stored};
use super::{departures, logs, output};
use crate::common::output_files::{LOGS, REPORT, RETIRED, SHARDS, STANDINGS_CSV, STANDINGS_JSON};
use crate::common::words::list;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::shard::Shard;
use crate::competition::plan::{Plan, Version};
use crate::competition::stats::results::Results;
use crate::competition::stats::sheet;
use crate::competition::stats::standings::Standings;
use crate::record::Digest;
use crate::settings::BadSetting;

/// A folder in which this process alone plays one shard.
pub struct Folder {
    pub path: PathBuf,
    /// How this run's players differ from the last one's, if they do.
    pub roster_change: Option<RosterChange>,
    /// How many batches are played again, since a player's failure may have been the machine's.
    pub retried: u64,
    /// Held until the process ends, however it ends.
    _locks: Vec<File>,
}

/// A player whose command has changed is both removed and added. One whose files
/// have changed is neither.
pub struct RosterChange {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// The built-in players of which this release has another version.
    pub new_versions: Vec<String>,
    pub retired_logs: u64,
}

impl Folder {
    /// Claims the folder for a run in this `sandbox`, and counts the games that earlier runs
    /// played.
    pub fn open(
        path: &Path,
        schedule: Schedule,
        shard: Shard,
        sandbox: Option<&Sandbox>,
    ) -> anyhow::Result<(Folder, Results)> {
        let mut folder = Folder::claim(path, &schedule, shard)?;
        folder.retried = output::retire_for_retry(path, &schedule, shard, sandbox)?;
        let mut results = logs::read_all(path, Arc::new(schedule), shard, &BTreeSet::new())?;
        results.departures = departures::read(path, &results.schedule.plan)?;
        Ok((folder, results))
    }

    /// Stores `schedule`, which has one more player: the remote one called `name`.
    pub fn add_latecomer(&self, schedule: &Schedule, name: &str) -> anyhow::Result<()> {
        let mut latecomers = Latecomers::load(&self.path)?.unwrap_or_default();
        latecomers.add(name);
        // This list comes first: if we are killed, the next run adds the player again.
        latecomers.save(&self.path)?;
        schedule.plan.save(&self.path)?;
        logs::restore(&self.path, schedule)
    }

    /// `latecomer`, with its name as it was written if it was removed after it had played. Its logs
    /// are found by that very name, whichever letter case is typed now.
    pub fn as_before(&self, latecomer: Entrant) -> anyhow::Result<Entrant> {
        let mut removed = Latecomers::load(&self.path)?.unwrap_or_default().removed;
        removed.retain(|name| latecomer.is_named(name));
        if removed.is_empty() {
            return Ok(latecomer);
        }
        let retired = self.path.join(RETIRED);
        let files = logs::files_in(&retired).into_iter();
        let headers = files.filter_map(|file| logs::header_of(&retired.join(file)));
        let mut names = headers.flat_map(|header| header.players).map(|player| player.name);
        let name = names.find(|name| removed.contains(name)).unwrap_or(latecomer.name);
        Ok(Entrant { name, ..latecomer })
    }

    /// Stores the schedule `new`, which is `old` without the remote player called `name`. Its logs
    /// are set aside, and come back if it does.
    pub fn remove_player(&self, old: &Schedule, new: &Schedule, name: &str) -> anyhow::Result<()> {
        let mut latecomers = Latecomers::load(&self.path)?.unwrap_or_default();
        latecomers.remove(name);
        latecomers.save(&self.path)?;
        // The logs move first: if we are killed, either roster finds its own again.
        let removed = logs::retire(&self.path, old, new).and_then(|_| new.plan.save(&self.path));
        removed.inspect_err(|_| _ = logs::restore(&self.path, old))
    }

    /// Makes the folder for `schedule`, or checks that it was made for it, and locks `shard`.
    fn claim(path: &Path, schedule: &Schedule, shard: Shard) -> anyhow::Result<Folder> {
        let (plan, name) = (&schedule.plan, path.display());
        let foreign = [STANDINGS_CSV, STANDINGS_JSON, REPORT]
            .into_iter()
            .find(|file| path.join(file).exists());
        if let (Some(file), false) = (foreign, path.join(Plan::FILE).exists()) {
            bail!(BadSetting(format!(
                "{name} holds a {file} but no {}, and is not overwritten: choose another --out",
                Plan::FILE
            )));
        }
        for inner in [LOGS, SHARDS] {
            fs::create_dir_all(path.join(inner))
                .with_context(|| format!("cannot make the folder {name}; choose another --out"))?;
        }
        // Shards that start together take turns here, so that only the first changes the roster.
        let turn = lock_file(path, "plan")?;
        let _ = turn.lock();
        stored::create(&path.join(Plan::FILE), &plan.to_text())?;
        let roster_change = match Plan::load(path)? {
            Some(there) if there != *plan => Some(change_roster(path, there, schedule)?),
            _ => None,
        };
        logs::restore(path, schedule)?;
        // Shards can share the folder with each other, but not with a run of the whole.
        let mut locks = vec![lock(path, "all", shard != Shard::WHOLE)?];
        if shard != Shard::WHOLE {
            locks.push(lock(path, &format!("{}-of-{}", shard.index, shard.count), false)?);
        }
        Ok(Folder { path: path.into(), roster_change, retried: 0, _locks: locks })
    }
}

/// Replaces the plan `there` in the folder at `path` with that of `schedule`. That is refused
/// unless only some of the players differ.
fn change_roster(path: &Path, there: Plan, schedule: &Schedule) -> anyhow::Result<RosterChange> {
    let plan = &schedule.plan;
    let is_among =
        |player: &Entrant, plan: &Plan| plan.players.iter().any(|p| p.has_name_and_kind_of(player));
    let may_change = match there.version {
        // Its batches are numbered, so only a player's files can change.
        Version::One => {
            plan.players.len() == there.players.len()
                && plan.players.iter().zip(&there.players).all(|(a, b)| a.has_name_and_kind_of(b))
        }
        _ => plan.players.iter().any(|player| is_among(player, &there)),
    };
    let differences = match may_change {
        true => plan.without_players().differences(&there.without_players()),
        false => plan.differences(&there),
    };
    if !differences.is_empty() {
        bail!(BadSetting(format!(
            "{} holds a different tournament, which differs in {}; \
             run it with the same settings, move that folder away, or choose another --out",
            path.display(),
            list(&differences)
        )));
    }
    let _exclusive = lock(path, "all", false)?;
    let only_in = |one: &Plan, other: &Plan| {
        let players = one.players.iter().filter(|player| !is_among(player, other));
        players.map(|player| player.name.clone()).collect()
    };
    let (added, removed) = (only_in(plan, &there), only_in(&there, plan));
    let has_changed =
        |player: &&Entrant| is_among(player, &there) && !there.players.contains(player);
    let changed = plan.players.iter().filter(has_changed).filter(|player| player.is_built_in());
    let mut new_versions: Vec<_> = changed.map(|player| player.name.clone()).collect();
    // A grading's opponent is there once for each seat that it takes.
    new_versions.dedup();
    // The logs move first: if we are killed, either roster finds its own again.
    let retired_logs = logs::retire(path, &Schedule::new(there)?, schedule)?;
    plan.save(path)?;
    Ok(RosterChange { added, removed, new_versions, retired_logs })
}

/// Waits until no other shard is setting up in `folder`, so that the first draws the seed for all.
pub fn lock_for_setup(folder: &Path) -> anyhow::Result<File> {
    fs::create_dir_all(folder.join(SHARDS)).with_context(|| {
        format!("cannot make the folder {}; choose another --out", folder.display())
    })?;
    let turn = lock_file(folder, "seed")?;
    let _ = turn.lock();
    Ok(turn)
}

fn lock_file(folder: &Path, name: &str) -> anyhow::Result<File> {
    let path = folder.join(SHARDS).join(format!("{name}.lock"));
    stored::open_lock_file(&path).with_context(|| format!("cannot write {}", path.display()))
}

/// Some network file systems have no locks; a folder there is used without one.
fn lock(folder: &Path, name: &str, shared: bool) -> anyhow::Result<File> {
    let file = lock_file(folder, name)?;
    let locked = if shared { file.try_lock_shared() } else { file.try_lock() };
    if let Err(TryLockError::WouldBlock) = locked {
        let folder = folder.display();
        bail!(
            "{folder} is in use by another referee for the same games; let it finish, or stop it"
        );
    }
    Ok(file)
}

/// The shards that have been started in `folder`.
pub fn shards_in(folder: &Path) -> Vec<Shard> {
    let names = fs::read_dir(folder.join(SHARDS)).into_iter().flatten().flatten();
    let shard = |name: &str| name.strip_suffix(".lock")?.replace("-of-", "/").parse().ok();
    names.filter_map(|entry| shard(entry.file_name().to_str()?)).collect()
}

/// The digest that the standings in `folder` were written with, if they have one.
pub fn published_digest(folder: &Path) -> anyhow::Result<Option<Digest>> {
    #[derive(Deserialize)]
    struct Published {
        digest: Option<Digest>,
    }
    let path = folder.join(STANDINGS_JSON);
    if !path.exists() {
        return Ok(None);
    }
    let published: Published =
        serde_json::from_slice(trim_line(&fs::read(&path)?)).map_err(|error| {
            let fix = "`referee standings DIR --out DIR` writes it again";
            anyhow!("{} is damaged: {error}; {fix}", path.display())
        })?;
    Ok(published.digest)
}

/// Writes the standings as CSV, as JSON, and as the report's `page`. No score is ever read back
/// from these files.
pub fn publish(folder: &Path, standings: &Standings, page: String) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let json = serde_json::to_string_pretty(standings)? + "\n";
    let files =
        [(STANDINGS_JSON, json), (STANDINGS_CSV, sheet::standings(standings)), (REPORT, page)];
    // A spreadsheet may be holding one of them open, which is no reason to lose the others.
    let written =
        files.map(|(name, text)| stored::replace(&folder.join(name), &text, Readers::Anyone));
    written.into_iter().collect()
}
