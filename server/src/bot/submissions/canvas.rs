//! Canvas's download, whose names are made in `lib/content_zipper.rb`.
//!
//! `byronada_LATE_12_345_player.py` has the student's name, their user id, the id of the
//! attachment and the file's name. Anonymous grading has `anon_` and a code in place of the first
//! two. Typed text or a link is no attachment. Older versions wrote `late`.

use std::collections::{BTreeMap, BTreeSet};

use super::download::Entry;
use super::upload_numbers::{UploadNumbers, without_number};
use super::uploads::{Sorted, Student, Upload, Uploads};
use crate::bot::file_names::{is_archive, is_junk};
use crate::bot::language::pattern;

/// A number in this range is more likely a year in a name that a person chose than an id.
const YEARS: std::ops::Range<u64> = 2015..2040;

/// A group's number is below this, and nearly every real user id is above it.
const MAX_GROUP: u64 = 100;

/// One way to read an entry's name.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Reading<'a> {
    name: &'a str,
    user: &'a str,
    is_late: bool,
    /// A later upload has a higher one.
    attachment: Option<u64>,
    file: &'a str,
}

/// A name's reading, and a second one if it may be a group's. Canvas takes a number out of the
/// middle of a name but not off its end, so `team_7_8_114_a.py` may be user 8's `a.py` or user 7's
/// `114_a.py`.
fn readings(entry: &str) -> Option<(Reading<'_>, Option<Reading<'_>>)> {
    let anonymous = pattern!(
        r"^()(LATE_|late_)?anon_([[:alnum:]]+)_(?:([1-9]\d{0,18})_(.+)|((?:text|link)\.html))$"
    );
    let usual = pattern!(
        r"^(.*?)_(LATE_|late_)?([1-9]\d*)_(?:([1-9]\d{0,18})_(.+)|((?:text|link)\.html))$"
    );
    let parts = anonymous.captures(entry).or_else(|| usual.captures(entry))?;
    let part = |index| parts.get(index).map(|part| part.as_str());
    let first = Reading {
        name: part(1).filter(|name| !name.is_empty()).unwrap_or("anonymous"),
        user: part(3)?,
        is_late: part(2).is_some(),
        attachment: part(4).and_then(|id| id.parse().ok()),
        file: part(5).unwrap_or("text.html"),
    };
    let of_group = || {
        let rest =
            pattern!(r"^(?:([1-9]\d{0,18})_(.+)|(?:text|link)\.html)$").captures(part(5)?)?;
        Some(Reading {
            name: &entry[..parts.get(3)?.end()],
            user: part(4)?,
            is_late: false,
            attachment: rest.get(1).and_then(|id| id.as_str().parse().ok()),
            file: rest.get(2).map_or("text.html", |file| file.as_str()),
        })
    };
    let may_be_a_groups = !first.is_late && part(1) != Some("");
    Some((first, of_group().filter(|_| may_be_a_groups)))
}

/// What the names in a download say about those that can be read in two ways.
#[derive(Default)]
struct Evidence<'a> {
    /// The name and the user of each entry that has one reading.
    certain: BTreeSet<(&'a str, &'a str)>,
    /// The median user id and attachment id of those.
    typical: Option<(u64, u64)>,
    /// For each name and first number of the other entries, the second number of each.
    doubtful: BTreeMap<&'a str, BTreeMap<&'a str, Vec<&'a str>>>,
}

impl<'a> Evidence<'a> {
    fn of(all: impl Iterator<Item = (Reading<'a>, Option<Reading<'a>>)>) -> Evidence<'a> {
        let (mut evidence, mut users, mut attachments) = (Evidence::default(), vec![], vec![]);
        for (first, second) in all {
            if let Some(second) = second {
                let by_number = evidence.doubtful.entry(first.name).or_default();
                by_number.entry(first.user).or_default().push(second.user);
            } else {
                evidence.certain.insert((first.name, first.user));
                users.extend(first.user.parse::<u64>());
                attachments.extend(first.attachment);
            }
        }
        let median = |mut ids: Vec<u64>| {
            ids.sort_unstable();
            ids.get(ids.len() / 2).copied()
        };
        evidence.typical = median(users).zip(median(attachments));
        evidence
    }

    /// Whether an entry is the `group`'s, and not the `student`'s.
    fn is_a_groups(&self, student: Reading, group: Reading) -> bool {
        if self.certain.contains(&(student.name, student.user)) {
            return false;
        }
        let by_number = &self.doubtful[student.name];
        if let [first, others @ ..] = &by_number[student.user][..]
            && let Some(last) = others.last()
        {
            // A group's files share their user, and no two files share their attachment.
            return first == last;
        }
        // Groups share a name, as `team_7` and `team_8` do.
        if by_number.len() > 1 || self.certain.contains(&(group.name, group.user)) {
            return true;
        }
        let user = |reading: Reading| reading.user.parse().unwrap_or(u64::MAX);
        let (Some(second), Some(third)) = (student.attachment, group.attachment) else {
            return true;
        };
        let Some((typical_user, typical_attachment)) = self.typical else {
            return user(student) < MAX_GROUP && third > second && !YEARS.contains(&third);
        };
        // The files of one assignment are uploaded within weeks, so their ids are close.
        let gap = |id: u64, typical: u64| (id as f64 / typical as f64).ln().abs();
        let oddness = |reading, attachment| {
            gap(user(reading), typical_user) + gap(attachment, typical_attachment)
        };
        oddness(group, third) < oddness(student, second)
    }
}

/// How each of `entries` is read, if it has a name of Canvas's.
fn read_all(entries: &[Entry]) -> Vec<Option<Reading<'_>>> {
    let all: Vec<_> = entries.iter().map(|entry| readings(&entry.name)).collect();
    let evidence = Evidence::of(all.iter().flatten().copied());
    let choose = |(student, group): (_, Option<_>)| {
        group.filter(|group| evidence.is_a_groups(student, *group)).unwrap_or(student)
    };
    all.into_iter().map(|readings| readings.map(choose)).collect()
}

/// Whether Canvas may have named each of `entries`. People put numbers in names too, as in
/// `lab_3_2026_ann.zip`, but theirs do not behave as ids.
pub fn fits(entries: &[Entry]) -> Vec<bool> {
    let all = read_all(entries);
    let mut names_of_user: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut files_of_attachment: BTreeMap<u64, BTreeSet<&str>> = BTreeMap::new();
    let mut archives = BTreeSet::new();
    for (one, entry) in all.iter().zip(entries).filter_map(|(one, entry)| Some(((*one)?, entry))) {
        names_of_user.entry(one.user).or_default().insert(one.name);
        // A folder may be an attachment that the teacher has unzipped.
        if let Some(attachment) = one.attachment.filter(|_| !entry.is_folder) {
            files_of_attachment.entry(attachment).or_default().insert(one.file);
        }
        if is_archive(one.file) || entry.is_folder {
            archives.insert(without_number(one.file).unwrap_or_else(|| one.file.into()));
        }
    }
    // A class of one has no other student to compare with.
    let is_year = |one: &Reading| one.attachment.is_some_and(|id| YEARS.contains(&id));
    let is_a_class_in_disguise =
        names_of_user.len() == 1 && (archives.len() > 2 || all.iter().flatten().all(is_year));
    let is_sound = |one: &Reading| {
        let files = one.attachment.and_then(|id| files_of_attachment.get(&id));
        names_of_user[one.user].len() == 1 && files.is_none_or(|files| files.len() == 1)
    };
    all.iter().map(|one| !is_a_class_in_disguise && one.as_ref().is_some_and(is_sound)).collect()
}

pub fn sort(entries: Vec<Entry>, expected_file: Option<&str>) -> Sorted {
    let mut sorted = Sorted::default();
    let mut by_user: BTreeMap<&str, Vec<(Reading, &Entry)>> = BTreeMap::new();
    for (reading, entry) in read_all(&entries).into_iter().zip(&entries) {
        match reading {
            Some(reading) => by_user.entry(reading.user).or_default().push((reading, entry)),
            None => sorted.strays.push(entry.clone()),
        }
    }
    let numbers = UploadNumbers { expected_file: expected_file.map(String::from) };
    for (user, mut found) in by_user {
        // No attachment has two files. Beside a real student's, such names only look like Canvas's.
        let is_namesake = |(one, _): &(Reading, &Entry)| one.name == found[0].0.name;
        if !found.iter().all(is_namesake) {
            let all: Vec<Reading> = found.iter().map(|(reading, _)| *reading).collect();
            let is_fake = |(one, entry): &mut (Reading, &Entry)| {
                let mut others = all.iter().filter(|other| other.attachment == one.attachment);
                !entry.is_folder && others.any(|other| other.file != one.file)
            };
            sorted.strays.extend(found.extract_if(.., is_fake).map(|(_, entry)| entry.clone()));
        }
        found.sort_by_key(|(reading, _)| (reading.attachment, reading.is_late));
        let Some(&(latest, _)) = found.last() else { continue };
        // Every file of an attempt is late, or none is. So if both kinds are here, the teacher has
        // downloaded twice. A later attempt that has an archive is whole without the earlier one.
        let is_latest = |reading: &Reading| reading.is_late == latest.is_late;
        let is_whole = found.iter().any(|(one, _)| is_latest(one) && is_archive(one.file));
        let mut uploads = Uploads { numbers: Some(numbers.clone()), ..Uploads::default() };
        let names: BTreeSet<&str> = found.iter().map(|(reading, _)| reading.name).collect();
        for name in names.into_iter().filter(|&name| name != latest.name) {
            uploads
                .notes
                .push(format!("the files of {name} are taken too, since both are user {user}"));
        }
        for (reading, entry) in found.into_iter().filter(|(reading, _)| !is_junk(reading.file)) {
            if is_whole && !is_latest(&reading) {
                uploads
                    .notes
                    .push(format!("{} is not used: there is a later attempt", reading.file));
            } else {
                uploads.used.push(Upload { name: reading.file.into(), entry: entry.clone() });
            }
        }
        let (name, is_late) = (latest.name.into(), Some(latest.is_late));
        sorted.students.push((Student { name, id: Some(user.into()), is_late }, uploads));
    }
    sorted
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first of `names`, read in a download of them all.
    fn first_of(names: &[&str]) -> String {
        let entries = Entry::named(names);
        let Reading { name, user, is_late, file, .. } = read_all(&entries)[0].unwrap();
        format!("{name} {user} {file}{}", if is_late { " late" } else { "" })
    }

    #[test]
    fn each_form_of_name_is_read() {
        for (given, expected) in [
            ("onea_12_345_player.py", "onea 12 player.py"),
            ("onea_LATE_12_345_1_2_bot.zip", "onea 12 1_2_bot.zip late"),
            ("one_a_late_12_345_a.c", "one_a 12 a.c late"),
            ("zoë_12_text.html", "zoë 12 text.html"),
            ("LATE_anon_aB3x9_345_a.py", "anonymous aB3x9 a.py late"),
            ("anon_12345_345_678_a.py", "anonymous 12345 678_a.py"),
            ("team_7_LATE_8_114_a.py", "team_7 8 a.py late"),
            ("team_7_8_link.html", "team_7 8 text.html"),
        ] {
            assert_eq!(first_of(&[given]), expected);
        }
    }

    #[test]
    fn a_groups_number_is_told_from_a_file_that_begins_with_a_number() {
        for (names, expected) in [
            (&["team_7_8_114_a.py"][..], "team_7 8 a.py"),
            (&["team_7_8_114_a.py", "cat_3_101_a.py"], "team_7 8 a.py"),
            (&["team_700_900_114_a.py", "team_700_900_115_b.py"], "team_700 900 a.py"),
            (&["team_700_900_114_a.py", "team_701_901_115_a.py"], "team_700 900 a.py"),
            (&["team_700_900_114_a.py", "team_700_LATE_900_115_a.py"], "team_700 900 a.py"),
            (&["eve_5_105_1_a.py"], "eve 5 1_a.py"),
            (&["eve_5_105_2026_a.py"], "eve 5 2026_a.py"),
            (&["eve_4521_991234_20231234_a.py"], "eve 4521 20231234_a.py"),
            (&["eve_5_105_2048_a.py", "cat_3_101_a.py"], "eve 5 2048_a.py"),
            (&["eve_5_6_114_a.py", "eve_5_107_b.py"], "eve 5 114_a.py"),
            (&["eve_5_6_114_a.py", "eve_5_7_114_b.py"], "eve 5 114_a.py"),
        ] {
            assert_eq!(first_of(names), expected, "{names:?}");
        }
    }
}
