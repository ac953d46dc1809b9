//! Undoing the numbers that Canvas gives to a file that was uploaded before.
//!
//! `Attachment.make_unique_filename` turns a second `player.py` into `player-1.py`, and a ninth into
//! `player-<uuid>.py`. But a student may have called a first upload `connect-4.py`.

use std::collections::{BTreeMap, BTreeSet};

use super::uploads::Upload;
use crate::bot::BotError;
use crate::bot::file_names::{is_archive, is_source_or_header, stem_and_extension};
use crate::bot::files::Files;
use crate::bot::language::pattern;

/// What comes before a file's name in code, as in `require("./util-2")` or `open(f"level-{n}")`.
const PATH_MARKS: [&str; 5] = ["/", "(\"", "('", "(f\"", "(f'"];

#[derive(Debug, Clone)]
pub struct UploadNumbers {
    /// The file that the assignment runs.
    pub expected_file: Option<String>,
}

/// `player.py`, if `file` is `player-2.py`. The number may be before any of several extensions.
pub fn without_number(file: &str) -> Option<String> {
    let numbered = pattern!(
        r"^(.+?)-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.[A-Za-z]\w*)*(?:\.\w+)?)$"
    );
    numbered.captures(file).map(|parts| format!("{}{}", &parts[1], &parts[2]))
}

fn is_build_file(name: &str) -> bool {
    matches!(&*name.to_lowercase(), "bot.toml" | "makefile") || name.ends_with(".sh")
}

/// Whether no program reads the file `name`, so that its versions can all stay as they are.
fn is_report(name: &str) -> bool {
    matches!(&*stem_and_extension(name).1, "pdf" | "doc" | "docx" | "md")
}

impl UploadNumbers {
    /// Reads the files in `uploads`, which has the oldest first, under the names that the student's
    /// code knows them by. Of several uploads of one file, the latest is used.
    pub fn read(&self, uploads: &[&Upload], notes: &mut Vec<String>) -> Result<Files, BotError> {
        // Two uploads may have one name, so they are kept by their places in `uploads`.
        let mut contents = Files::default();
        for (place, upload) in uploads.iter().enumerate() {
            contents.insert_all(upload.entry.read(&place.to_string())?)?;
        }
        let mentions = Mentions::in_files(uploads, &contents);
        let mut files = Files::default();
        for (name, places) in self.versions(uploads, &mentions) {
            let Some((&latest, earlier)) = places.split_last() else { continue };
            let bytes_of = |place: usize| contents.get(&place.to_string()).unwrap_or_default();
            files.insert(&name, bytes_of(latest).into())?;
            for &place in earlier {
                let (old, new) = (&uploads[place].name, &uploads[latest].name);
                let is_copy = old == new && bytes_of(place) == bytes_of(latest);
                let stays =
                    !is_source_or_header(old) && !is_archive(old) && old != new && *old != name;
                if !is_copy && !stays {
                    notes.push(format!("{old} is not used: {new} is a later upload of it"));
                }
            }
        }
        // A file of data keeps the name that it came with too, since that may be its own.
        for (place, Upload { name, .. }) in uploads.iter().enumerate().rev() {
            if !is_source_or_header(name) && !is_archive(name) && files.get(name).is_none() {
                files.insert(name, contents.remove(&place.to_string()).unwrap_or_default())?;
            }
        }
        Ok(files)
    }

    /// Each name that the student used, and the places in `uploads` of that file's versions.
    fn versions(&self, uploads: &[&Upload], mentions: &Mentions) -> BTreeMap<String, Vec<usize>> {
        let plain_names: Vec<_> = uploads.iter().map(|one| without_number(&one.name)).collect();
        let numbered_again: BTreeSet<&String> = plain_names.iter().flatten().collect();
        let mut sharing: BTreeMap<&String, usize> = BTreeMap::new();
        for (upload, plain) in uploads.iter().zip(&plain_names) {
            *sharing.entry(plain.as_ref().unwrap_or(&upload.name)).or_default() += 1;
        }
        // `level-1.txt` and `level-2.txt` are two files, unless something calls for a `level.txt`.
        // The code in an archive is not searched, so it may.
        let uploaded: BTreeSet<&String> = uploads.iter().map(|upload| &upload.name).collect();
        let has_archive = uploaded.iter().any(|name| is_archive(name));
        let is_wanted = |plain: &String, place| {
            has_archive
                || uploaded.contains(plain)
                || is_build_file(plain)
                || mentions.has(plain, place)
        };
        let mut versions: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (place, (Upload { name, .. }, plain)) in uploads.iter().zip(&plain_names).enumerate() {
            let is_renamed = |plain: &&String| {
                let is_own = numbered_again.contains(name)
                    || self.expected_file.as_ref() == Some(name)
                    || mentions.has(name, place);
                match (sharing[plain], is_source_or_header(name), is_archive(name)) {
                    // An archive's name matters only to a program that opens it.
                    (1, _, true) => !is_own && mentions.has(plain, place),
                    // A second name for a file of data replaces nothing here.
                    (1, false, _) => !numbered_again.contains(name),
                    (_, false, false) => !is_own && !is_report(name) && is_wanted(plain, place),
                    _ => !is_own,
                }
            };
            let name = plain.as_ref().filter(is_renamed).unwrap_or(name);
            versions.entry(name.clone()).or_default().push(place);
        }
        versions
    }
}

/// The words in a student's code and build files that may name a file, and the places of the
/// uploads that have each.
struct Mentions(BTreeMap<String, BTreeSet<usize>>);

impl Mentions {
    fn in_files(uploads: &[&Upload], contents: &Files) -> Mentions {
        let mut mentions: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
        if uploads.iter().all(|upload| without_number(&upload.name).is_none()) {
            return Mentions(mentions);
        }
        for (place, Upload { name, .. }) in uploads.iter().enumerate() {
            let name = without_number(name).unwrap_or_else(|| name.clone());
            let is_build_file = is_build_file(&name);
            if !is_build_file && !is_source_or_header(&name) {
                continue;
            }
            let text = contents.text(&place.to_string());
            let mut start = 0;
            for piece in text.split_inclusive(|c| !is_in_a_word(c)) {
                let word = piece.trim_end_matches(|c| !is_in_a_word(c));
                // In code, `player-1` is a subtraction, unless it is a path or a quoted argument.
                let is_path = PATH_MARKS.iter().any(|mark| text[..start].ends_with(mark));
                if word.contains('.') || (word.contains('-') && (is_build_file || is_path)) {
                    mentions.entry(word.into()).or_default().insert(place);
                }
                start += piece.len();
            }
        }
        Mentions(mentions)
    }

    /// Whether an upload other than the one at `place` names the file `name`. It may leave out the
    /// extension, or add the number of a file of data, as in `open(f"level-{n}.txt")`.
    fn has(&self, name: &str, place: usize) -> bool {
        let last_word = name.rsplit(|c| !is_in_a_word(c)).next().unwrap_or(name);
        let stem = stem_and_extension(last_word).0;
        let start = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let forms =
            [last_word, stem].into_iter().chain((!is_source_or_header(name)).then_some(start));
        let mut places = forms.filter_map(|form| self.0.get(form)).flatten();
        places.any(|other| *other != place)
    }
}

fn is_in_a_word(c: char) -> bool {
    c.is_alphanumeric() || "_-.".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_number_is_taken_out() {
        for (given, plain) in [
            ("player-1.py", Some("player.py")),
            ("connect-4-1.py", Some("connect-4.py")),
            ("Makefile-12", Some("Makefile")),
            ("bot-1.tar.gz", Some("bot.tar.gz")),
            ("bot.tar-1.gz", Some("bot.tar.gz")),
            ("bot-2.test.js", Some("bot.test.js")),
            ("helper-0b9f3c1e-7a52-4d08-9c11-123456789012.py", Some("helper.py")),
            ("bot-1.2.py", None),
            ("game-2048.py", None),
            ("-1.py", None),
        ] {
            assert_eq!(without_number(given).as_deref(), plain, "{given}");
        }
    }
}
