//! `programs.json`: what the files of each launched program held when it began to play.
//!
//! A player is known by its command. When a file behind that command changes, its old games
//! still count, and its author should be told.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use player_agent::PlayerSpec;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::stored::{self, Readers, Stored};

/// For each player, as `NAME=KIND`, the SHA-256 of each file that its command names.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Programs {
    programs: BTreeMap<String, BTreeMap<PathBuf, String>>,
}

impl Stored for Programs {
    const FILE: &str = "programs.json";
    const FORMAT: &str = "referee-programs";
}

/// Notes the files of `players`. Gives each player that `has_played` with a file that is not as
/// it was then, and that file.
pub fn changed_files(
    folder: &Path,
    players: &[PlayerSpec],
    has_played: impl Fn(usize) -> bool,
) -> anyhow::Result<Vec<(usize, PathBuf)>> {
    let before = Programs::load(folder)
        .map_err(|error| anyhow!("{error:#}; it holds no result, so it may be deleted"))?
        .unwrap_or_default();
    let (mut after, mut changed) = (before.clone(), Vec::new());
    // A class may share one large file, such as an interpreter or a model.
    let mut hashes: BTreeMap<PathBuf, Option<String>> = BTreeMap::new();
    for (at, player) in players.iter().enumerate().filter(|(_, one)| one.kind.is_outside()) {
        let files = player.kind.files().into_iter().filter_map(|path| {
            let hash = hashes.entry(path.clone()).or_insert_with(|| hash(&path).ok()).clone()?;
            Some((path, hash))
        });
        // A bot's command changes with its files.
        let now: BTreeMap<PathBuf, String> = match player.kind.origin() {
            Some(origin) => [(origin.path.clone().into(), origin.digest.clone())].into(),
            None => files.collect(),
        };
        let name = player.name.as_ref().map(|name| format!("{name}=")).unwrap_or_default();
        let key = name + &player.kind.as_given();
        match before.programs.get(&key).filter(|_| has_played(at)) {
            // A file that only appeared since is most likely one that the program writes.
            Some(then) => {
                let differs =
                    |path: &&PathBuf| then.get(*path).is_some_and(|old| *old != now[*path]);
                changed.extend(now.keys().find(differs).map(|path| (at, path.clone())));
            }
            None => drop(after.programs.insert(key, now)),
        }
    }
    if after != before {
        stored::replace(&folder.join(Programs::FILE), &after.to_text(), Readers::Anyone)?;
    }
    Ok(changed)
}

fn hash(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}
