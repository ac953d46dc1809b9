//! The index of the logs: who played each match, and how it ended.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, Params, Row};

use super::players::{logged_name, pairing_in, save_ratings};
use super::{Store, now, record_in, select};
use crate::common::lock;
use crate::competition::ladder::field::{Field, Pairing};
use crate::competition::ladder::matches::MatchResult;
use crate::competition::ladder::{PlayerId, StudentId};
use crate::competition::stats::account::Outcomes;

#[derive(Debug, Clone)]
pub struct IndexedMatch {
    pub id: u64,
    /// When it was counted. `None` while it is being played, or if the ladder was killed in it.
    pub time: Option<i64>,
    pub digest: Option<String>,
    pub seats: Vec<Seated>,
}

/// The player in one seat of a match.
#[derive(Debug, Clone)]
pub struct Seated {
    pub player: PlayerId,
    /// `None` for a house player.
    pub student: Option<StudentId>,
    pub version: Option<u64>,
    /// The student's name and alias. A house player's name is both.
    pub name: String,
    pub alias: String,
    /// Whether the student has left the class.
    pub has_left: bool,
    /// See [`MatchResult::results`].
    pub results: String,
}

impl IndexedMatch {
    pub fn players(&self) -> Vec<PlayerId> {
        self.seats.iter().map(|seat| seat.player).collect()
    }
}

impl Seated {
    pub fn logged_name(&self) -> String {
        self.version.map_or_else(|| self.alias.clone(), |number| logged_name(&self.alias, number))
    }

    fn read(row: &Row<'_>) -> rusqlite::Result<Seated> {
        let (player, student, version, name, alias, has_left, results) = row.try_into()?;
        Ok(Seated { player, student, version, name, alias, has_left, results })
    }
}

impl Store {
    /// Enters a match of these `players`, and returns its id. It is entered before its log is
    /// begun, so a restart knows which logs it has yet to count.
    pub fn begin_match(&self, players: &[PlayerId]) -> anyhow::Result<u64> {
        self.change(|db| {
            let id =
                db.query_one("INSERT INTO matches DEFAULT VALUES RETURNING id", [], |row| {
                    row.get(0)
                })?;
            for (player, seat) in players.iter().zip(1..) {
                let sql = "INSERT INTO seats (match, seat, player) VALUES (?, ?, ?)";
                db.prepare_cached(sql)?.execute((id, seat, player))?;
            }
            Ok(id)
        })
    }

    /// Takes out a match that was stopped before it had a result.
    pub fn forget_match(&self, id: u64) -> anyhow::Result<()> {
        self.change(|db| {
            db.execute("DELETE FROM seats WHERE match = ?", [id])?;
            db.execute("DELETE FROM matches WHERE id = ?", [id])?;
            Ok(())
        })
    }

    /// Counts the `result` of match `id`, here and in `field`, and stores the new ratings. After an
    /// error, `field` must be read again.
    pub fn count_match(
        &self,
        id: u64,
        result: &MatchResult,
        field: &mut Field,
    ) -> anyhow::Result<()> {
        let round = &result.round;
        let fitted = field.add(round);
        self.change(|db| {
            save_ratings(db, field, &fitted)?;
            db.prepare_cached("UPDATE matches SET time = ?, games = ?, digest = ? WHERE id = ?")?
                .execute((now(), result.games(), &result.digest, id))?;
            for (at, (player, record)) in round.players.iter().zip(&round.records).enumerate() {
                db.prepare_cached(
                    "UPDATE players SET rounds = rounds + 1, wins = wins + ?, draws = draws + ?,
                     losses = losses + ? WHERE id = ?",
                )?
                .execute((record.wins, record.draws, record.losses, player))?;
                db.prepare_cached(
                    "UPDATE seats SET results = ?,
                     (elo, elo_error) = (SELECT elo, elo_error FROM players WHERE id = player)
                     WHERE match = ? AND seat = ?",
                )?
                .execute((&result.results[at], id, at + 1))?;
            }
            let mut pairings = round.pairings().into_iter();
            pairings.try_for_each(|(pair, record)| add_to_pairing(db, pair, record, round.hash))
        })
    }

    pub fn indexed_match(&self, id: u64) -> anyhow::Result<Option<IndexedMatch>> {
        Ok(self.matches("WHERE id = ?", [id.min(i64::MAX as u64)])?.pop())
    }

    pub fn uncounted_matches(&self) -> anyhow::Result<Vec<IndexedMatch>> {
        self.matches("WHERE time IS NULL", [])
    }

    /// The latest matches that have a game, the latest first.
    pub fn latest_matches(&self, most: u64) -> anyhow::Result<Vec<IndexedMatch>> {
        self.matches("WHERE games > 0 ORDER BY id DESC LIMIT ?", [most])
    }

    /// The next few matches after the one with this `id`.
    pub fn matches_after(&self, id: u64) -> anyhow::Result<Vec<IndexedMatch>> {
        self.matches("WHERE id > ? ORDER BY id LIMIT 1000", [id])
    }

    /// The highest id that a match has had.
    pub fn last_match_id(&self) -> anyhow::Result<u64> {
        let sql = "SELECT seq FROM sqlite_sequence WHERE name = 'matches'";
        Ok(self.select(sql, [], |row| row.get(0))?.pop().unwrap_or(0))
    }

    /// The sums that ratings are fitted to: each player's record, and each pairing's.
    pub fn sums(&self) -> anyhow::Result<Sums> {
        let players =
            self.select("SELECT * FROM players", [], |row| Ok((row.get("id")?, record_in(row)?)))?;
        let pairings = self.select("SELECT * FROM pairings", [], |row| {
            Ok(((row.get("player")?, row.get("opponent")?), record_in(row)?))
        })?;
        let players = players.into_iter().filter(|(_, record)| record.games() > 0).collect();
        Ok(Sums { players, pairings: pairings.into_iter().collect() })
    }

    fn matches(&self, which: &str, params: impl Params) -> anyhow::Result<Vec<IndexedMatch>> {
        const SEATS: &str = "
            SELECT player, student, number, coalesce(name, house_name), coalesce(alias, house_name),
                   coalesce(is_removed OR NOT is_in_roster, 0), results
            FROM seats JOIN players ON players.id = player
            LEFT JOIN versions ON versions.id = version LEFT JOIN students ON students.id = student
            WHERE match = ? ORDER BY seat";
        let db = lock(&self.connection);
        let sql = format!("SELECT id, time, digest FROM matches {which}");
        let with_seats = |(id, time, digest)| {
            Ok(IndexedMatch { id, time, digest, seats: select(&db, SEATS, [id], Seated::read)? })
        };
        select(&db, &sql, params, |row| row.try_into())?.into_iter().map(with_seats).collect()
    }
}

/// See [`Store::sums`]. A player with no games is left out.
#[derive(Debug, Default, PartialEq)]
pub struct Sums {
    pub players: BTreeMap<PlayerId, Outcomes>,
    pub pairings: BTreeMap<(PlayerId, PlayerId), Outcomes>,
}

/// The field cannot be asked for the sum, since a player may have left it during the match.
fn add_to_pairing(
    db: &Connection,
    (player, opponent): (PlayerId, PlayerId),
    record: Outcomes,
    round_hash: Option<u64>,
) -> anyhow::Result<()> {
    let mut find = db.prepare_cached("SELECT * FROM pairings WHERE player = ? AND opponent = ?")?;
    let mut pairing =
        find.query_one((player, opponent), pairing_in).optional()?.unwrap_or_default();
    pairing.add(record, round_hash);
    let Pairing { record: Outcomes { wins, draws, losses }, rounds, first_round, has_varied } =
        pairing;
    let first_round = first_round.map(u64::cast_signed);
    db.prepare_cached("INSERT OR REPLACE INTO pairings VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute((player, opponent, wins, draws, losses, rounds, first_round, has_varied))?;
    Ok(())
}
