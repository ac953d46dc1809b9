//! `programs.json`: what the files of each launched program held when it last played.
//!
//! A player is known by a digest of its files. This record adds what a digest cannot: which file
//! changed, and that a file which is now another player's has changed nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use player_agent::Kind;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::stored::Stored;
use crate::bot::BotError;
use crate::bot::own_files::{OwnFiles, hash_of};
use crate::competition::plan::Plan;
use crate::competition::plan::roster::Entrant;

/// What stands for the files of a player that could not be built, or was built without its native
/// code. So it plays again once that is fixed.
const UNBUILT: &str = "unbuilt";
const WITHOUT_BINARIES: &str = "without-binaries";

/// A launched player, ready to play or not.
#[derive(Debug, Clone)]
pub struct Program {
    /// `None` for a submission, which is known by its kind alone.
    pub own_files: Option<OwnFiles>,
    pub built: Result<Kind, BotError>,
}

/// Each launched player, by its kind as `--player` takes it.
pub type Programs = BTreeMap<String, Program>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProgramsRecord {
    /// For each player, as `NAME=KIND`.
    #[serde(default)]
    versions: BTreeMap<String, Version>,
    /// Where every player has had its code, and where our output has been sent.
    #[serde(default)]
    pub taken: BTreeSet<PathBuf>,
    /// What version 1 kept: the hash of each file that a command names, or one for a `bot:`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    programs: BTreeMap<String, BTreeMap<PathBuf, String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Version {
    digest: String,
    hashes: BTreeMap<String, String>,
    /// The digest of the files that played before the folder knew players by their files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first: Option<String>,
}

impl Stored for ProgramsRecord {
    const FILE: &str = "programs.json";
    const FORMAT: &str = "referee-programs";
    const VERSION: u64 = 2;
}

impl ProgramsRecord {
    pub fn read(folder: &Path) -> anyhow::Result<ProgramsRecord> {
        let record = ProgramsRecord::load(folder)
            .map_err(|error| anyhow!("{error:#}; it holds no result, so it may be deleted"))?;
        Ok(record.unwrap_or_default())
    }

    pub fn write(&self, folder: &Path) -> anyhow::Result<()> {
        if self.versions.is_empty() { Ok(()) } else { self.save(folder) }
    }

    /// Sets the `files` of each of `players`, for the tournament in `folder`. Returns the name of
    /// each whose files have changed, and one such file.
    pub fn identify(
        &mut self,
        folder: &Path,
        players: &mut [Entrant],
        programs: &Programs,
    ) -> anyhow::Result<Vec<(String, String)>> {
        let (stored, mut changes) = (Plan::load(folder)?, Vec::new());
        for player in players {
            let Some(Program { own_files, built }) = programs.get(&player.player) else { continue };
            let Ok(kind) = built else {
                player.files = Some(UNBUILT.into());
                continue;
            };
            let Some(own) = own_files else {
                let has_lost_any = kind.origin().is_some_and(|origin| !origin.binaries.is_empty());
                player.files = with_variant(has_lost_any.then(|| WITHOUT_BINARIES.into()), kind);
                continue;
            };
            let key = format!("{}={}", player.name, player.player);
            let mut now = Version { digest: own.digest(), hashes: own.hashes(), first: None };
            if let Some(before) = self.versions.get(&key) {
                // A file that has appeared since is most likely the program's own log.
                now.hashes
                    .retain(|name, _| !own.uses_in_place(name) || before.hashes.contains_key(name));
                match before.changed_file(&now, own) {
                    Some(file) => changes.push((player.name.clone(), file.clone())),
                    None => now.digest.clone_from(&before.digest),
                }
                now.first.clone_from(&before.first);
            } else if stored.as_ref().is_some_and(|plan| plan.players.contains(player)) {
                match self.changed_since_version_1(&key, kind, player.base.as_deref()) {
                    Some(file) => changes.push((player.name.clone(), file)),
                    None => now.first = Some(now.digest.clone()),
                }
            }
            let files =
                Some(now.digest.clone()).filter(|now_is| Some(now_is) != now.first.as_ref());
            player.files = with_variant(files, kind);
            self.programs.remove(&key);
            self.versions.insert(key, now);
        }
        Ok(changes)
    }

    fn changed_since_version_1(
        &self,
        key: &str,
        kind: &Kind,
        base: Option<&Path>,
    ) -> Option<String> {
        let of_bot = kind.origin().and_then(|origin| origin.digest.clone());
        let base = base.unwrap_or(Path::new(""));
        let now = |path: &Path| of_bot.clone().or_else(|| hash_of(&base.join(path)).ok());
        let mut files = self.programs.get(key)?.iter();
        let (path, _) = files.find(|(path, then)| now(path).as_ref() != Some(then))?;
        Some(path.display().to_string())
    }
}

/// What stands for `files` when they are run as `kind` says. The same files are another player if
/// they are run in another way, or with other files of the teacher's.
fn with_variant(files: Option<String>, kind: &Kind) -> Option<String> {
    let Some(variant) = kind.origin().and_then(|origin| origin.variant.as_ref()) else {
        return files;
    };
    Some(format!("{:.32x}", Sha256::digest(format!("{} {variant}", files.unwrap_or_default()))))
}

impl Version {
    /// A file that is not the same `now`, unless it has only ceased to be the player's `own`.
    fn changed_file<'a>(&'a self, now: &'a Version, own: &OwnFiles) -> Option<&'a String> {
        let mut names = now.hashes.keys().chain(self.hashes.keys());
        names.find(|name| self.hashes.get(*name) != now.hashes.get(*name) && !own.leaves_out(name))
    }
}
