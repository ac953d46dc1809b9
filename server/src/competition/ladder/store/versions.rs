//! What students have uploaded, which version of it plays, and what went wrong with it.

use std::collections::HashMap;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use super::{LadderSettings, Store, now, select, settings};
use crate::common::lock;
use crate::competition::ladder::{StudentId, VersionId};

/// The faults that are kept of one version, the latest first.
const MAX_FAULTS: u64 = 5;

const DAY: i64 = 24 * 3600;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VersionState {
    /// It has yet to be built, or to end its trial.
    Trying,
    Working,
    Failed,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Version {
    pub id: VersionId,
    pub student: StudentId,
    /// Among the student's own, from 1.
    pub number: u64,
    pub file: String,
    pub bytes: u64,
    pub time: i64,
    pub state: VersionState,
}

/// An upload that is about to become a version.
#[derive(Debug, Clone)]
pub struct NewVersion {
    pub student: StudentId,
    pub file: String,
    pub bytes: u64,
    pub digest: Option<String>,
}

/// What a student has used of their limits.
#[derive(Debug, Clone)]
pub struct Usage {
    /// The time of each upload in the last 24 hours, the earliest first.
    pub uploads: Vec<i64>,
    pub bytes: u64,
}

/// Something that went wrong with a version, in words for its author.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Fault {
    /// The rated game that it happened in. A trial has none.
    #[serde(rename = "match")]
    pub match_id: Option<u64>,
    pub game: Option<u64>,
    pub problem: String,
    /// The compiler's errors, or the last lines that the bot printed.
    pub output: String,
}

impl FromSql for VersionState {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<VersionState> {
        match value.as_str()? {
            "trying" => Ok(VersionState::Trying),
            "working" => Ok(VersionState::Working),
            "failed" => Ok(VersionState::Failed),
            _ => Err(FromSqlError::InvalidType),
        }
    }
}

impl Version {
    pub(super) fn read(row: &Row<'_>) -> rusqlite::Result<Version> {
        Ok(Version {
            id: row.get("id")?,
            student: row.get("student")?,
            number: row.get("number")?,
            file: row.get("file")?,
            bytes: row.get("bytes")?,
            time: row.get("time")?,
            state: row.get("state")?,
        })
    }
}

impl Usage {
    /// When the earliest of the uploads stops counting.
    pub fn next_free_upload(&self) -> Option<i64> {
        self.uploads.first().map(|earliest| earliest + DAY)
    }
}

impl Store {
    /// The versions of `student`, the latest first.
    pub fn versions_of(&self, student: StudentId) -> anyhow::Result<Vec<Version>> {
        let sql = "SELECT * FROM versions WHERE student = ? ORDER BY number DESC";
        self.select(sql, [student], Version::read)
    }

    /// Each active student's earliest version that has yet to be tried.
    pub fn versions_to_try(&self) -> anyhow::Result<Vec<Version>> {
        let sql = "SELECT versions.*, min(versions.id) FROM versions INDEXED BY versions_to_try
                   JOIN students ON students.id = student
                   WHERE state = 'trying' AND is_in_roster AND NOT is_removed
                   GROUP BY student ORDER BY versions.id";
        self.select(sql, [], Version::read)
    }

    pub fn usage(&self, student: StudentId) -> anyhow::Result<Usage> {
        usage(&lock(&self.connection), student)
    }

    /// Counts an upload, unless `check` refuses it. Returns its version, and whether that is new.
    ///
    /// The same files as an earlier version that works are that version, which then plays again.
    /// Otherwise `keep_files` is told the new number, and must have them on the disk when it returns.
    pub fn add_upload(
        &self,
        new: &NewVersion,
        check: impl FnOnce(&LadderSettings, &Usage) -> anyhow::Result<()>,
        keep_files: impl FnOnce(u64) -> anyhow::Result<()>,
    ) -> anyhow::Result<(Version, bool)> {
        let NewVersion { student, file, bytes, digest } = new;
        self.revise(|db| {
            check(&settings(db)?, &usage(db, *student)?)?;
            db.execute("INSERT INTO uploads (student, time) VALUES (?, ?)", (student, now()))?;
            let latest = latest_number(db, *student)?;
            // One that failed is tried again, since the machine may have what it lacked by now.
            let sql = "SELECT * FROM versions WHERE student = ? AND digest = ?
                       AND (state = 'working' OR state = 'trying' AND number = ?)";
            if let Some(same) = select(db, sql, (student, digest, latest), Version::read)?.pop() {
                if same.state == VersionState::Working {
                    choose(db, &same)?;
                }
                return Ok((same, false));
            }
            keep_files(latest + 1)?;
            let sql = "INSERT INTO versions (student, number, file, bytes, digest, time)
                       VALUES (?, ?, ?, ?, ?, ?) RETURNING *";
            let values = (student, latest + 1, file, bytes, digest, now());
            Ok((db.query_one(sql, values, Version::read)?, true))
        })
    }

    /// Makes `version`, which works, the one that plays, unless `check` refuses that.
    pub fn choose(
        &self,
        version: &Version,
        check: impl FnOnce(&LadderSettings) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.revise(|db| check(&settings(db)?).and_then(|()| choose(db, version)))
    }

    /// Notes that `version` has passed its trial, in which a round took so many `seconds`.
    pub fn pass(&self, version: &Version, seconds: f64) -> anyhow::Result<()> {
        self.revise(|db| {
            let sql = "UPDATE versions SET state = 'working', seconds = ? WHERE id = ?";
            db.execute(sql, (seconds, version.id))?;
            let sql = "UPDATE students SET chosen = ? WHERE id = ? AND chosen_after < ?";
            db.execute(sql, (version.id, version.student, version.number))?;
            Ok(())
        })
    }

    pub fn fail(&self, version: VersionId, fault: &Fault) -> anyhow::Result<()> {
        self.revise(|db| {
            db.execute("UPDATE versions SET state = 'failed' WHERE id = ?", [version])?;
            add_fault(db, version, fault)
        })
    }

    pub fn add_fault(&self, version: VersionId, fault: &Fault) -> anyhow::Result<()> {
        self.change(|db| add_fault(db, version, fault))
    }

    /// The problem in the latest fault of each version of `student` that has one.
    pub fn latest_problems(
        &self,
        student: StudentId,
    ) -> anyhow::Result<HashMap<VersionId, String>> {
        let sql = "SELECT version, problem FROM versions CROSS JOIN faults ON version = versions.id
                   WHERE student = ? ORDER BY faults.id";
        Ok(self.select(sql, [student], |row| row.try_into())?.into_iter().collect())
    }

    /// Each student's latest version, with the problem in its latest fault.
    pub fn latest_versions(&self) -> anyhow::Result<Vec<(Version, Option<String>)>> {
        let sql = "SELECT versions.*,
                       (SELECT problem FROM faults WHERE version = versions.id ORDER BY id DESC) AS problem
                   FROM students CROSS JOIN versions ON student = students.id
                   AND number = (SELECT max(number) FROM versions WHERE student = students.id)";
        self.select(sql, [], |row| Ok((Version::read(row)?, row.get("problem")?)))
    }

    /// The faults of `version`, each with its time, the latest first.
    pub fn faults_of(&self, version: VersionId) -> anyhow::Result<Vec<(i64, Fault)>> {
        let sql = "SELECT time, match, game, problem, output FROM faults WHERE version = ?
                   ORDER BY id DESC";
        self.select(sql, [version], |row| {
            let (time, match_id, game, problem, output) = row.try_into()?;
            Ok((time, Fault { match_id, game, problem, output }))
        })
    }
}

fn usage(db: &Connection, student: StudentId) -> anyhow::Result<Usage> {
    let sql = "SELECT time FROM uploads WHERE student = ? AND time > ? ORDER BY time";
    let uploads = select(db, sql, (student, now() - DAY), |row| row.get(0))?;
    let sql = "SELECT coalesce(sum(bytes), 0) FROM versions WHERE student = ?";
    Ok(Usage { uploads, bytes: db.prepare_cached(sql)?.query_one([student], |row| row.get(0))? })
}

fn latest_number(db: &Connection, student: StudentId) -> rusqlite::Result<u64> {
    let sql = "SELECT coalesce(max(number), 0) FROM versions WHERE student = ?";
    db.query_one(sql, [student], |row| row.get(0))
}

fn choose(db: &Connection, version: &Version) -> anyhow::Result<()> {
    let sql = "UPDATE students SET chosen = ?, chosen_after = ? WHERE id = ?";
    db.execute(sql, (version.id, latest_number(db, version.student)?, version.student))?;
    Ok(())
}

fn add_fault(db: &Connection, version: VersionId, fault: &Fault) -> anyhow::Result<()> {
    db.execute(
        "INSERT INTO faults (version, time, match, game, problem, output) VALUES (?, ?, ?, ?, ?, ?)",
        (version, now(), fault.match_id, fault.game, &fault.problem, &fault.output),
    )?;
    db.execute(
        "DELETE FROM faults WHERE id IN
         (SELECT id FROM faults WHERE version = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (version, MAX_FAULTS),
    )?;
    Ok(())
}
