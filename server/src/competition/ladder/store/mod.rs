//! `ladder.sqlite`: a ladder's students, their versions, and the index of its logs.
//!
//! Each method is one transaction, and is on the disk when it returns. `schema-1.sql` explains the
//! tables. A later version of the schema gets a file of its own, which changes this one's tables.

mod index;
mod players;
mod standings;
mod students;
mod versions;

use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, bail};
use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags, Params, Row, Transaction};
use rusqlite_migration::{M, Migrations};

pub use self::index::{IndexedMatch, Seated, Sums};
pub use self::players::Entry;
pub use self::standings::{FinalRow, RatedRound, RatedVersion};
pub use self::students::{RosterChange, Student};
pub use self::versions::{Fault, NewVersion, Usage, Version, VersionState};
use super::deadline::Deadline;
use crate::common::{keys, lock};
use crate::competition::stats::account::Outcomes;
use crate::competition::stats::rating::Rating;

const MIGRATIONS: &[M<'static>] = &[M::up(include_str!("schema-1.sql"))];

pub struct Store {
    connection: Mutex<Connection>,
    revision: AtomicU64,
}

/// What holds for the whole ladder.
#[derive(Debug, Clone)]
pub struct LadderSettings {
    /// The secret in the control link.
    pub control: String,
    pub deadline: Option<Deadline>,
    pub shows_aliases: bool,
}

impl LadderSettings {
    pub fn is_closed(&self) -> bool {
        self.deadline.as_ref().is_some_and(Deadline::has_passed)
    }
}

impl Store {
    /// Opens the database at `path`, and makes it or brings its schema up to date if need be.
    pub fn open(path: &Path) -> anyhow::Result<Store> {
        let open = || {
            let mut connection = Connection::open(path)?;
            check_version(&connection)?;
            // With a write-ahead log, `verify` can read while the ladder writes.
            connection.pragma_update(None, "journal_mode", "WAL")?;
            connection.pragma_update(None, "synchronous", "FULL")?;
            connection.pragma_update(None, "foreign_keys", true)?;
            Migrations::from_slice(MIGRATIONS).to_latest(&mut connection)?;
            connection.execute(
                "INSERT INTO ladder (control) SELECT ? WHERE NOT EXISTS (SELECT * FROM ladder)",
                [keys::new_long_key()],
            )?;
            anyhow::Ok(Store { connection: Mutex::new(connection), revision: AtomicU64::new(0) })
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    /// The database at `path` as it is now. What a running ladder adds later is not seen.
    pub fn snapshot(path: &Path) -> anyhow::Result<Store> {
        let open = || {
            let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            connection.execute_batch("BEGIN")?;
            check_version(&connection)?;
            anyhow::Ok(Store { connection: Mutex::new(connection), revision: AtomicU64::new(0) })
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    /// It goes up with each change to the deadline, or to the versions that are to play or be tried.
    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::SeqCst)
    }

    pub fn settings(&self) -> anyhow::Result<LadderSettings> {
        settings(&lock(&self.connection))
    }

    /// Moves the deadline, or with `None` takes it away.
    pub fn set_deadline(&self, deadline: Option<&Deadline>) -> anyhow::Result<()> {
        self.revise(|db| {
            db.execute("UPDATE ladder SET deadline = ?", [deadline.map(Deadline::to_stored)])?;
            Ok(())
        })
    }

    /// Takes the value of `--deadline`, unless it is the one that was given last time.
    pub fn take_deadline_flag(&self, deadline: &Deadline) -> anyhow::Result<()> {
        let sql =
            "UPDATE ladder SET deadline = ?1, deadline_flag = ?1 WHERE deadline_flag IS NOT ?1";
        self.revise(|db| Ok(db.execute(sql, [deadline.to_stored()]).map(drop)?))
    }

    pub fn show_aliases(&self, shows: bool) -> anyhow::Result<()> {
        self.change(|db| {
            Ok(db.execute("UPDATE ladder SET shows_aliases = ?", [shows]).map(drop)?)
        })
    }

    /// Moves all that is in the write-ahead log into the database's own file, so that a copy of
    /// that file alone is whole.
    pub fn checkpoint(&self) -> anyhow::Result<()> {
        Ok(lock(&self.connection).execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    /// Does `work` as one transaction.
    fn change<T>(
        &self,
        work: impl FnOnce(&Transaction<'_>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let mut connection = lock(&self.connection);
        let transaction = connection.transaction()?;
        let outcome = work(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }

    /// The same, for a change that raises the [`Store::revision`].
    fn revise<T>(
        &self,
        work: impl FnOnce(&Transaction<'_>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let outcome = self.change(|db| {
            let outcome = work(db)?;
            players::enter_chosen_versions(db)?;
            Ok(outcome)
        })?;
        self.revision.fetch_add(1, Ordering::SeqCst);
        Ok(outcome)
    }

    fn select<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> anyhow::Result<Vec<T>> {
        select(&lock(&self.connection), sql, params, read)
    }
}

/// Whether `error`, from the database or from any file, is for want of room on the disk.
pub fn is_disk_full(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let of_file = cause.downcast_ref().map(io::Error::kind);
        let of_database = cause.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
        matches!(of_file, Some(io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded))
            || of_database == Some(rusqlite::ErrorCode::DiskFull)
    })
}

fn check_version(connection: &Connection) -> anyhow::Result<()> {
    let version: usize = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version > MIGRATIONS.len() {
        let known = MIGRATIONS.len();
        bail!(
            "it has version {version}, newer than the {known} that this referee reads: upgrade it"
        );
    }
    Ok(())
}

fn settings(db: &Connection) -> anyhow::Result<LadderSettings> {
    let sql = "SELECT control, deadline, shows_aliases FROM ladder";
    let (control, deadline, shows_aliases): (_, Option<String>, _) =
        db.prepare_cached(sql)?.query_one([], |row| row.try_into())?;
    let deadline = deadline.map(|text| text.parse()).transpose()?;
    Ok(LadderSettings { control, deadline, shows_aliases })
}

/// What `read` makes of each row of a query.
fn select<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> anyhow::Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
}

fn now() -> i64 {
    Timestamp::now().as_second()
}

fn record_in(row: &Row<'_>) -> rusqlite::Result<Outcomes> {
    Ok(Outcomes { wins: row.get("wins")?, draws: row.get("draws")?, losses: row.get("losses")? })
}

fn rating_in(row: &Row<'_>) -> rusqlite::Result<Rating> {
    Ok(Rating { elo: row.get("elo")?, error: row.get("elo_error")? })
}
