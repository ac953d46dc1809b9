//! The students of a ladder. One who has left keeps everything, and can come back.

use std::cmp::Reverse;

use rusqlite::Row;

use super::{Store, select};
use crate::common::keys;
use crate::competition::ladder::aliases::new_alias;
use crate::competition::ladder::{StudentId, VersionId};
use crate::competition::plan::roster::{Enrolled, unused_name};

#[derive(Debug, Clone)]
pub struct Student {
    pub id: StudentId,
    pub name: String,
    /// What the roster last said of them.
    enrolled: Enrolled,
    pub alias: String,
    pub key: String,
    pub is_in_roster: bool,
    /// Whether the teacher has removed them on the page.
    pub is_removed: bool,
    /// The version that plays.
    pub chosen: Option<VersionId>,
}

/// The names that a roster has gained and lost.
#[derive(Debug, Default)]
pub struct RosterChange {
    pub added: Vec<String>,
    pub dropped: Vec<String>,
}

impl Student {
    pub fn is_active(&self) -> bool {
        self.is_in_roster && !self.is_removed
    }

    fn read(row: &Row<'_>) -> rusqlite::Result<Student> {
        let identifiers: String = row.get("identifiers")?;
        let identifiers = identifiers.split_whitespace().map(String::from).collect();
        Ok(Student {
            enrolled: Enrolled { name: row.get("roster_name")?, identifiers },
            id: row.get("id")?,
            name: row.get("name")?,
            alias: row.get("alias")?,
            key: row.get("key")?,
            is_in_roster: row.get("is_in_roster")?,
            is_removed: row.get("is_removed")?,
            chosen: row.get("chosen")?,
        })
    }
}

const ALL: &str = "SELECT * FROM students ORDER BY id";

impl Store {
    /// Everyone who has ever been in the roster.
    pub fn students(&self) -> anyhow::Result<Vec<Student>> {
        self.select(ALL, [], Student::read)
    }

    /// The active student whose key was `given`.
    pub fn student_with_key(&self, given: &str) -> anyhow::Result<Option<Student>> {
        // A search of an index would take longer for a guess that begins right.
        let id_if_match = |row: &Row<'_>| -> rusqlite::Result<Option<StudentId>> {
            keys::matches(row.get_ref(1)?.as_str()?, given).then(|| row.get(0)).transpose()
        };
        let found = self.select("SELECT id, key FROM students", [], id_if_match)?;
        let Some(id) = found.into_iter().flatten().next() else { return Ok(None) };
        let student =
            self.select("SELECT * FROM students WHERE id = ?", [id], Student::read)?.pop();
        Ok(student.filter(Student::is_active))
    }

    /// Makes these the students in the roster. One who was ever in it gets back all that they had.
    pub fn set_roster(&self, roster: &[Enrolled]) -> anyhow::Result<RosterChange> {
        self.revise(|db| {
            let known = select(db, ALL, [], Student::read)?;
            let mut names: Vec<String> = known.iter().map(|one| one.name.to_lowercase()).collect();
            let mut aliases: Vec<String> = known.iter().map(|one| one.alias.clone()).collect();
            let (places, mut change) = (recognise(roster, &known), RosterChange::default());
            db.execute("UPDATE students SET is_in_roster = 0", [])?;
            for (Enrolled { name, identifiers }, place) in roster.iter().zip(&places) {
                let identifiers = identifiers.join(" ");
                if let Some(student) = place.map(|place| &known[place]) {
                    let shown = match student.enrolled.name.to_lowercase() == name.to_lowercase() {
                        // A namesake keeps their number when the roster mends its letter case.
                        true => student.name.replacen(&student.enrolled.name, name, 1),
                        false => unused_name(name, &mut names),
                    };
                    let sql = "UPDATE students SET name = ?, roster_name = ?, identifiers = ?,
                               is_in_roster = 1 WHERE id = ?";
                    db.execute(sql, (&shown, name, identifiers, student.id))?;
                    change.added.extend((!student.is_in_roster).then_some(shown));
                } else {
                    let (shown, alias) = (unused_name(name, &mut names), new_alias(&aliases));
                    let sql = "INSERT INTO students (name, roster_name, identifiers, alias, key)
                               VALUES (?, ?, ?, ?, ?)";
                    db.execute(sql, (&shown, name, identifiers, &alias, keys::new_long_key()))?;
                    aliases.push(alias);
                    change.added.push(shown);
                }
            }
            for (place, student) in known.into_iter().enumerate() {
                if student.is_in_roster && !places.contains(&Some(place)) {
                    change.dropped.push(student.name);
                }
            }
            Ok(change)
        })
    }

    /// Gives `student` another key. The old one stops working.
    pub fn renew_key(&self, student: StudentId) -> anyhow::Result<()> {
        let sql = "UPDATE students SET key = ? WHERE id = ?";
        self.change(|db| Ok(db.execute(sql, (keys::new_long_key(), student)).map(drop)?))
    }

    pub fn set_removed(&self, student: StudentId, is_removed: bool) -> anyhow::Result<()> {
        let sql = "UPDATE students SET is_removed = ? WHERE id = ?";
        self.revise(|db| Ok(db.execute(sql, (is_removed, student)).map(drop)?))
    }
}

/// The place of each student of `roster` among those that are `known`, if they have one.
///
/// A student is known by their name, in any letter case. Of namesakes, those who share the most
/// identifiers are the same person. One whose name has changed is known by [`earlier_name`].
fn recognise(roster: &[Enrolled], known: &[Student]) -> Vec<Option<usize>> {
    let known_names: Vec<_> = known.iter().map(|one| one.enrolled.name.to_lowercase()).collect();
    let mut candidates = Vec::new();
    for (row, student) in roster.iter().enumerate() {
        let name = student.name.to_lowercase();
        for place in (0..known.len()).filter(|&place| known_names[place] == name) {
            let theirs = &known[place].enrolled.identifiers;
            let shared = student.identifiers.iter().filter(|one| theirs.contains(one)).count();
            candidates.push((Reverse(shared), !known[place].is_in_roster, row, place));
        }
    }
    candidates.sort();
    let mut places = vec![None; roster.len()];
    for (_, _, row, place) in candidates {
        if places[row].is_none() && !places.contains(&Some(place)) {
            places[row] = Some(place);
        }
    }
    for (row, student) in roster.iter().enumerate() {
        if places[row].is_none() {
            places[row] = earlier_name(student, known).filter(|&one| !places.contains(&Some(one)));
        }
    }
    places
}

/// The place of `student` among those that are `known`, if they are there under another name.
///
/// A wrong guess would give away somebody's code, and what looks like an ID may be that of a
/// section. So nobody else may have had the identifier, and a part of the name must be as it was.
fn earlier_name(student: &Enrolled, known: &[Student]) -> Option<usize> {
    let parts = |name: &str| -> Vec<String> {
        name.to_lowercase()
            .split([' ', '-', ','])
            .filter(|part| !part.is_empty())
            .map(String::from)
            .collect()
    };
    student.identifiers.iter().find_map(|identifier| {
        let has_it = |&place: &usize| known[place].enrolled.identifiers.contains(identifier);
        let [place] = Vec::from_iter((0..known.len()).filter(has_it))[..] else { return None };
        let earlier = parts(&known[place].enrolled.name);
        parts(&student.name).iter().any(|part| earlier.contains(part)).then_some(place)
    })
}
