//! A class's submissions: a folder or an archive, with an entry or several for each student.
//!
//! The [`download`] is listed first. Its entries show which [`system`] made it, and that system's
//! module sorts them into each student's [`uploads`].

mod blackboard;
mod canvas;
mod download;
mod gradescope;
mod moodle;
mod plain;
mod system;
#[cfg(test)]
mod tests;
mod upload_numbers;
mod uploads;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use protocol::text::{MAX_NAME, clean_name, shortened};

use self::download::Entry;
pub use self::system::System;
pub use self::uploads::{Student, Unpacked};
use self::uploads::{Upload, Uploads};
use super::BotError;
use super::file_names::is_source;
use super::files::unreadable;
use crate::common::output_files::{FINAL, LADDER_DATABASE};
use crate::common::words::count;
use crate::settings::BadSetting;

/// All that one student handed in.
#[derive(Debug)]
pub struct Submission {
    pub student: Student,
    /// What it is called as a player. No other has that name, in any letter case.
    pub player_name: String,
    /// Where it was downloaded from.
    pub system: System,
    uploads: Uploads,
}

/// A whole download.
#[derive(Debug, Default)]
pub struct Class {
    /// In the order of their names.
    pub submissions: Vec<Submission>,
    /// What the teacher is told about it, a line each.
    pub notes: Vec<String>,
}

/// How a download is read, as given on the command line.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct DownloadFlags {
    /// Where the submissions were downloaded from [default: what their names show]
    #[arg(long, value_name = "SYSTEM", ignore_case = true)]
    from: Option<System>,
}

impl DownloadFlags {
    /// For a folder of ours, with an entry named after each student.
    pub const PLAIN: DownloadFlags = DownloadFlags { from: Some(System::Plain) };
}

impl Class {
    /// Lists the download at `path`. No student's program is read yet. The name of the
    /// assignment's `entry` is never taken for one that Canvas has numbered.
    pub fn open(
        path: &Path,
        flags: &DownloadFlags,
        entry: Option<&str>,
    ) -> Result<Class, BadSetting> {
        if path.ends_with(FINAL) && !path.exists() && path.with_file_name(LADDER_DATABASE).exists()
        {
            return Err(BadSetting(format!(
                "{} is not there yet: the ladder writes it at its deadline, so wait for that, or \
                 if it was stopped then, start it again",
                path.display()
            )));
        }
        let mut warnings = Vec::new();
        let entries = download::list(path, &mut warnings)?;
        let (entries, beside) = system::find_students(entries, path, flags.from, &mut warnings)?;
        let system = flags.from.unwrap_or_else(|| System::of(&entries));
        let sorted = system.sort(entries, entry);
        let sorted = sorted.map_err(|error| error.in_file(path))?;
        let (path, kind, form) = (path.display(), system.description(), system.form());
        if sorted.students.is_empty() {
            let fix = match system {
                System::Plain => "it needs a file, a folder or a zip for each student".into(),
                _ => format!("in {kind}, {form}; if it is another kind, say which with --from"),
            };
            return Err(BadSetting(format!("{path} holds no submission; {fix}")));
        }
        // A bot that was put among the others, perhaps one that came by email, is some student's.
        let (by_hand, strays): (Vec<_>, Vec<_>) =
            sorted.strays.into_iter().partition(Entry::may_be_a_bot);
        warnings.extend(by_hand.iter().map(|entry| {
            format!("warning: {} is taken for one more student's, since {form}", entry.name)
        }));
        warnings.extend(beside.iter().chain(&strays).map(|stray| {
            format!("warning: {} is no student's, and is not graded: {form}", stray.name)
        }));
        let groups = [(system, sorted.students), (System::Plain, plain::sort(by_hand).students)];
        let submissions = with_player_names(groups);
        let students = count(submissions.len() as u64, "student");
        let read_as = format!("{path} is read as {kind}, with {students}; --from overrides that");
        Ok(Class { submissions, notes: [read_as].into_iter().chain(warnings).collect() })
    }

    /// A class of one, whose submission is the file or the folder at `path`.
    pub fn of_one(path: &Path) -> Result<Class, BadSetting> {
        fs::metadata(path).map_err(|error| BadSetting::new(unreadable(path, error)))?;
        let student = Student { name: "submission".into(), id: None, is_late: None };
        let entry = Entry::on_disk(path.into());
        let uploads = Uploads::of(vec![Upload { name: entry.name.clone(), entry }]);
        Ok(Class {
            submissions: with_player_names([(System::Plain, vec![(student, uploads)])]),
            notes: Vec::new(),
        })
    }

    /// Whether `path` is a source file, and so is plainly one bot and not a download.
    pub fn is_one_file(path: &Path) -> bool {
        path.is_file() && is_source(&path.to_string_lossy())
    }
}

impl Submission {
    /// Reads it, and unpacks it.
    pub fn unpack(&self) -> Result<Unpacked, BotError> {
        self.uploads.unpack()
    }

    /// Whether `other` is of a member of the same group, which handed in once for all.
    pub fn is_shared_with(&self, other: &Submission) -> bool {
        let names =
            |one: &Submission| Vec::from_iter(one.uploads.used.iter().map(|u| u.name.clone()));
        self.system == System::Gradescope && names(self) == names(other)
    }
}

/// The submissions of the students of each system, in the order of their names.
fn with_player_names(
    groups: impl IntoIterator<Item = (System, Vec<(Student, Uploads)>)>,
) -> Vec<Submission> {
    let mut submissions = Vec::new();
    for (system, students) in groups {
        submissions.extend(students.into_iter().map(|(student, uploads)| Submission {
            student,
            player_name: String::new(),
            system,
            uploads,
        }));
    }
    submissions.sort_by(|a, b| a.student.cmp(&b.student));
    let mut names = PlayerNames::default();
    submissions.iter_mut().for_each(|one| one.player_name = names.take(&one.student));
    submissions
}

/// The names that players have so far, in lower case.
#[derive(Default)]
struct PlayerNames {
    taken: HashSet<String>,
    /// How often each name was tried, so that many namesakes do not each count from 2 again.
    tries: HashMap<String, u32>,
}

impl PlayerNames {
    fn take(&mut self, student: &Student) -> String {
        // The id is always there, so that nobody is renamed when a student of the same name hands
        // in later.
        let id = student.id.as_ref().map(|id| format!(" ({id:.20})")).unwrap_or_default();
        let name = clean_name(&student.name).unwrap_or_else(|| "student".into());
        let numbered = |copy: u32| {
            let ending = if copy == 1 { id.clone() } else { format!("{id} #{copy}") };
            shortened(&name, MAX_NAME - ending.chars().count()) + &ending
        };
        let tries = self.tries.entry(numbered(1).to_lowercase()).or_default();
        loop {
            *tries += 1;
            let player_name = numbered(*tries);
            if self.taken.insert(player_name.to_lowercase()) {
                return player_name;
            }
        }
    }
}
