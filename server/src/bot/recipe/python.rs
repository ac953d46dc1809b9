//! Running Python: as a script or with `-m`, and with the folders that its imports start from.

use std::collections::{BTreeMap, BTreeSet};

use player_agent::EntryKind;

use super::{Listing, Program, without_repeats};
use crate::bot::file_names::{folder_of, folders_above};
use crate::bot::files::Files;
use crate::bot::function;
use crate::bot::language::{Language, pattern, python_program};
use crate::bot::sources::Sources;

/// What a package is called if only relative imports show that it is one.
const ANY_PACKAGE: &str = "submission";

/// One module, or one name in a module, that a file imports.
struct Import<'a> {
    /// The dots before it, which make it relative.
    dots: usize,
    /// `a`, `b` and `c`, for `from a.b import c`.
    parts: Vec<&'a str>,
}

/// How a Python program is started.
pub(super) struct Launch<'a> {
    /// The name to give `-m`, if the entry point is part of a package.
    pub module: Option<String>,
    /// The folders for `PYTHONPATH`. With a `module`, the first is the one that holds its package.
    pub path: Vec<&'a str>,
}

fn imports(code: &str) -> Vec<Import<'_>> {
    let statement =
        pattern!(r"(?m)^[ \t]*(?:from[ \t]*(\.*)([\w.]*)[ \t]+)?import\b[ \t]*(\([^)]*|[^#;\n]*)");
    let mut imports = Vec::new();
    for found in statement.captures_iter(code) {
        let [dots, from, names] = [1, 2, 3].map(|at| found.get(at).map_or("", |it| it.as_str()));
        let names = names.split([',', '(']).filter_map(|name| name.split_whitespace().next());
        for name in names {
            let parts = from.split('.').chain(name.split('.')).filter(|part| !part.is_empty());
            imports.push(Import { dots: dots.len(), parts: parts.collect() });
        }
    }
    imports
}

/// Whether the file with this `code` may be a part of a package called `folder`.
pub fn may_be_in_package(code: &str, folder: &str) -> bool {
    imports(code).iter().any(|import| import.dots > 0 || import.parts.first() == Some(&folder))
}

/// The modules of a program, and the folders that hold them, each by its path with no ending.
struct Modules<'a> {
    files: BTreeSet<&'a str>,
    folders: BTreeSet<&'a str>,
}

impl<'a> Modules<'a> {
    fn of(program: &Program<'a>) -> Modules<'a> {
        let paths = || program.sources_in(Language::Python).map(|source| &*source.path);
        let folders = paths().flat_map(folders_above).map(|folder| folder.trim_end_matches('/'));
        Modules { files: paths().map(without_ending).collect(), folders: folders.collect() }
    }

    /// How many of the `parts` of a dotted name are found from `folder`. A bare folder does not
    /// count by itself, since `import random` never means one.
    fn depth(&self, folder: &str, parts: &[&str]) -> usize {
        let is_found = |&count: &usize| {
            let path = folder.to_owned() + &parts[..count].join("/");
            self.files.contains(&*path)
                || self.files.contains(&*format!("{path}/__init__"))
                || (count > 1 && self.folders.contains(&*path))
        };
        (1..=parts.len()).rfind(is_found).unwrap_or(0)
    }
}

fn without_ending(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(module, _)| module)
}

impl<'a> Launch<'a> {
    pub fn of(program: &Program<'a>) -> Launch<'a> {
        let (entry, modules) = (&*program.entry.path, Modules::of(program));
        // An editor puts the project's folder on the path, and installing a project puts `src`.
        let choices: Vec<&str> = ["src/"].into_iter().chain(folders_above(entry)).collect();
        let (mut path, mut package_roots) = (Vec::new(), Vec::new());
        for source in &program.reached {
            for Import { dots, parts } in imports(&source.text) {
                if dots > 0 {
                    let root = folders_above(&source.path).nth_back(dots);
                    package_roots.extend(root.filter(|_| source.path == entry));
                    continue;
                }
                // The last of several is the innermost.
                let best = choices.iter().map(|&at| (modules.depth(at, &parts), at));
                if let Some((1.., folder)) = best.max_by_key(|&(depth, _)| depth) {
                    path.push(folder);
                    let is_own_package = entry.starts_with(&format!("{folder}{}/", parts[0]));
                    package_roots.extend(is_own_package.then_some(folder));
                }
            }
        }
        let Some(mut root) = package_roots.into_iter().min() else {
            path.retain(|folder| *folder != folder_of(entry));
            return Launch { module: None, path: without_repeats(path) };
        };
        while !root.is_empty() && modules.depth(root, &["__init__"]) > 0 {
            root = folder_of(root.trim_end_matches('/'));
        }
        let module = without_ending(&entry[root.len()..]).replace('/', ".");
        Launch { module: Some(module), path: without_repeats([root].into_iter().chain(path)) }
    }
}

/// `mybot/`, if the top folder of `program` is itself the package `mybot`.
pub(super) fn outer_package(program: &Program<'_>, listing: &Listing) -> Option<String> {
    let (entry, modules) = (program.entry, Modules::of(program));
    let mut by_first_part: BTreeMap<&str, Vec<Vec<&str>>> = BTreeMap::new();
    let sources = program.sources_in(Language::Python);
    for Import { dots, parts } in sources.flat_map(|source| imports(&source.text)) {
        if let (0, Some(first)) = (dots, parts.first()) {
            by_first_part.entry(first).or_default().push(parts);
        }
    }
    // `from scipy import stats` does not mean the `stats.py` that is also imported as `stats`.
    let names_own_module = |parts: &Vec<&str>| {
        modules.depth("", &parts[1..]) > 0 && !by_first_part.contains_key(parts[1])
    };
    let is_in_init = |parts: &Vec<&str>| {
        let init = program.sources.get("__init__.py");
        init.is_some_and(|init| parts.get(1).is_none_or(|name| init.text.contains(name)))
    };
    let is_the_top = |name: &str, imports: &[Vec<&str>]| {
        let is_found_from = |folder| {
            imports.iter().any(|parts| modules.depth(folder, parts) > 1)
                || (modules.depth(folder, &[name]) > 0 && entry.stem() != name)
        };
        imports.iter().any(names_own_module)
            && imports.iter().all(|parts| names_own_module(parts) || is_in_init(parts))
            && !folders_above(&entry.path).chain(["src/"]).any(is_found_from)
    };
    let named = by_first_part.iter().find(|(name, all)| is_the_top(name, all)).map(|it| *it.0);
    let depth = entry.path.matches('/').count();
    let climbs_out = imports(&entry.text).iter().any(|import| import.dots > depth);
    let name = named.or(climbs_out.then(|| listing.fixed_name().unwrap_or(ANY_PACKAGE)))?;
    Some(format!("{name}/"))
}

/// Whether `argv` is `python3 FILE`, where that one of `files` is a function bot.
pub(super) fn runs_a_function(argv: &[String], files: &Files) -> bool {
    let [python, options @ .., file] = argv else { return false };
    let sources = Sources::of(files);
    pattern!(r"\b(py|pypy|python)[\d.]*(\.exe)?$").is_match(python)
        && options.iter().all(|option| option.starts_with('-'))
        && (sources.get(file.trim_start_matches("./")))
            .is_some_and(|source| function::entry_kind(source, &sources) == EntryKind::Function)
}

/// `argv`, with this machine's Python in place of one that only its author had, as in a `.venv`.
pub(super) fn with_installed_interpreter(mut argv: Vec<String>, listing: &Listing) -> Vec<String> {
    let python = pattern!(r"^(py|python3?|(\./)?\.?venv[/\\](bin|Scripts)[/\\]python3?(\.exe)?)$");
    let is_python = |name: &&mut String| python.is_match(name);
    if let Some(name) = argv.first_mut().filter(is_python)
        && !listing.has_file(name)
        // Windows has stubs under these names, whether or not it has Python.
        && (name.contains("venv") || cfg!(windows) || which::which(&*name).is_err())
    {
        *name = python_program().into();
    }
    argv
}
