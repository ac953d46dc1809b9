//! The conditions that games are played under, and the players that are rated under them.

use std::collections::BTreeMap;

use games::core::Setup;
use rusqlite::{Connection, OptionalExtension, Row};

use super::{Store, Version, rating_in, record_in, select};
use crate::common::lock;
use crate::competition::ladder::PlayerId;
use crate::competition::ladder::field::{FIRST_ERROR, Field, HOUSE_ELO, Pairing, Player};

/// What a house player is taken to add to a round, until it has played one.
const HOUSE_SECONDS: f64 = 0.1;

/// A version that plays.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub version: Version,
    /// Its name in the logs.
    pub name: String,
}

impl Store {
    /// The description of the conditions that the ladder last played under.
    pub fn current_conditions(&self) -> anyhow::Result<Option<String>> {
        let sql = "SELECT description FROM conditions WHERE id = (SELECT conditions FROM ladder)";
        Ok(self.select(sql, [], |row| row.get(0))?.pop())
    }

    /// Plays under the conditions with this `description` from now on. If they are new, they get
    /// the `setup`, and a player for each name in `house`.
    ///
    /// Returns their setup, and their house players in the same order.
    pub fn use_conditions(
        &self,
        description: &str,
        setup: impl FnOnce() -> anyhow::Result<Setup>,
        house: &[String],
    ) -> anyhow::Result<(Setup, Vec<PlayerId>)> {
        self.revise(|db| {
            let find = "SELECT id, setup FROM conditions WHERE description = ?";
            if db.query_one(find, [description], |_| Ok(())).optional()?.is_none() {
                let sql = "INSERT INTO conditions (description, setup) VALUES (?, ?)";
                db.execute(sql, (description, serde_json::to_string(&setup()?)?))?;
                let id = db.last_insert_rowid();
                for name in house {
                    db.execute(
                        "INSERT INTO players (conditions, house_name, first_elo, elo, elo_error, seconds)
                         VALUES (?1, ?2, ?3, ?3, 0, ?4)",
                        (id, name, HOUSE_ELO, HOUSE_SECONDS),
                    )?;
                }
            }
            let (id, setup): (u64, String) = db.query_one(find, [description], |row| row.try_into())?;
            db.execute("UPDATE ladder SET conditions = ?", [id])?;
            let sql = "SELECT id FROM players WHERE conditions = ? AND version IS NULL ORDER BY id";
            Ok((serde_json::from_str(&setup)?, select(db, sql, [id], |row| row.get(0))?))
        })
    }

    /// The version that each active student has chosen.
    pub fn entries(&self) -> anyhow::Result<BTreeMap<PlayerId, Entry>> {
        let sql = "SELECT versions.*, players.id AS player, alias FROM students
                   CROSS JOIN versions ON versions.id = chosen
                   CROSS JOIN players ON conditions = (SELECT conditions FROM ladder) AND version = chosen
                   WHERE is_in_roster AND NOT is_removed";
        let entries = self.select(sql, [], |row| {
            let version = Version::read(row)?;
            let name = logged_name(&row.get::<_, String>("alias")?, version.number);
            Ok((row.get("player")?, Entry { version, name }))
        })?;
        Ok(entries.into_iter().collect())
    }

    /// Makes `field` hold just the players `ids`. Only those that it lacks are read.
    pub fn update_field(&self, field: &mut Field, ids: &[PlayerId]) -> anyhow::Result<()> {
        let gone: Vec<_> = field.players.keys().filter(|id| !ids.contains(id)).copied().collect();
        gone.into_iter().for_each(|id| field.retire(id));
        for &id in ids {
            if !field.players.contains_key(&id) {
                load_player(&lock(&self.connection), field, id)?;
            }
        }
        Ok(())
    }

    /// Stores the ratings that the players `ids` have in `field`.
    pub fn save_ratings(&self, field: &Field, ids: &[PlayerId]) -> anyhow::Result<()> {
        self.change(|db| save_ratings(db, field, ids))
    }
}

/// Makes a player of each chosen version that is new to the current conditions. It starts from the
/// rating of that student's last.
pub(super) fn enter_chosen_versions(db: &Connection) -> anyhow::Result<()> {
    let sql = "
        INSERT INTO players (conditions, version, first_elo, elo, elo_error, seconds)
        SELECT conditions, id, start, start, ?2, seconds FROM (
            SELECT ladder.conditions, versions.id, versions.seconds, coalesce((
                SELECT elo FROM versions AS earlier
                CROSS JOIN players ON conditions = ladder.conditions AND version = earlier.id
                WHERE earlier.student = students.id ORDER BY players.id DESC LIMIT 1
            ), ?1) AS start
            FROM ladder, students CROSS JOIN versions ON versions.id = chosen
            WHERE NOT EXISTS
                (SELECT * FROM players WHERE conditions = ladder.conditions AND version = chosen))";
    db.prepare_cached(sql)?.execute((HOUSE_ELO, FIRST_ERROR))?;
    Ok(())
}

/// A bot is told its opponents' names, so a log has only aliases.
pub(super) fn logged_name(alias: &str, version: u64) -> String {
    format!("{alias} v{version}")
}

pub(super) fn pairing_in(row: &Row<'_>) -> rusqlite::Result<Pairing> {
    Ok(Pairing {
        record: record_in(row)?,
        rounds: row.get("rounds")?,
        // SQLite's integers have a sign.
        first_round: row.get::<_, Option<i64>>("first_round")?.map(i64::cast_unsigned),
        has_varied: row.get("has_varied")?,
    })
}

fn load_player(db: &Connection, field: &mut Field, id: PlayerId) -> anyhow::Result<()> {
    let mut player =
        db.prepare_cached("SELECT * FROM players WHERE id = ?")?.query_one([id], |row| {
            Ok(Player {
                is_house: row.get::<_, Option<u64>>("version")?.is_none(),
                rating: rating_in(row)?,
                first_elo: row.get("first_elo")?,
                record: record_in(row)?,
                rounds: row.get("rounds")?,
                seconds: row.get("seconds")?,
                pairings: BTreeMap::new(),
            })
        })?;
    // A house player meets nearly every version, but is rated only by the rest of the house.
    let sql = match player.is_house {
        true => {
            "SELECT pairings.*, elo, elo_error FROM players CROSS JOIN pairings
             WHERE conditions = (SELECT conditions FROM ladder) AND version IS NULL
             AND player = ? AND opponent = players.id"
        }
        false => {
            "SELECT pairings.*, elo, elo_error FROM pairings JOIN players ON players.id = opponent
             WHERE player = ?"
        }
    };
    let read = |row: &Row<'_>| Ok((row.get("opponent")?, pairing_in(row)?, rating_in(row)?));
    for (opponent, pairing, rating) in select(db, sql, [id], read)? {
        player.pairings.insert(opponent, pairing);
        field.retired.entry(opponent).or_insert(rating);
    }
    field.players.insert(id, player);
    Ok(())
}

pub(super) fn save_ratings(db: &Connection, field: &Field, ids: &[PlayerId]) -> anyhow::Result<()> {
    let sql = "UPDATE players SET elo = ?, elo_error = ?, seconds = ? WHERE id = ?";
    let mut update = db.prepare_cached(sql)?;
    for (id, player) in ids.iter().filter_map(|id| Some((id, field.players.get(id)?))) {
        update.execute((player.rating.elo, player.rating.error, player.seconds, id))?;
    }
    Ok(())
}
