//! A class's submissions: a folder or a zip, with an entry or several for each student.

mod names;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use player_agent::Kind;
use protocol::text::{MAX_NAME, clean_name};

pub use self::names::Student;
use self::names::{Entry, without_upload_number};
use super::BotError;
use super::archive::{self, Archive};
use super::builder::Builder;
use super::file_names::{is_junk, is_zip, stem_and_extension};
use super::files::{Files, unreadable};
use super::language::{Language, is_header};
use crate::settings::BadSetting;

/// All that one student handed in.
#[derive(Debug)]
pub struct Submission {
    pub student: Student,
    /// What it is called as a player. No other has that name, in any letter case.
    pub player_name: String,
    /// The folder or the zip that it is in.
    download: PathBuf,
    parts: Vec<Part>,
}

/// Something in a download, and its path among its student's files.
#[derive(Debug)]
enum Part {
    File(String, PathBuf),
    Folder(PathBuf),
    Zipped(String, usize),
}

/// A whole download.
#[derive(Debug, Default)]
pub struct Class {
    /// In the order of their names.
    pub submissions: Vec<Submission>,
    /// The entries of a zip that are outside every student's folder, and outside its own.
    pub strays: Vec<String>,
}

impl Class {
    /// Lists the download at `path`. No student's file is read yet.
    pub fn open(path: &Path) -> Result<Class, BadSetting> {
        let mut class = Class::default();
        let parts =
            if path.is_dir() { list_folder(path) } else { list_zip(path, &mut class.strays) };
        let parts = parts.map_err(|error| match error {
            BotError::BadZip(why) => BadSetting(format!(
                "{} is neither a folder nor a zip ({why}); name the folder of all the submissions",
                path.display()
            )),
            other => BadSetting::new(other),
        })?;
        let mut by_student: BTreeMap<Student, Vec<Part>> = BTreeMap::new();
        for (student, part) in parts {
            by_student.entry(student).or_default().push(part);
        }
        for (student, parts) in by_student {
            class.add(student, path, parts);
        }
        if class.submissions.is_empty() {
            let fix = "it needs a file, a folder or a zip for each student";
            return Err(BadSetting(format!("{} holds no submission; {fix}", path.display())));
        }
        Ok(class)
    }

    /// A class of one, whose submission is the file or the folder at `path`.
    pub fn of_one(path: &Path) -> Result<Class, BadSetting> {
        let metadata =
            fs::metadata(path).map_err(|error| BadSetting::new(unreadable(path, error)))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        let part = if metadata.is_dir() {
            Part::Folder(path.into())
        } else {
            Part::File(name, path.into())
        };
        let mut class = Class::default();
        class.add(Student { name: "submission".into(), id: None, is_late: None }, path, vec![part]);
        Ok(class)
    }

    fn add(&mut self, student: Student, download: &Path, parts: Vec<Part>) {
        // The id is always there, so that nobody is renamed when a student of the same name hands
        // in later.
        let id = student.id.as_ref().map(|id| format!(" ({id:.20})")).unwrap_or_default();
        let name = clean_name(&student.name).unwrap_or_else(|| "student".into());
        let named = |ending: String| {
            let room = MAX_NAME - ending.chars().count();
            name.chars().take(room).collect::<String>() + &ending
        };
        let is_free = |name: &String| {
            self.submissions.iter().all(|one| one.player_name.to_lowercase() != name.to_lowercase())
        };
        let endings = [id.clone()].into_iter().chain((2..).map(|copy| format!("{id} #{copy}")));
        let player_name = endings.map(named).find(is_free).unwrap_or_default();
        self.submissions.push(Submission {
            student,
            player_name,
            download: download.into(),
            parts,
        });
    }
}

impl Submission {
    /// Reads it, and unpacks it.
    pub fn files(&self) -> Result<Files, BotError> {
        let (mut files, mut opened) = (Files::default(), None);
        for part in &self.parts {
            match part {
                Part::File(name, path) => files.add_file(name, path)?,
                Part::Folder(path) => files.add_folder(path, |_| true)?,
                Part::Zipped(name, index) => {
                    let archive = opened.take().map_or_else(|| open_zip(&self.download), Ok)?;
                    opened.insert(archive).add_to(&mut files, *index, name)?;
                }
            }
        }
        if self.student.is_late.is_some() {
            undo_upload_numbers(&mut files)?;
        }
        archive::extract_bot(files)
    }

    /// The name that is used as the path of a submission with these `files`. A tournament
    /// identifies a player by it, so a changed submission is a new player, and one that is only
    /// zipped again is not.
    pub fn path_of(files: &Result<Files, BotError>) -> String {
        format!("submission-{}", files.as_ref().map_or("unread".into(), Files::digest))
    }

    pub fn build(&self, builder: &Builder) -> Result<Kind, BotError> {
        let files = self.files();
        let path = Submission::path_of(&files);
        builder.build_handed_in(files?, &path)
    }
}

/// Renames each file to the name that the student's code knows it by. A file of data keeps the
/// other name too, since that may be its own.
fn undo_upload_numbers(files: &mut Files) -> Result<(), BotError> {
    let numbered = |name: &str| Some((name.to_owned(), without_upload_number(name)?));
    let renamings: Vec<_> =
        files.names().filter(|name| !is_zip(name)).filter_map(numbered).collect();
    for (name, plain) in &renamings {
        let is_alone = renamings.iter().filter(|other| other.1 == *plain).count() == 1;
        if is_alone && files.get(plain).is_none() {
            let is_code = Language::of(name).is_some() || is_header(name);
            let bytes = if is_code { files.remove(name) } else { files.get(name).map(Vec::from) };
            files.insert(plain, bytes.unwrap_or_default())?;
        }
    }
    Ok(())
}

fn list_folder(folder: &Path) -> Result<Vec<(Student, Part)>, BotError> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| unreadable(folder, error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut parts = Vec::new();
    for entry in entries {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if !is_junk(&name) && (path.is_dir() || path.is_file()) {
            let Entry { student, file } = Entry::named(&name, path.is_dir());
            parts.push((
                student,
                if path.is_dir() { Part::Folder(path) } else { Part::File(file, path) },
            ));
        }
    }
    Ok(parts)
}

fn open_zip(path: &Path) -> Result<Archive<BufReader<File>>, BotError> {
    Archive::open(BufReader::new(File::open(path).map_err(|error| unreadable(path, error))?))
}

fn list_zip(path: &Path, strays: &mut Vec<String>) -> Result<Vec<(Student, Part)>, BotError> {
    let mut entries = open_zip(path)?.entries();
    entries.retain(|(_, name)| {
        let top = archive::parts(name).first().copied().unwrap_or_default();
        let is_stray = name.starts_with('/') || archive::climbs(top);
        strays.extend(is_stray.then(|| name.clone()));
        !is_stray && !top.is_empty() && !is_junk(top)
    });
    let depth = usize::from(has_wrapper(&entries, path));
    let mut parts = Vec::new();
    for (index, name) in &entries {
        let within = archive::parts(name);
        let Some((top, rest)) = within[depth..].split_first() else { continue };
        if *top == ".." {
            strays.push(name.clone());
        } else if !is_junk(top) {
            let is_folder = !rest.is_empty() || name.ends_with('/');
            let Entry { student, file } = Entry::named(top, is_folder);
            let slash = if name.ends_with('/') { "/" } else { "" };
            let own = if is_folder { format!("./{}{slash}", rest.join("/")) } else { file };
            parts.push((student, Part::Zipped(own, *index)));
        }
    }
    Ok(parts)
}

/// Whether the zip at `path` was made from a folder of submissions, and has that folder at its top.
/// If not, a lone folder there is the only student's.
fn has_wrapper(entries: &[(usize, String)], path: &Path) -> bool {
    let names: Vec<Vec<&str>> = entries.iter().map(|(_, name)| archive::parts(name)).collect();
    let Some(top) = names.iter().find(|name| name.len() > 1).map(|name| name[0]) else {
        return false;
    };
    let has_id = |name: &str| Entry::named(name, true).student.id.is_some();
    let holds_a_student = |name: &Vec<&str>| {
        name.len() > 2 || name.get(1).is_some_and(|entry| is_zip(entry) || has_id(entry))
    };
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    names.iter().all(|name| name[0] == top)
        && !has_id(top)
        && (stem_and_extension(&file_name).0 == top || names.iter().any(holds_a_student))
}
