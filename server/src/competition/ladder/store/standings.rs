//! The ratings as they are stored. Showing them reads no match, so it takes no longer in the last
//! week than in the first.

use rusqlite::Row;

use super::{Store, rating_in, record_in};
use crate::competition::ladder::StudentId;
use crate::competition::stats::account::Outcomes;
use crate::competition::stats::rating::Rating;

/// The most of a student's latest rounds that are read for their page.
const MAX_ROUNDS: u64 = 5000;

/// A version that has a rating under the current conditions.
#[derive(Debug, Clone)]
pub struct RatedVersion {
    pub student: StudentId,
    pub number: u64,
    pub rating: Rating,
    pub record: Outcomes,
}

/// One match of a student's.
#[derive(Debug, Clone)]
pub struct RatedRound {
    pub match_id: u64,
    pub version: u64,
    /// A letter for each game.
    pub results: String,
    /// The version's rating after it.
    pub rating: Rating,
}

#[derive(Debug, Clone)]
pub struct FinalRow {
    pub student: StudentId,
    pub rank: usize,
    pub record: Outcomes,
}

impl RatedVersion {
    fn read(row: &Row<'_>) -> rusqlite::Result<RatedVersion> {
        let (student, number) = (row.get("student")?, row.get("number")?);
        Ok(RatedVersion { student, number, rating: rating_in(row)?, record: record_in(row)? })
    }
}

const RATED: &str = "SELECT student, number, players.* FROM students
                     CROSS JOIN versions ON student = students.id
                     CROSS JOIN players ON conditions = (SELECT conditions FROM ladder) AND version = versions.id";

impl Store {
    /// The version that each active student has chosen, the best first.
    pub fn standings(&self) -> anyhow::Result<Vec<RatedVersion>> {
        let which = "WHERE versions.id = chosen AND is_in_roster AND NOT is_removed";
        self.select(
            &format!("{RATED} {which} ORDER BY elo DESC, players.id"),
            [],
            RatedVersion::read,
        )
    }

    pub fn rated_versions_of(&self, student: StudentId) -> anyhow::Result<Vec<RatedVersion>> {
        self.select(&format!("{RATED} WHERE students.id = ?"), [student], RatedVersion::read)
    }

    /// Each house player's name, rating and record, the best first.
    pub fn house(&self) -> anyhow::Result<Vec<(String, Rating, Outcomes)>> {
        let sql = "SELECT * FROM players WHERE conditions = (SELECT conditions FROM ladder)
                   AND version IS NULL ORDER BY elo DESC, id DESC";
        self.select(sql, [], |row| Ok((row.get("house_name")?, rating_in(row)?, record_in(row)?)))
    }

    /// The latest matches of any version of `student`, the latest first.
    pub fn rounds_of(&self, student: StudentId) -> anyhow::Result<Vec<RatedRound>> {
        let sql = "SELECT seats.*, number FROM versions
                   CROSS JOIN players ON conditions = (SELECT conditions FROM ladder) AND version = versions.id
                   CROSS JOIN seats ON player = players.id
                   WHERE student = ? AND results != '' ORDER BY match DESC LIMIT ?";
        self.select(sql, (student, MAX_ROUNDS), |row| {
            let (match_id, version) = (row.get("match")?, row.get("number")?);
            Ok(RatedRound {
                match_id,
                version,
                results: row.get("results")?,
                rating: rating_in(row)?,
            })
        })
    }

    /// The best first. There are none until the final round robin is over.
    pub fn final_standings(&self) -> anyhow::Result<Vec<FinalRow>> {
        self.select("SELECT * FROM final_standings ORDER BY place", [], |row| {
            let (student, rank) = (row.get("student")?, row.get("rank")?);
            Ok(FinalRow { student, rank, record: record_in(row)? })
        })
    }

    pub fn set_final_standings(&self, rows: &[FinalRow]) -> anyhow::Result<()> {
        self.change(|db| {
            db.execute("DELETE FROM final_standings", [])?;
            for (place, FinalRow { student, rank, record }) in rows.iter().enumerate() {
                db.execute(
                    "INSERT INTO final_standings VALUES (?, ?, ?, ?, ?, ?)",
                    (place, student, rank, record.wins, record.draws, record.losses),
                )?;
            }
            Ok(())
        })
    }
}
