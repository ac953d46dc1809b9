//! How a running ladder leaves its final round robin to shards, which may be on other machines.
//!
//! A shard says that it is there, and waits for the ladder to let go. The ladder plays whatever is
//! left when the last shard has ended. A lock ends with its process, so a crash leaves none behind.

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::Context;

use crate::competition::store::stored::open_lock_file;

/// Every shard shares the first. Shards share the second too, and the ladder holds it alone.
const PRESENT: &str = ".shards.lock";
const PLAYING: &str = ".final.lock";

/// The right to play the final of a ladder, or a shard of it, until this is dropped.
pub struct Turn {
    _locks: Vec<File>,
}

impl Turn {
    /// Waits until the ladder in `out` has stopped playing its final.
    pub fn for_shard(out: &Path) -> anyhow::Result<Turn> {
        let locks = vec![open(out, PRESENT)?, open(out, PLAYING)?];
        // Some network file systems have no locks; a folder there is used without them.
        locks.iter().for_each(|lock| _ = lock.lock_shared());
        Ok(Turn { _locks: locks })
    }

    /// `None` while any shard is there.
    pub fn for_ladder(out: &Path) -> anyhow::Result<Option<Turn>> {
        let lock = open(out, PLAYING)?;
        Ok((!has_shards(out) && !is_taken(&lock)).then(|| Turn { _locks: vec![lock] }))
    }
}

/// Whether any shard of the final in `out` is being played, or is waiting to be.
pub fn has_shards(out: &Path) -> bool {
    open(out, PRESENT).is_ok_and(|lock| is_taken(&lock))
}

fn open(out: &Path, name: &str) -> anyhow::Result<File> {
    open_lock_file(&out.join(name)).with_context(|| format!("cannot write in {}", out.display()))
}

/// Takes `lock`, unless another process has it.
fn is_taken(lock: &File) -> bool {
    matches!(lock.try_lock(), Err(TryLockError::WouldBlock))
}
