//! `add` and `entry`: the teacher's files, read and checked.

use std::collections::BTreeSet;
use std::path::Path;

use player_agent::real_path;

use super::Expectations;
use crate::bot::BotError;
use crate::bot::copy::Copies;
use crate::bot::file_names::{file_name, folders_above, is_source};
use crate::bot::files::{Files, copied_as};
use crate::bot::language::{self, Language, pattern, python_program};
use crate::bot::manifest::Manifest;
use crate::bot::recipe::{Build, Listing, Named, Recipe};
use crate::bot::sources::{Source, Sources};
use crate::settings::BadSetting;
use crate::settings::file::parse_table;

/// The teacher's part of every submission.
#[derive(Default)]
pub struct Added {
    pub(super) files: Files,
    /// The names by which `files` use files that are not among them, such as the student's.
    pub(super) wanted: BTreeSet<String>,
    /// The path of one of `files`, or else of a file that students hand in.
    pub(super) entry: Option<String>,
}

fn refused(problem: String) -> BotError {
    BotError::Assignment(problem)
}

impl Added {
    /// Reads the files that `expectations` name. `copies` is the folder of the built submissions.
    pub fn read(expectations: &Expectations, copies: Option<&Path>) -> Result<Added, BotError> {
        let mut files = Files::default();
        for path in &expectations.add {
            if copies.is_some_and(|copies| real_path(copies).starts_with(real_path(path))) {
                let fix = "add only the files that students' code needs";
                return Err(refused(format!("add has {path:?}, which holds the results; {fix}")));
            }
            add_path(&mut files, path)
                .map_err(|error| refused(format!("cannot add {}: {error}", path.display())))?;
        }
        let is_assignment = |name: &&str| {
            name.ends_with(".toml")
                && parse_table(&files.text(name)).is_ok_and(|keys| keys.contains_key("opponent"))
        };
        if let Some(name) = files.names().find(is_assignment) {
            let fix = "every bot could read its seed, so keep it elsewhere";
            return Err(refused(format!("add has the assignment {name}; {fix}")));
        }
        let manifest =
            Manifest::of(&files).map_err(|error| refused(format!("the added {error}")))?;
        if manifest.run.is_some() && expectations.entry.is_some() {
            return Err(refused("the added bot.toml has run, and entry is set; keep one".into()));
        }
        let entry = expectations.entry.as_deref().map(|entry| entry_path(entry, &files));
        Ok(Added { wanted: wanted_names(&files), entry: entry.transpose()?, files })
    }

    /// What tells these files and this entry point from any others, unless there are none.
    pub fn variant(&self) -> Option<String> {
        let entry = self.entry.as_deref().unwrap_or_default();
        (!self.is_empty()).then(|| format!("{} {entry}", self.files.digest()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entry.is_none() && self.files.names().next().is_none()
    }

    /// The entry point, if it is one of the teacher's files.
    pub(super) fn harness(&self) -> Option<&str> {
        self.entry.as_deref().filter(|entry| self.files.get(entry).is_some())
    }

    /// Refuses a syntax error in the teacher's own source files.
    pub fn check_sources(&self, copies: &Copies) -> anyhow::Result<()> {
        let sources = Sources::of(&self.files);
        let paths_in = |language| {
            let own = sources.iter().filter(move |source| source.language == language);
            own.map(|source| &*source.path).filter(|path| !language::is_header(path))
        };
        let command = |start: &[&str], paths: &[&str]| {
            let paths = paths.iter().map(|path| format!("./{path}"));
            vec![vec![start.iter().map(|word| word.to_string()).chain(paths).collect()]]
        };
        let scripts: Vec<&str> = paths_in(Language::Python).collect();
        if !scripts.is_empty() {
            refuse_errors(
                copies,
                &self.files,
                &command(&[python_program(), "-m", "py_compile"], &scripts),
            )?;
        }
        for path in paths_in(Language::JavaScript) {
            refuse_errors(copies, &self.files, &command(&["node", "--check"], &[path]))?;
        }
        // One build compiles every file of its language.
        let compiled = [Language::Java, Language::C, Language::CPlusPlus];
        for path in compiled.into_iter().filter_map(|language| paths_in(language).next()) {
            let mut files = self.files.clone();
            let recipe = Recipe::of(&mut files, Named::Entry(path), Listing::default())?;
            if !recipe.is_given() {
                refuse_errors(copies, &files, &recipe.builds)?;
            }
        }
        Ok(())
    }
}

/// Refuses `files` if `builds` fail for a reason other than that the student's part is missing.
fn refuse_errors(copies: &Copies, files: &Files, builds: &[Build]) -> Result<(), BadSetting> {
    let Err(BotError::Build { output, faulty_file, .. }) = copies.try_build(files, builds) else {
        return Ok(());
    };
    let is_faulty = pattern!(r"(Syntax|Indentation|Tab)Error").is_match(&output)
        || (faulty_file.is_some() && !output.contains("cannot find symbol"));
    let problem = format!("an added file has an error; correct it\n{}", output.trim_end());
    if is_faulty { Err(BadSetting(problem)) } else { Ok(()) }
}

/// Adds the file or the folder at `path` under its last name, as `cp -r` does.
fn add_path(files: &mut Files, path: &Path) -> anyhow::Result<()> {
    let Some(top) = path.file_name() else { anyhow::bail!("give it by its name") };
    for file in copied_as(path, top.as_ref()) {
        let (name, place) = file.map_err(|error| match error.io_error() {
            Some(cause) if error.depth() == 0 => anyhow::anyhow!("{cause}; correct add"),
            _ => error.into(),
        })?;
        anyhow::ensure!(files.get(&name).is_none(), "{name} is added twice; keep one");
        files.add_file(&name, &place)?;
    }
    Ok(())
}

/// The path that `entry` has once the teacher's `files` are added.
fn entry_path(entry: &str, files: &Files) -> Result<String, BotError> {
    let given = entry.trim().replace('\\', "/");
    let given = given.trim_start_matches("./");
    if !is_source(given) {
        return Err(refused(format!(
            "entry is {entry:?}, which is no source file in {}; to run a command, add a bot.toml",
            language::NAMES
        )));
    }
    // It may be written as it is in `add`, with the folders that the copy does not have.
    let tails = folders_above(given).map(|folder| &given[folder.len()..]);
    if let Some(name) = tails.into_iter().find(|name| files.get(name).is_some()) {
        return Ok(name.into());
    }
    let is_near = |name: &&str| file_name(name).eq_ignore_ascii_case(file_name(given));
    match files.names().find(is_near) {
        Some(near) => {
            Err(refused(format!("entry is {entry:?}, which is not added; did you mean {near}?")))
        }
        None => Ok(given.into()),
    }
}

/// See [`Added::wanted`].
fn wanted_names(files: &Files) -> BTreeSet<String> {
    let sources = Sources::of(files);
    let mut wanted: BTreeSet<String> = sources.iter().flat_map(Source::used_names).collect();
    // Code may also load a file by its path, and a `bot.toml` may compile one.
    let by_path = pattern!(r"([\w-]+)\.(?:py|[mc]?js|pl|java|c|cpp|cc|cxx)\b");
    let quoted = pattern!(r#""[^"\n]*"|'[^'\n]*'"#);
    let manifest = files.manifest().map(|name| files.text(name));
    for text in sources.iter().map(|source| &source.text).chain(&manifest) {
        let paths = quoted.find_iter(text).flat_map(|it| by_path.captures_iter(it.as_str()));
        wanted.extend(paths.map(|path| path[1].to_owned()));
    }
    wanted.retain(|name| !["import", "from", "as", "include", "require"].contains(&&**name));
    wanted
}
