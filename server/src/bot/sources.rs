//! A bot's source files, and which of them uses which.

use std::collections::{BTreeMap, BTreeSet};

use super::file_names::{file_name, folder_of, folders_above, stem_and_extension};
use super::files::Files;
use super::language::{JavaFile, Language, bare_code, is_header, pattern};

/// A source file or a header.
#[derive(Debug)]
pub struct Source {
    pub path: String,
    /// A header counts as C.
    pub language: Language,
    pub text: String,
    pub has_main: bool,
    pub is_test: bool,
    /// The other files that it imports or includes, by their places in [`Sources`].
    uses: BTreeSet<usize>,
}

/// Every source file of a bot that is its author's own, in the order of their paths.
pub struct Sources(Vec<Source>);

impl Source {
    fn read(path: &str, files: &Files) -> Option<Source> {
        let language = Language::of(path).or(is_header(path).then_some(Language::C))?;
        let text = files.text(path);
        let test_names = pattern!(r"(^|/)([Tt]ests?[/_.]|[^/]*([_.]test|Tests?)\.\w+$)");
        Some(Source {
            path: path.into(),
            language,
            has_main: !is_header(path) && language.has_main(&text),
            is_test: test_names.is_match(path) || text.contains("import org.junit"),
            uses: BTreeSet::new(),
            text,
        })
    }

    pub fn stem(&self) -> &str {
        stem_and_extension(&self.path).0
    }

    /// The names by which other files know it.
    pub fn names(&self) -> Vec<String> {
        let mut names = vec![self.stem().to_owned()];
        match (self.language, self.stem()) {
            (Language::Java, _) => names.extend(JavaFile::read(&self.text).classes),
            // Importing a folder loads this file in it.
            (Language::Python, "__init__") | (Language::JavaScript, "index") => {
                names.push(file_name(folder_of(&self.path).trim_end_matches('/')).into());
            }
            _ => {}
        }
        names
    }

    /// Names in its code. They include one of the [`Source::names`] of each file that it uses.
    pub fn used_names(&self) -> BTreeSet<String> {
        let code = (self.language == Language::Java).then(|| bare_code(&self.text));
        let used = self.language.used_names(code.as_ref().unwrap_or(&self.text));
        used.into_iter().filter(|name| !name.is_empty()).map(String::from).collect()
    }

    /// Whether it can use `other`, as far as their languages go.
    pub fn can_use(&self, other: &Source) -> bool {
        let is_c = |source: &Source| matches!(source.language, Language::C | Language::CPlusPlus);
        // Including `board.h` brings in `board.c` too, unless that is a program of its own.
        if is_c(self) { is_c(other) && !other.has_main } else { self.language == other.language }
    }
}

impl Sources {
    pub fn of(files: &Files) -> Sources {
        let own = files.names().filter(|path| is_authors_own(path));
        let read = own.filter_map(|path| Source::read(path, files));
        let mut all: Vec<Source> = read.collect();
        if all.len() > 1 {
            link(&mut all);
        }
        Sources(all)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> + Clone {
        self.0.iter()
    }

    pub fn get(&self, path: &str) -> Option<&Source> {
        self.iter().find(|source| source.path == path)
    }

    /// The files that `source` itself imports or includes.
    pub fn used_by(&self, source: &Source) -> impl Iterator<Item = &Source> {
        source.uses.iter().map(|&at| &self.0[at])
    }

    /// `start`, and every file that it uses, directly or not.
    pub fn reached_from<'a>(&'a self, start: &'a Source) -> Vec<&'a Source> {
        self.reached_through(start, |_, _| true)
    }

    /// As [`Sources::reached_from`], with only the steps from file to file that `is_followed`.
    pub fn reached_through<'a>(
        &'a self,
        start: &'a Source,
        is_followed: impl Fn(&Source, &Source) -> bool,
    ) -> Vec<&'a Source> {
        let (mut reached, mut seen) = (vec![start], BTreeSet::from([&start.path]));
        let mut next = 0;
        while let Some(&from) = reached.get(next) {
            for to in self.used_by(from) {
                if !seen.contains(&to.path) && is_followed(from, to) {
                    seen.insert(&to.path);
                    reached.push(to);
                }
            }
            next += 1;
        }
        reached
    }
}

/// `node_modules` is other people's code, and CMake leaves test programs in `CMakeFiles`.
pub fn is_authors_own(path: &str) -> bool {
    !path.contains("node_modules/") && !path.contains("CMakeFiles/")
}

/// Fills in what each of `all` uses.
fn link(all: &mut [Source]) {
    let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, source) in all.iter().enumerate() {
        source.names().into_iter().for_each(|name| by_name.entry(name).or_default().push(at));
    }
    for at in 0..all.len() {
        let (user, mut uses) = (&all[at], BTreeSet::new());
        for named in user.used_names().iter().filter_map(|name| by_name.get(name)) {
            // Of several files with one name, such as `Board.java` and `old/Board.java`, the
            // nearest is meant. A header and its source are not rivals.
            for headers in [true, false] {
                let is_rival = |&other: &usize| {
                    user.can_use(&all[other]) && is_header(&all[other].path) == headers
                };
                let rivals = named.iter().copied().filter(is_rival);
                uses.extend(rivals.min_by_key(|&other| (distance(user, &all[other]), other != at)));
            }
        }
        uses.remove(&at);
        all[at].uses = uses;
    }
}

/// How many folders lie on the way up from one file, and then on the way down to another.
fn distance(from: &Source, to: &Source) -> (usize, usize) {
    let apart = |one: &Source, other: &Source| {
        folders_above(&one.path).filter(|folder| !other.path.starts_with(folder)).count()
    };
    (apart(from, to), apart(to, from))
}
