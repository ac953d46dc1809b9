//! Taking a stranger's file: the limits on it, and getting it safely onto the disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use jiff::Timestamp;
use protocol::text::is_control;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::StudentId;
use super::folder::LadderFolder;
use super::store::{LadderSettings, NewVersion, Usage, Version};
use crate::bot::file_names::{composed, is_junk, stem_and_extension};
use crate::bot::submissions::Class;
use crate::common::words::count;
use crate::settings::whole;

const MB: u64 = 1 << 20;

/// File systems allow 255, and a build adds to a name.
const MAX_NAME_BYTES: usize = 200;

/// What each student may upload.
#[derive(Debug, Clone, Copy, clap::Args)]
#[command(next_help_heading = "Uploads")]
pub struct Limits {
    /// Megabytes for one upload
    #[arg(long, value_name = "MB", default_value = "20", value_parser = whole::<1, 128>)]
    pub upload_size: u64,
    /// Uploads by one student in any 24 hours
    #[arg(long, value_name = "N", default_value = "20", value_parser = whole::<1, 100_000>)]
    pub uploads_a_day: u64,
    /// Megabytes for all of one student's uploads
    #[arg(long, value_name = "MB", default_value = "500", value_parser = whole::<1, 1_000_000>)]
    pub storage: u64,
}

/// Why an upload is not taken. Each message is for the student.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the deadline was {0}, and the ladder is closed")]
    Closed(String),
    #[error("an upload needs the name of its file, such as ?file=player.py")]
    NoName,
    #[error("that file's name cannot be used; give it a short, plain one, such as player.py")]
    BadName,
    #[error("that file is empty; save it, and upload it again")]
    Empty,
    #[error("that file is larger than the limit of {0} MB; leave out what your bot does not need")]
    TooLarge(u64),
    #[error("you have made your {} for 24 hours; the next is possible in {wait}", count(*limit, "upload"))]
    TooMany { limit: u64, wait: String },
    #[error(
        "with that file your uploads would pass the limit of {0} MB in all; upload a smaller one, \
         or ask your teacher for more room"
    )]
    NoRoom(u64),
}

impl Limits {
    pub fn upload_bytes(&self) -> u64 {
        self.upload_size * MB
    }

    pub fn storage_bytes(&self) -> u64 {
        self.storage * MB
    }

    /// Refuses an upload of so many `bytes` by a student with this `usage`.
    fn check(&self, settings: &LadderSettings, usage: &Usage, bytes: u64) -> Result<(), Refusal> {
        check_open(settings)?;
        if usage.uploads.len() as u64 >= self.uploads_a_day {
            let seconds = usage.next_free_upload().unwrap_or(0) - Timestamp::now().as_second();
            let minutes = (seconds.max(1) as u64).div_ceil(60);
            let wait = format!("{} h {} min", minutes / 60, minutes % 60);
            return Err(Refusal::TooMany { limit: self.uploads_a_day, wait });
        }
        self.check_size(usage, bytes)
    }

    fn check_size(&self, usage: &Usage, bytes: u64) -> Result<(), Refusal> {
        if bytes > self.upload_bytes() {
            return Err(Refusal::TooLarge(self.upload_size));
        }
        if usage.bytes + bytes > self.storage_bytes() {
            return Err(Refusal::NoRoom(self.storage));
        }
        Ok(())
    }
}

pub fn check_open(settings: &LadderSettings) -> Result<(), Refusal> {
    match &settings.deadline {
        Some(deadline) if deadline.has_passed() => Err(Refusal::Closed(deadline.to_string())),
        _ => Ok(()),
    }
}

/// An upload that is arriving. If it is dropped, nothing of it stays. Its errors are a [`Refusal`],
/// or else the machine's.
pub struct Upload {
    new: NewVersion,
    limits: Limits,
    usage: Usage,
    folder: TempDir,
    file: File,
}

impl Upload {
    /// Begins an upload of a file called `name`, unless so many `announced` bytes would be refused.
    pub fn begin(
        ladder: &LadderFolder,
        limits: Limits,
        student: StudentId,
        name: &str,
        announced: u64,
    ) -> anyhow::Result<Upload> {
        let (name, usage) = (plain_name(name)?, ladder.store.usage(student)?);
        limits.check(&ladder.store.settings()?, &usage, announced)?;
        let folder = tempfile::tempdir_in(ladder.incoming())?;
        let file = File::create(folder.path().join(&name))?;
        let new = NewVersion { student, file: name, bytes: 0, digest: None };
        Ok(Upload { new, limits, usage, folder, file })
    }

    pub fn add(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.new.bytes += bytes.len() as u64;
        self.limits.check_size(&self.usage, self.new.bytes)?;
        Ok(self.file.write_all(bytes)?)
    }

    /// Makes it a version, as [`super::store::Store::add_upload`] does. Once this has returned, no
    /// crash can lose it.
    pub fn finish(mut self, ladder: &LadderFolder) -> anyhow::Result<(Version, bool)> {
        if self.new.bytes == 0 {
            return Err(Refusal::Empty.into());
        }
        self.file.sync_all()?;
        self.new.digest = digest_of(self.folder.path());
        // The limits are checked again, since other uploads may have ended meanwhile.
        let check =
            |settings: &_, usage: &_| Ok(self.limits.check(settings, usage, self.new.bytes)?);
        let mut kept_in = None;
        let keep_files = |number| {
            let place = kept_in.insert(ladder.upload_of(self.new.student, number));
            Ok(move_durably(self.folder.path(), place)?)
        };
        let added = ladder.store.add_upload(&self.new, check, keep_files);
        if let (Err(_), Some(place)) = (&added, kept_in) {
            let _ = fs::remove_dir_all(place);
        }
        added
    }
}

/// The last part of `given`, whatever folders come before it.
fn plain_name(given: &str) -> Result<String, Refusal> {
    let name = composed(given.rsplit(['/', '\\']).next().unwrap_or_default().trim());
    if given.is_empty() {
        return Err(Refusal::NoName);
    }
    let is_unusable = name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(is_control);
    if is_unusable || is_junk(&name) { Err(Refusal::BadName) } else { Ok(name) }
}

/// What tells the bot in `folder` from any other, however it is packed. `None` if it cannot be read.
fn digest_of(folder: &Path) -> Option<String> {
    let files = Class::of_one(folder).ok()?.submissions.first()?.unpack().ok()?.files;
    let names: Vec<&str> = files.names().collect();
    let &[name] = names.as_slice() else { return Some(files.digest()) };
    // A browser saves a second copy as `player (1).py`, and that is no other bot.
    Some(format!("{:.32x}.{}", Sha256::digest(files.get(name)?), stem_and_extension(name).1))
}

/// Renames the folder `from`, and waits until the disk has its new place.
fn move_durably(from: &Path, to: &Path) -> io::Result<()> {
    // A crash may have left the files of a version that was never entered.
    let _ = fs::remove_dir_all(to);
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::rename(from, to)?;
    to.ancestors().take(3).try_for_each(|folder| File::open(folder)?.sync_all())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_is_taken_from_a_path() {
        for given in ["a.py", "../../a.py", "/etc/a.py", r"C:\Users\me\a.py", " a.py "] {
            assert_eq!(plain_name(given).unwrap(), "a.py");
        }
        for given in ["..", "a/..", "a/", ".bashrc", "a\0.py", "a\n.py", &"a".repeat(201)] {
            assert!(matches!(plain_name(given), Err(Refusal::BadName)), "{given:?}");
        }
    }
}
