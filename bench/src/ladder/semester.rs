//! A ladder's folder as a large class leaves it, made without playing.
//!
//! The results are drawn by lot, and go through the ladder's own store. There are no logs, since
//! neither a restart nor a page reads one that is counted.

use std::fs;
use std::path::Path;

use ::referee::ladder::{HOUSE_ELO, MatchResult, NewVersion, Store};
use anyhow::Result;
use tempfile::TempDir;

use super::running::{Running, bot, class_of};
use super::simulation::{DEVIATION, Simulation};

pub const STUDENTS: usize = 300;
const VERSIONS: u64 = 20;

/// A player meets those who are within so many places of it.
const NEIGHBOURS: u64 = 30;

/// A folder that the real program has begun, with 20 versions of each student and so many `games`.
pub fn with_games(games: u64) -> Result<TempDir> {
    let folder = class_of(STUDENTS)?;
    let out = Running::start(folder.path())?.out.clone();
    // The store waits for the disk at every match, so it is filled in memory.
    let memory = tempfile::tempdir_in("/dev/shm")?;
    copy_database(&out, memory.path())?;
    fill(&Store::open(&memory.path().join("ladder.sqlite"))?, &out, games)?;
    copy_database(memory.path(), &out)?;
    Ok(folder)
}

fn copy_database(from: &Path, to: &Path) -> Result<()> {
    for name in ["ladder.sqlite", "ladder.sqlite-wal", "ladder.sqlite-shm"] {
        let _ = fs::remove_file(to.join(name));
        if from.join(name).exists() {
            fs::copy(from.join(name), to.join(name))?;
        }
    }
    Ok(())
}

fn fill(store: &Store, out: &Path, games: u64) -> Result<()> {
    let mut simulation = Simulation::new("a semester".into());
    for _ in 0..VERSIONS {
        for student in store.students()? {
            add_version(store, out, student.id)?;
        }
        let mut players: Vec<u64> = store.entries()?.into_keys().collect();
        store.update_field(&mut simulation.field, &players)?;
        for &player in &players {
            let strength = HOUSE_ELO + DEVIATION * simulation.normal();
            simulation.strengths.insert(player, strength);
        }
        players.sort_by(|a, b| simulation.strengths[a].total_cmp(&simulation.strengths[b]));
        for _ in 0..games / 2 / VERSIONS {
            let gap = 1 + simulation.below(NEIGHBOURS) as usize;
            let place = simulation.below((STUDENTS - gap) as u64) as usize;
            let round = simulation.round(players[place], players[place + gap]);
            let letters = round
                .records
                .iter()
                .map(|one| "w".repeat(one.wins as usize) + &"l".repeat(one.losses as usize));
            let result = MatchResult { results: letters.collect(), digest: "0".repeat(64), round };
            store.count_match(
                store.begin_match(&result.round.players)?,
                &result,
                &mut simulation.field,
            )?;
        }
    }
    Ok(())
}

fn add_version(store: &Store, out: &Path, student: u64) -> Result<()> {
    let new = NewVersion { student, file: "bot.py".into(), bytes: 100, digest: None };
    let keep_files = |number: u64| {
        let place = out.join(format!("uploads/{student}/{number}"));
        fs::create_dir_all(&place)?;
        Ok(fs::write(place.join("bot.py"), bot(student as usize, 0.0))?)
    };
    store.pass(&store.add_upload(&new, |_, _| Ok(()), keep_files)?.0, 0.1)
}
