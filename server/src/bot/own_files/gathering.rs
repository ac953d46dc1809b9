//! Walking a player's folders, and deciding where each file goes in its snapshot.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use player_agent::sandbox::is_our_program;
use player_agent::{CommandLine, Kind, PlayerSpec, is_path};

use super::companions::companions;
use super::named_paths::{NamedPath, is_environment, is_installed, is_system_path, named_paths};
use super::surroundings::{self, Surroundings, is_junk, shared_folder_kind};
use super::{OwnFiles, hash_of};
use crate::bot::BotError;
use crate::bot::file_names::is_source;
use crate::bot::files::unreadable;
use crate::bot::language::Language;
use crate::common::text_file;

/// A folder with more than this is assumed to hold more than one bot's files.
const MAX_FILES: usize = 20_000;
const MAX_GB: u64 = 2;

/// Where a snapshot keeps the files from outside the folder that the player runs in.
const OUTSIDE: &str = "_outside";

/// The flags after which Java is given the folders of its code.
const CLASS_PATH: [&str; 3] = ["-cp", "-classpath", "--class-path"];

impl OwnFiles {
    /// The files of `player`. One that is not launched has none.
    pub fn of(player: &PlayerSpec, surroundings: &Surroundings) -> Result<OwnFiles, BotError> {
        let (kind, has_dir) = (&player.located(), player.kind.folder().is_some());
        match (kind, kind.command()) {
            (Kind::Bot(path), _) => {
                let place = fs::canonicalize(path).map_err(|why| unreadable(path.as_ref(), why))?;
                if place.is_dir() {
                    return Gathering::new(&place, surroundings)?.of_folder();
                }
                let name = place.file_name().unwrap_or_default().to_string_lossy();
                Gathering::new(place.parent().unwrap_or(&place), surroundings)?.of_file(&name)
            }
            (_, Some(command)) => {
                if let Some(hint) = command.hint_to_quote() {
                    return Err(BotError::Unquoted(hint));
                }
                let base = Path::new(kind.folder().unwrap_or("."));
                Gathering::new(base, surroundings)?.of_command(command, has_dir)
            }
            _ => Ok(OwnFiles::default()),
        }
    }
}

/// The paths that a command names.
struct SortedPaths {
    /// Those that go into the snapshot, each with its real path.
    own: Vec<(NamedPath, PathBuf)>,
    /// Those that must be rewritten in the command, each with its replacement.
    rewrites: Vec<(NamedPath, PathBuf)>,
}

/// The state of a walk over one player's files. Every path in it is canonical.
struct Gathering<'a> {
    surroundings: &'a Surroundings,
    /// The folders that have been walked.
    folders: Vec<PathBuf>,
    /// The folders outside `own.base` that it has files in.
    outside: Vec<PathBuf>,
    /// The programs and the scripts that it names.
    code: Vec<PathBuf>,
    bytes: u64,
    own: OwnFiles,
}

impl<'a> Gathering<'a> {
    fn new(base: &Path, surroundings: &'a Surroundings) -> Result<Gathering<'a>, BotError> {
        let base = base.canonicalize().map_err(|_| BotError::NoFolder(base.into()))?;
        let (folders, outside, code, bytes) = Default::default();
        let own = OwnFiles { base, ..OwnFiles::default() };
        Ok(Gathering { surroundings, folders, outside, code, bytes, own })
    }

    /// The files of a `bot:` that is a whole folder.
    fn of_folder(mut self) -> Result<OwnFiles, BotError> {
        self.add_folder(&self.own.base.clone())?;
        self.finish()
    }

    /// The files of a `bot:` that is the file `name`. A source file has those beside it too.
    fn of_file(mut self, name: &str) -> Result<OwnFiles, BotError> {
        let (base, file) = (self.own.base.clone(), self.own.base.join(name));
        self.code.push(file.clone());
        self.add_file(name.into(), &file)?;
        // Many keep a first bot in their home folder, which is fine if it uses nothing there.
        if is_source(name) && (shared_folder_kind(&base).is_none() || !companions(&file).is_empty())
        {
            self.add_folder(&base)?;
        }
        self.finish()
    }

    /// The files of `command`. If it was given `dir=`, all of that folder is its own.
    fn of_command(mut self, command: &CommandLine, has_dir: bool) -> Result<OwnFiles, BotError> {
        let (base, mut argv) = (self.own.base.clone(), command.argv().to_vec());
        let has_flag = |flags: &[&str]| command.argv().iter().any(|arg| flags.contains(&&**arg));
        let SortedPaths { own, mut rewrites } = self.sort_named_paths(command, has_dir);
        // A command such as `java Player` or `python3 -m bot` finds its code in the current folder.
        let may_use_base = self.code.is_empty() && !has_flag(&CLASS_PATH);
        let must_use_base =
            own.is_empty() && command.starts_a_runtime() && !has_flag(&["-c", "-e"]);
        if has_dir || (may_use_base && (must_use_base || shared_folder_kind(&base).is_none())) {
            self.add_folder(&base)?;
        }
        for folder in self.code.clone().iter().filter_map(|file| file.parent()) {
            self.add_folder(folder)?;
        }
        for (named, path) in own {
            let name = self.name_of(&path);
            match path.is_dir() {
                true => self.add_folder(&path)?,
                false => self.add_file(name.clone(), &path)?,
            }
            let text = &argv[named.arg][named.part.clone()];
            let is_found = named.arg > 0 || is_path(text);
            if !is_found || Path::new(".").join(text) != Path::new(".").join(&name) {
                rewrites.push((named, Path::new(".").join(name)));
            }
        }
        // From the right, so that each part is still where it was found.
        rewrites.sort_by_key(|(named, _)| std::cmp::Reverse(named.part.start));
        for (named, path) in rewrites {
            argv[named.arg].replace_range(named.part, &path.to_string_lossy());
        }
        self.own.argv = argv;
        self.finish()
    }

    /// Decides, for each path that `command` names, whether it goes into the snapshot.
    fn sort_named_paths(&mut self, command: &CommandLine, has_dir: bool) -> SortedPaths {
        let (mut own, mut rewrites) = (Vec::new(), Vec::new());
        for named in named_paths(command, &self.own.base) {
            let text = &command.argv()[named.arg][named.part.clone()];
            let is_runtime = named.arg == 0 && command.starts_a_runtime();
            let is_class_path =
                named.arg > 0 && CLASS_PATH.contains(&&*command.argv()[named.arg - 1]);
            let Ok(path) = named.path.canonicalize() else { continue };
            let is_code =
                is_class_path || (path.is_file() && (self.code.is_empty() || is_program(&path)));
            if is_runtime || is_installed(&named.path) {
                if named.arg == 0 && !is_runtime && !is_system_path(&path) && !is_our_program(&path)
                {
                    self.note_in_place("its program", &path);
                }
            } else if !self.may_have(&path, has_dir) {
                // It is not the player's own, so it is neither copied nor hashed.
            } else if !is_code && !self.surroundings.is_confined && Path::new(text).is_absolute() {
                // It may be where the program writes, which must not go into a snapshot.
                self.note_in_place(text, &path);
            } else if is_code
                || path.is_file()
                || self.code.is_empty()
                || !self.surroundings.is_strict
            {
                self.code.extend((is_code && path.is_file()).then(|| path.clone()));
                own.push((named, path));
                continue;
            }
            // It stays where it is, and must be found from the snapshot.
            let is_linked = has_dir && !text.contains("..");
            let is_a_path = is_path(text) || (named.arg > 0 && path.is_file());
            if is_a_path && Path::new(text).is_relative() && !is_linked {
                // A venv's Python is a link, and knows its venv only by the link's path.
                let folder = named.path.parent().and_then(|folder| folder.canonicalize().ok());
                let absolute =
                    folder.zip(named.path.file_name()).map(|(folder, name)| folder.join(name));
                rewrites.push((named, absolute.unwrap_or(path)));
            }
        }
        SortedPaths { own, rewrites }
    }

    fn note_in_place(&mut self, name: &str, path: &Path) {
        let hash = path.is_file().then(|| hash_of(path).ok()).flatten();
        self.own.in_place.extend(hash.map(|hash| (name.into(), hash)));
    }

    /// Whether what a command names at `path` may go into the snapshot.
    fn may_have(&self, path: &Path, has_dir: bool) -> bool {
        let is_outside = !path.starts_with(&self.own.base);
        let is_refused = (self.surroundings.is_strict && has_dir && is_outside)
            || (!self.code.is_empty() && self.is_another_players(path))
            || self.surroundings.is_within_ours(path, &self.own.base)
            || is_environment(path);
        !is_refused && (path.is_file() || (path.is_dir() && shared_folder_kind(path).is_none()))
    }

    /// Where `path` goes in the snapshot, which stands for the folder that the player runs in.
    fn name_of(&mut self, path: &Path) -> PathBuf {
        if let Ok(inside) = path.strip_prefix(&self.own.base) {
            return inside.into();
        }
        let known = self.outside.iter().position(|folder| path.starts_with(folder));
        let at = known.unwrap_or_else(|| {
            let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
            self.outside.push(folder.into());
            self.outside.len() - 1
        });
        let inside = path.strip_prefix(&self.outside[at]).unwrap_or(path);
        Path::new(OUTSIDE).join((at + 1).to_string()).join(inside).components().collect()
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), BotError> {
        if self.folders.iter().any(|known| known == folder) {
            return Ok(());
        }
        if let Some(what) = shared_folder_kind(folder) {
            return Err(BotError::NotOneBots { folder: folder.into(), what: format!("is {what}") });
        }
        self.folders.push(folder.into());
        let name = self.name_of(folder);
        self.walk(&name, &mut vec![folder.into()])
    }

    /// Adds the contents of the last folder of `stack`, under `name`. The earlier folders are those
    /// that led to it.
    fn walk(&mut self, name: &Path, stack: &mut Vec<PathBuf>) -> Result<(), BotError> {
        let folder = stack[stack.len() - 1].clone();
        self.own.folders.insert(name.into());
        // What we cannot read, the player could not read either.
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let Ok(path) = entry.path().canonicalize() else { continue };
            let name = name.join(entry.file_name());
            let escapes = self.surroundings.is_strict && !path.starts_with(&stack[0]);
            if is_environment(&path) || escapes || is_our_program(&path) {
                self.own.links.insert(name, path);
            } else if is_junk(&entry.path()) {
                continue;
            } else if self.surroundings.is_ours(&path) || self.is_another_players(&path) {
                self.own.left_out.insert(name, path);
            } else if path.is_file() {
                self.add_file(name, &path)?;
            } else if path.is_dir()
                && !stack.iter().any(|above| above.starts_with(&path))
                && shared_folder_kind(&path).is_none()
                && !surroundings::is_build_output(&folder)
            {
                stack.push(path);
                self.walk(&name, stack)?;
                stack.pop();
            }
        }
        Ok(())
    }

    fn is_another_players(&self, path: &Path) -> bool {
        self.surroundings.taken.contains(path) && !self.code.iter().any(|own| own.starts_with(path))
    }

    fn add_file(&mut self, name: PathBuf, path: &Path) -> Result<(), BotError> {
        let Ok(metadata) = fs::File::open(path).and_then(|file| file.metadata()) else {
            return Ok(());
        };
        self.own.left_out.remove(&name);
        if self.own.files.insert(name, (path.into(), String::new())).is_none() {
            self.bytes += metadata.len();
        }
        if self.own.files.len() <= MAX_FILES && self.bytes <= MAX_GB << 30 {
            return Ok(());
        }
        let folder = self.folders.last().map_or(path, PathBuf::as_path).into();
        let what = format!("holds more than {MAX_FILES} files or {MAX_GB} GB");
        Err(BotError::NotOneBots { folder, what })
    }

    /// Adds the other players that its code imports. A new version of a bot may import the old one.
    fn add_imported_players(&mut self) -> Result<(), BotError> {
        let mut unread = self.code.clone();
        let mut seen: BTreeSet<PathBuf> = unread.iter().cloned().collect();
        while let Some(file) = unread.pop() {
            let Some(language) = Language::of(&file.to_string_lossy()) else { continue };
            let text = text_file::read(&file).unwrap_or_default();
            let used = language.used_names(&text);
            let is_used =
                |path: &Path| path.file_stem().is_some_and(|stem| used.iter().any(|w| stem == *w));
            for (name, path) in self.own.left_out.clone() {
                if is_used(&path) && !self.surroundings.is_ours(&path) {
                    self.own.left_out.remove(&name);
                    match path.is_dir() {
                        true => self.walk(&name, &mut vec![path])?,
                        false => self.add_file(name, &path)?,
                    }
                }
            }
            let sources = self.own.files.values().map(|(path, _)| path);
            unread
                .extend(sources.filter(|path| is_used(path) && seen.insert(path.into())).cloned());
        }
        Ok(())
    }

    fn finish(mut self) -> Result<OwnFiles, BotError> {
        if !self.surroundings.is_strict && !self.own.left_out.is_empty() {
            self.add_imported_players()?;
        }
        for (path, hash) in self.own.files.values_mut() {
            *hash = hash_of(path).map_err(|error| unreadable(path, error))?;
        }
        Ok(self.own)
    }
}

/// Whether the file at `path` is code, which may look for files beside itself.
fn is_program(path: &Path) -> bool {
    let name = path.to_string_lossy();
    is_source(&name) || name.ends_with(".jar") || which::which(path).is_ok()
}
