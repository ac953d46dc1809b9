//! The commands that build a bot and run it.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;

use super::BotError;
use super::entry::{self, Source};
use super::file_names::stem_and_extension;
use super::files::Files;
use super::language::{JavaFile, Language, is_header};
use super::manifest::Manifest;

/// The folder in a bot's copy for the output of our own builds. It cannot clash with the bot's
/// files, since hidden ones are left out.
pub const BUILT: &str = ".built";

#[derive(Debug)]
pub struct Recipe {
    pub build: Option<Vec<String>>,
    run: Run,
    /// The kind of player that it is once built.
    pub protocol: &'static str,
}

#[derive(Debug)]
enum Run {
    Command(Vec<String>),
    /// What a C or C++ compiler made.
    Executable,
    JavaClass(String),
}

impl Recipe {
    /// The recipe for `files`, which may be renamed or rewritten to suit their compiler. `named` is
    /// the entry point if the user named it, and then the other files are only there to be used.
    pub fn of(files: &mut Files, named: Option<&str>) -> Result<Recipe, BotError> {
        let Manifest { build, run, protocol } = Manifest::of(files)?;
        if let Some(argv) = run {
            return Ok(Recipe { build, run: Run::Command(argv), protocol });
        }
        let mut sources = entry::sources(files);
        sources.retain(|source| named.is_none_or(|named| source.path == named));
        let entry = entry::find(&sources, files)?;
        let is_linked = |source: &&Source| source.path == entry.path || !source.is_test;
        let linked: Vec<&Source> = sources.iter().filter(is_linked).collect();
        let (build, run) = match (entry.language.interpreter(), entry.language) {
            (Some(program), _) => (None, Run::Command(vec![program.into(), argument(&entry.path)])),
            (None, Language::Java) => java(files, entry, &linked)?,
            (None, _) => (Some(c_or_cpp(files, entry, &linked)), Run::Executable),
        };
        Ok(Recipe { build, run, protocol })
    }

    /// The command that runs it. `copy` is where it was built, as seen from where it runs.
    pub fn run_command(&self, copy: &str) -> Vec<String> {
        match &self.run {
            Run::Command(argv) => argv.clone(),
            Run::Executable => vec![format!("{copy}/{BUILT}/bot{EXE_SUFFIX}")],
            Run::JavaClass(name) => strings(["java", "-cp", &format!("{copy}/{BUILT}"), name]),
        }
    }
}

fn strings<const N: usize>(args: [&str; N]) -> Vec<String> {
    args.map(String::from).into()
}

/// `path`, so that no tool takes it for an option.
fn argument(path: &str) -> String {
    if path.starts_with(['-', '@', '+']) { format!("./{path}") } else { path.into() }
}

fn c_or_cpp(files: &Files, entry: &Source, linked: &[&Source]) -> Vec<String> {
    let is_part = |source: &&&Source| {
        matches!(source.language, Language::C | Language::CPlusPlus)
            && (source.path == entry.path || !source.has_main)
    };
    let parts: Vec<_> = linked.iter().filter(is_part).collect();
    let mut command = match parts.iter().any(|part| part.language == Language::CPlusPlus) {
        // That is C++20, by the name that older compilers know too.
        true => strings(["c++", "-std=gnu++2a"]),
        false => strings(["cc"]),
    };
    command.extend(strings(["-O2", "-pthread", "-o", &format!("{BUILT}/bot{EXE_SUFFIX}")]));
    let headers = files.names().filter(|name| is_header(name));
    let folders: BTreeSet<&str> =
        headers.filter_map(|name| Some(name.split_once('/')?.0)).collect();
    command
        .extend(["."].into_iter().chain(folders).map(|folder| format!("-I{}", argument(folder))));
    command.extend(parts.iter().map(|part| argument(&part.path)));
    command.push("-lm".into());
    command
}

/// `javac` refuses a BOM, and a public class in a file of another name, as a download gives it.
fn java(
    files: &mut Files,
    entry: &Source,
    linked: &[&Source],
) -> Result<(Option<Vec<String>>, Run), BotError> {
    let main_class = JavaFile::read(&files.text(&entry.path)).main_class;
    let mut command = strings(["javac", "-encoding", "UTF-8", "-sourcepath", ".", "-d", BUILT]);
    for source in linked.iter().filter(|source| source.language == Language::Java) {
        let text = files.text(&source.path);
        let folder = source.path.rfind('/').map_or("", |slash| &source.path[..=slash]);
        let class =
            JavaFile::read(&text).public_class.filter(|class| !class.contains(['/', '\\', ':']));
        let required = class.map(|class| format!("{folder}{class}.java"));
        let path = required.filter(|required| linked.iter().all(|other| other.path != *required));
        let path = path.unwrap_or_else(|| source.path.clone());
        files.remove(&source.path);
        files.insert(&path, text.into())?;
        if !path.ends_with("module-info.java") {
            command.push(argument(&path));
        }
    }
    // With no main method it is still built, since an error in it may be why we saw none.
    let stem = stem_and_extension(&entry.path).0;
    Ok((Some(command), Run::JavaClass(main_class.unwrap_or_else(|| stem.into()))))
}
