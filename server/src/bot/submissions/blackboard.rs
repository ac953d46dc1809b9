//! Blackboard's download, which has a receipt for each attempt and then that attempt's files.
//!
//! ```text
//! Lab 3_abyron_attempt_2026-03-01-14-05-59.txt
//! Lab 3_abyron_attempt_2026-03-01-14-05-59_player.py
//! ```
//!
//! The prefix is the assignment's title and the username. Either may have a `_` of its own.

use std::collections::BTreeMap;

use super::download::Entry;
use super::uploads::{Sorted, Student, Upload, Uploads};
use crate::bot::archive::climbs;
use crate::bot::file_names::{composed, is_junk};
use crate::bot::language::pattern;

#[derive(Default)]
struct Attempt {
    receipt: Option<Entry>,
    uploads: Vec<Upload>,
}

/// The prefix, the time and the file's name in `entry`. A receipt has no file's name.
fn read(entry: &str) -> Option<(String, String, Option<String>)> {
    let form = pattern!(r"^(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$");
    let parts = form.captures(entry)?;
    Some((parts[1].into(), parts[2].into(), parts.get(3).map(|file| file.as_str().into())))
}

pub fn fits(entries: &[Entry]) -> Vec<bool> {
    entries.iter().map(|entry| read(&entry.name).is_some()).collect()
}

pub fn sort(entries: Vec<Entry>) -> Sorted {
    let mut sorted = Sorted::default();
    // By prefix, and then by time.
    let mut attempts: BTreeMap<String, BTreeMap<String, Attempt>> = BTreeMap::new();
    for entry in entries {
        let Some((prefix, time, file)) = read(&entry.name) else {
            sorted.strays.push(entry);
            continue;
        };
        let attempt = attempts.entry(prefix).or_default().entry(time).or_default();
        match file {
            Some(name) => attempt.uploads.push(Upload { name, entry }),
            None => attempt.receipt = Some(entry),
        }
    }
    let mut latest = Vec::new();
    for (prefix, mut by_time) in attempts {
        let Some((_, Attempt { receipt, uploads })) = by_time.pop_last() else { continue };
        // The names say enough if the receipt is missing or damaged.
        let receipt = Receipt::read(&receipt.and_then(|one| one.text().ok()).unwrap_or_default());
        let mut uploads = Uploads::of(receipt.with_own_names(uploads));
        let unused = |time| format!("the attempt of {time} is not used: there is a later one");
        uploads.notes.extend(by_time.keys().map(unused));
        latest.push((prefix, receipt, uploads));
    }
    let stated = latest.iter().find_map(|(prefix, receipt, _)| receipt.title_in(prefix));
    let title = stated.unwrap_or_else(|| shared_title(latest.iter().map(|one| &*one.0))).to_owned();
    for (prefix, receipt, uploads) in latest {
        let title = receipt.title_in(&prefix).unwrap_or(&title);
        let username = prefix.strip_prefix(title).unwrap_or(&prefix).to_owned();
        let name = receipt.name.unwrap_or_else(|| username.clone());
        sorted.students.push((Student { name, id: Some(username), is_late: None }, uploads));
    }
    sorted
}

/// The longest start of all the `prefixes` that ends with `_`.
fn shared_title<'a>(mut prefixes: impl Iterator<Item = &'a str>) -> &'a str {
    let up_to_last_gap = |text: &'a str| text.rfind('_').map_or("", |at| &text[..=at]);
    let mut title = up_to_last_gap(prefixes.next().unwrap_or_default());
    for prefix in prefixes {
        while !prefix.starts_with(title) {
            title = up_to_last_gap(&title[..title.len() - 1]);
        }
    }
    title
}

/// What a receipt says. Its labels may depend on the teacher's language, so only their order is used.
///
/// ```text
/// Name: Ada Byron (abyron)
/// ...
///     Original filename: player.py
///     Filename: Lab 3_abyron_attempt_2026-03-01-14-05-59_player.py
/// ```
struct Receipt {
    name: Option<String>,
    username: Option<String>,
    /// The value of the line before each line, by that line's value.
    previous: BTreeMap<String, String>,
}

impl Receipt {
    fn read(text: &str) -> Receipt {
        let value = |line: &str| Some(composed(line.split_once(':')?.1.trim()));
        let values: Vec<String> = text.lines().filter_map(value).collect();
        let who =
            values.first().and_then(|who| pattern!(r"^(.+?)(?: \(([^()]+)\))?$").captures(who));
        let part = |index| Some(who.as_ref()?.get(index)?.as_str().to_owned());
        let previous = values.windows(2).map(|pair| (pair[1].clone(), pair[0].clone())).collect();
        Receipt { name: part(1), username: part(2), previous }
    }

    /// What comes before the username in `prefix`.
    fn title_in<'a>(&self, prefix: &'a str) -> Option<&'a str> {
        let who = self.username.as_ref().or(self.name.as_ref())?;
        prefix.strip_suffix(who).filter(|title| title.ends_with('_'))
    }

    /// The `uploads` under the names that the student gave them, which the download may not keep.
    fn with_own_names(&self, mut uploads: Vec<Upload>) -> Vec<Upload> {
        let is_a_name =
            |name: &&String| !(name.is_empty() || climbs(name) || name.contains(['/', '\\']));
        for upload in &mut uploads {
            if let Some(own) = self.previous.get(&upload.entry.name).filter(is_a_name) {
                upload.name = own.clone();
            }
        }
        uploads.retain(|upload| !is_junk(&upload.name));
        uploads
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_receipts_the_username_is_what_the_prefixes_do_not_share() {
        let names = ["Lab_3_ann_lee", "Lab_3_bob"]
            .map(|prefix| format!("{prefix}_attempt_2026-03-01-14-05-59_a.py"));
        let sorted = sort(Entry::named(&[&names[0], &names[1]]));
        let ids: Vec<_> = sorted.students.iter().map(|one| one.0.id.as_deref().unwrap()).collect();
        assert_eq!(ids, ["ann_lee", "bob"]);
    }
}
