//! Where a bot expects to start: in the folder from which the paths in its code lead to its files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Program;
use crate::bot::file_names::{file_name, folder_of, folders_above, is_junk, is_source_or_header};
use crate::bot::files::{Files, is_document};
use crate::bot::language::pattern;

/// What files a bot has, including those that are not read into memory.
#[derive(Default)]
pub struct Listing {
    names: BTreeSet<String>,
    /// The folder that it plays in, if that is its author's own.
    in_place: Option<PathBuf>,
}

impl Listing {
    /// For a bot that plays in a copy of these `files`, and of `others`.
    pub fn of_copy(files: &Files, others: impl IntoIterator<Item = String>) -> Listing {
        Listing { names: files.names().map(String::from).chain(others).collect(), in_place: None }
    }

    /// For a bot that plays in `folder`.
    pub fn of_folder(folder: &Path) -> Listing {
        Listing { in_place: folder.canonicalize().ok(), ..Listing::default() }
    }

    pub(super) fn has_file(&self, path: &str) -> bool {
        self.names.contains(path)
            || self.in_place.as_ref().is_some_and(|at| at.join(path).is_file())
    }

    /// `folder` ends with a `/`.
    pub(super) fn has_folder(&self, folder: &str) -> bool {
        self.names.range(folder.to_owned()..).next().is_some_and(|name| name.starts_with(folder))
            || self.in_place.as_ref().is_some_and(|at| at.join(folder).is_dir())
    }

    /// Whether `folder` has a file directly in it that is neither code nor for a reader.
    fn has_data_in(&self, folder: &str) -> bool {
        let entries = self.in_place.iter().flat_map(|at| at.join(folder).read_dir()).flatten();
        let on_disk = entries.flatten().filter(|entry| entry.path().is_file());
        let on_disk = on_disk.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let listed = self.names.iter().filter(|name| folder_of(name) == folder).cloned();
        listed
            .chain(on_disk)
            .any(|name| !(is_source_or_header(&name) || is_document(&name) || is_junk(&name)))
    }

    /// The name of the top folder, if it has one that cannot be changed.
    pub(super) fn fixed_name(&self) -> Option<&str> {
        self.in_place.as_ref()?.file_name()?.to_str()
    }

    /// Whether the bot can be run as if it were in `folders`. One in place must really be.
    pub(super) fn can_be_under(&self, folders: &str) -> bool {
        pattern!(r"^(\w[^/:\\]*/)+$").is_match(folders)
            && self.in_place.as_ref().is_none_or(|at| at.ends_with(folders))
    }

    /// The same files, with `folders` before each name.
    pub(super) fn under(self, folders: &str) -> Listing {
        let up = |at: PathBuf| at.ancestors().nth(folders.matches('/').count()).map(PathBuf::from);
        let names = self.names.iter().map(|name| format!("{folders}{name}")).collect();
        Listing { names, in_place: self.in_place.and_then(up) }
    }
}

/// The strings in a program's code that may be relative paths to its data.
fn quoted_paths(program: &Program<'_>) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for source in &program.reached {
        // A path may be put together, as in `join("data", "w.txt")`.
        let joined = pattern!(r#"["'] *[,/] *["']"#).replace_all(&source.text, "/");
        for text in [&source.text, &*joined] {
            let quoted = pattern!(r#"["'`][\w.][^"'`\n]*["'`]"#).find_iter(text);
            paths.extend(quoted.map(|found| found.as_str().trim_matches(['"', '\'', '`']).into()));
        }
    }
    paths.retain(|path: &String| !is_source_or_header(path));
    paths
}

/// Where `path` leads from `folder`, unless that is outside the bot.
fn resolve(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// The way from `folder` to `path`. Both start at the top of the bot.
pub(super) fn path_from(folder: &str, path: &str) -> String {
    let shared = folders_above(folder).rfind(|above| path.starts_with(above)).unwrap_or_default();
    let way = "../".repeat(folder[shared.len()..].matches('/').count()) + &path[shared.len()..];
    if way.is_empty() { ".".into() } else { way.trim_end_matches('/').into() }
}

/// The folder, on the way down to the entry point, from which a path in the program's code leads to
/// one of its files, or else to one of its folders. `top` comes first, and then the outermost.
///
/// Code may also compute its paths. If it has data beside it, it is then run from there.
pub(super) fn working_folder<'a>(
    program: &Program<'a>,
    listing: &Listing,
    top: &'a str,
) -> Option<&'a str> {
    if !program.entry.path.contains('/') {
        return None;
    }
    let paths = quoted_paths(program);
    let choices = || [top].into_iter().chain(folders_above(&program.entry.path));
    let finds_a_file = |folder: &&str| {
        paths.iter().filter_map(|path| resolve(folder, path)).any(|path| listing.has_file(&path))
    };
    // The rest of such a path may be filled in as the program runs.
    let first_folders: Vec<&str> = paths
        .iter()
        .filter_map(|path| Some(pattern!(r"^(\.\.?/)*\w[^/]*").find(path)?.as_str()))
        .collect();
    let finds_a_folder = |folder: &&str| {
        let mut reached = first_folders.iter().filter_map(|path| resolve(folder, path));
        reached.any(|path| listing.has_folder(&format!("{path}/")))
    };
    let beside = Some(folder_of(&program.entry.path)).filter(|folder| listing.has_data_in(folder));
    choices().find(finds_a_file).or_else(|| choices().find(finds_a_folder)).or(beside)
}

/// `src/`, for a program that opens `src/w.txt`, and has `w.txt` at its top.
pub(super) fn outer_folders_of_data(program: &Program<'_>, listing: &Listing) -> Option<String> {
    if listing.in_place.is_none() && listing.names.len() == program.sources.iter().count() {
        return None;
    }
    let paths = quoted_paths(program);
    let is_found = |path: &String| {
        let mut reached = folders_above(&program.entry.path).filter_map(|at| resolve(at, path));
        reached.any(|path| listing.has_file(&path))
    };
    let lost_folders = |path: &String| {
        let path = resolve("", path).filter(|path| file_name(path).contains('.'))?;
        let mut folders = folders_above(&path).skip(1);
        folders.find(|folders| listing.has_file(&path[folders.len()..])).map(String::from)
    };
    paths.iter().find_map(lost_folders).filter(|_| !paths.iter().any(is_found))
}
