//! Building and running Java, with its jars and its resources on the class path.

use std::collections::{BTreeMap, BTreeSet};

use super::{BUILT, Build, Listing, Program, argument, path_from, strings, without_repeats};
use crate::bot::BotError;
use crate::bot::file_names::{folder_of, folders_above, stem_and_extension};
use crate::bot::files::Files;
use crate::bot::language::{JavaFile, Language};
use crate::bot::sources::Source;

/// What separates the entries of a class path.
pub(super) const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// What Maven, Gradle and the editors call a folder of resources.
const RESOURCE_FOLDERS: [&str; 2] = ["resources/", "res/"];

pub(super) fn builds(
    program: &Program<'_>,
    is_alone: bool,
    class_path: &[String],
    files: &mut Files,
) -> Result<Vec<Build>, BotError> {
    let mut javac = strings(["javac", "-encoding", "UTF-8", "-sourcepath", ".", "-d", BUILT]);
    if !class_path.is_empty() {
        let entries: Vec<String> = class_path.iter().map(|path| path_from("", path)).collect();
        javac.extend(["-cp".into(), argument(&entries.join(SEPARATOR))]);
    }
    let choices = program.choices_of_sources(is_alone);
    let mut paths = BTreeMap::new();
    for source in choices.iter().flatten() {
        if !paths.contains_key(&source.path) {
            paths.insert(&source.path, make_acceptable(source, files)?);
        }
    }
    let build = |sources: &Vec<&Source>| {
        let sources = sources.iter().filter(|source| source.stem() != "module-info");
        let paths = sources.map(|source| argument(&paths[&source.path]));
        vec![javac.iter().cloned().chain(paths).collect()]
    };
    Ok(without_repeats(choices.iter().map(build)))
}

/// Rewrites `source` in `files`, and returns its new path. `javac` refuses a BOM, and a public
/// class in a file of another name, as a download gives it.
fn make_acceptable(source: &Source, files: &mut Files) -> Result<String, BotError> {
    let class = JavaFile::read(&source.text).public_class;
    let class = class.filter(|class| !class.contains(['/', '\\', ':']));
    let required = class.map(|class| format!("{}{class}.java", folder_of(&source.path)));
    let path = required.filter(|required| files.get(required).is_none());
    let path = path.unwrap_or_else(|| source.path.clone());
    files.remove(&source.path);
    files.insert(&path, source.text.clone().into())?;
    Ok(path)
}

/// With no main method it is still built, since an error in it may be why we saw none.
pub(super) fn main_class(program: &Program<'_>) -> String {
    JavaFile::read(&program.entry.text).main_class.unwrap_or_else(|| program.entry.stem().into())
}

/// The folders and the jars that a program needs besides its own classes.
pub(super) fn class_path(program: &Program<'_>, files: &Files, listing: &Listing) -> Vec<String> {
    let mut class_path = Vec::new();
    if loads_resources(program) || uses_class_files(program, files) {
        let above = program.reached.iter().flat_map(|source| folders_above(&source.path).rev());
        let above = without_repeats(above);
        let named = above.iter().flat_map(|at| RESOURCE_FOLDERS.map(|name| format!("{at}{name}")));
        class_path.extend(named.filter(|folder| listing.has_folder(folder)));
        // One of these is where its packages start.
        class_path.extend(above.into_iter().map(String::from));
    }
    class_path.extend(files.names().filter(|name| extension(name) == "jar").map(String::from));
    class_path.retain(|path| !path.contains(SEPARATOR));
    class_path
}

/// `my/bot/`, if the entry point is of the package `my.bot`, yet is in the top folder. A resource
/// is found only in the folder of its package.
pub(super) fn outer_packages(program: &Program<'_>) -> Option<String> {
    let package = JavaFile::read(&program.entry.text).package_path;
    let outer = package.strip_suffix(folder_of(&program.entry.path))?;
    (!outer.is_empty() && loads_resources(program)).then(|| outer.into())
}

fn loads_resources(program: &Program<'_>) -> bool {
    let signs = ["getResource", "getSystemResource", "ResourceBundle", "ServiceLoader"];
    program.sources_in(Language::Java).any(|one| signs.iter().any(|sign| one.text.contains(sign)))
}

/// Whether it uses a class that it has only in compiled form, as a course may hand one out.
fn uses_class_files(program: &Program<'_>, files: &Files) -> bool {
    let compiled = files.names().filter(|name| extension(name) == "class");
    let mut compiled: BTreeSet<&str> = compiled.map(|name| stem_and_extension(name).0).collect();
    if compiled.is_empty() {
        return false;
    }
    for class in program.sources_in(Language::Java).flat_map(Source::names) {
        compiled.remove(&*class);
    }
    program.reached.iter().flat_map(|one| one.used_names()).any(|name| compiled.contains(&*name))
}

fn extension(path: &str) -> String {
    stem_and_extension(path).1
}
