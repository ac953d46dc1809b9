//! The commands that build a bot and run it, as its author would by hand.
//!
//! [`python`], [`java`] and [`c`] know each language's usual way. [`folders`] works out where the
//! bot expects to start, whatever its language.

mod c;
mod folders;
mod java;
mod python;

use std::env::consts::EXE_SUFFIX;

use player_agent::{EntryKind, Start};

pub use self::folders::Listing;
use self::folders::path_from;
pub use self::python::may_be_in_package;
use super::entry::{self, Entry};
use super::files::Files;
use super::language::{Language, python_program};
use super::manifest::Manifest;
use super::sources::{Source, Sources, is_authors_own};
use super::{BotError, function};

/// The folder in a bot's copy for the output of our own builds. It cannot clash with the bot's
/// files, since hidden ones are left out.
pub const BUILT: &str = ".built";

/// One way to build a bot: its commands, in order.
pub type Build = Vec<Vec<String>>;

#[derive(Debug)]
pub struct Recipe {
    /// The file that is run, or the command in its `bot.toml`.
    pub entry: String,
    pub entry_kind: EntryKind,
    /// See [`Entry::others`].
    pub other_entries: Vec<String>,
    /// The ways to build it, which are tried in turn.
    pub builds: Vec<Build>,
    /// The folders that its files have been moved into, as in `mybot/`.
    pub outer_folders: String,
    pub start: Start,
    run: Run,
    /// Whether its entry point is another than the names of its files point to.
    overrules_names: bool,
    /// The kind of player that it is once built.
    pub protocol: &'static str,
}

#[derive(Debug)]
enum Run {
    /// The command in its `bot.toml`.
    Given(Vec<String>),
    Script {
        interpreter: &'static str,
        path: String,
    },
    PythonModule(String),
    /// What a C or C++ compiler made.
    Executable,
    JavaClass {
        name: String,
        /// The folders of resources and the jars, which follow its classes on the class path.
        class_path: Vec<String>,
    },
}

/// What has been said of a bot's entry point.
#[derive(Clone, Copy)]
pub enum Named<'a> {
    /// Nothing has. The files at these paths are the teacher's.
    Nothing { added: &'a [String] },
    /// The player is this one file. The others are only there to be used.
    File(&'a str, EntryKind),
    /// An assignment's `entry`.
    Entry(&'a str),
}

/// A bot's source files, once its entry point is known.
struct Program<'a> {
    sources: &'a Sources,
    entry: &'a Source,
    /// The entry point, and all that it uses.
    reached: Vec<&'a Source>,
}

impl Recipe {
    /// The recipe for `files`, which may be moved, renamed or rewritten to suit their language.
    pub fn of(files: &mut Files, named: Named<'_>, listing: Listing) -> Result<Recipe, BotError> {
        let manifest = Manifest::of(files)?;
        let allows_function = manifest.allows_function();
        let Manifest { build, run, protocol } = manifest;
        if let Some(argv) = run {
            let is_function = allows_function && python::runs_a_function(&argv, files);
            return Ok(Recipe {
                entry: argv.join(" "),
                entry_kind: if is_function { EntryKind::Function } else { EntryKind::Program },
                other_entries: Vec::new(),
                builds: build.into_iter().map(|command| vec![command]).collect(),
                outer_folders: String::new(),
                start: Start::default(),
                run: Run::Given(python::with_installed_interpreter(argv, &listing)),
                overrules_names: false,
                protocol,
            });
        }
        let mut sources = Sources::of(files);
        let Entry { source, others, overrules_names } = match named {
            Named::Nothing { added } => entry::find(&sources, files, added)?,
            Named::File(path, _) | Named::Entry(path) => {
                let source = sources.get(path).ok_or(BotError::NoEntry(vec![path.into()]))?;
                Entry { source, others: Vec::new(), overrules_names: false }
            }
        };
        let entry_kind = match named {
            _ if !allows_function => EntryKind::Program,
            Named::File(_, kind) => kind,
            _ => function::entry_kind(source, &sources),
        };
        let entry = source.path.clone();
        let outer_folders = Program::new(&sources, &entry).outer_folders(&listing);
        let listing = listing.under(&outer_folders);
        if !outer_folders.is_empty() {
            *files = std::mem::take(files).under(&outer_folders);
            sources = Sources::of(files);
        }

        let program = Program::new(&sources, &format!("{outer_folders}{entry}"));
        let is_alone = matches!(named, Named::File(..));
        let mut folder = folders::working_folder(&program, &listing, &outer_folders);
        let (mut builds, mut python_path) = (Vec::new(), Vec::new());
        let run = match (program.entry.language, program.entry.language.interpreter()) {
            (Language::Python, _) => {
                let launch = python::Launch::of(&program);
                // Python looks for a module in the working folder first, so that is best the one
                // that holds the package.
                folder = folder.or(launch.module.as_ref().and(launch.path.first().copied()));
                python_path = launch.path;
                launch.module.map_or_else(|| program.script(python_program()), Run::PythonModule)
            }
            (_, Some(interpreter)) => program.script(interpreter),
            (Language::Java, _) => {
                let class_path = java::class_path(&program, files, &listing);
                builds = java::builds(&program, is_alone, &class_path, files)?;
                Run::JavaClass { name: java::main_class(&program), class_path }
            }
            _ => {
                builds = c::builds(&program, is_alone);
                Run::Executable
            }
        };
        let folder = folder.unwrap_or(&outer_folders);
        let start = Start {
            working_folder: (!folder.is_empty()).then(|| folder.into()),
            python_path: python_path.iter().map(|path| path_from(folder, path)).collect(),
        };
        let other_entries = others;
        Ok(Recipe {
            entry,
            entry_kind,
            other_entries,
            builds,
            outer_folders,
            start,
            run,
            overrules_names,
            protocol,
        })
    }

    /// The command that runs it. `copy` is where it was built, if it does not run there.
    pub fn run_command(&self, copy: Option<&str>) -> Vec<String> {
        let folder = self.start.working_folder.as_deref().unwrap_or_default();
        let built = format!("{}/{BUILT}", copy.map_or_else(|| path_from(folder, ""), String::from));
        match &self.run {
            Run::Given(argv) => argv.clone(),
            Run::Script { interpreter, path } => {
                strings([interpreter, &argument(&path_from(folder, path))])
            }
            Run::PythonModule(name) => strings([python_program(), "-m", name]),
            Run::Executable => vec![format!("{built}/bot{EXE_SUFFIX}")],
            Run::JavaClass { name, class_path } => {
                let rest = class_path.iter().map(|path| path_from(folder, path));
                let class_path: Vec<String> = [built].into_iter().chain(rest).collect();
                strings(["java", "-cp", &class_path.join(java::SEPARATOR), name])
            }
        }
    }

    /// Whether its commands are those of its `bot.toml`.
    pub fn is_given(&self) -> bool {
        matches!(self.run, Run::Given(_))
    }

    /// How it is run, unless that is the plainest way: the likeliest file by name, from the top
    /// folder, with nothing on any path. Stored games count only while this stays the same.
    pub fn variant(&self) -> Option<String> {
        let has_class_path =
            matches!(&self.run, Run::JavaClass { class_path, .. } if !class_path.is_empty());
        let function = Vec::from_iter(
            (self.entry_kind == EntryKind::Function).then(|| "choose_action".into()),
        );
        let is_plain = self.start == Start::default()
            && !self.overrules_names
            && !has_class_path
            && function.is_empty();
        (!is_plain)
            .then(|| [self.run_command(None), self.start.flags(), function].concat().join(" "))
    }
}

impl Named<'_> {
    /// For a bot that has none of a teacher's files.
    pub const NOTHING: Named<'static> = Named::Nothing { added: &[] };
}

impl<'a> Program<'a> {
    fn new(sources: &'a Sources, entry: &str) -> Program<'a> {
        let entry = sources.get(entry).expect("the entry point is one of the sources");
        Program { sources, entry, reached: sources.reached_from(entry) }
    }

    fn sources_in(&self, language: Language) -> impl Iterator<Item = &'a Source> {
        self.sources.iter().filter(move |source| source.language == language)
    }

    fn script(&self, interpreter: &'static str) -> Run {
        Run::Script { interpreter, path: self.entry.path.clone() }
    }

    /// The folders that its code expects around its files. They are lost when only the contents of
    /// a folder are handed in, or when that folder is taken for the wrapper of a zip.
    fn outer_folders(&self, listing: &Listing) -> String {
        let of_package = match self.entry.language {
            Language::Python => python::outer_package(self, listing),
            Language::Java => java::outer_packages(self),
            _ => None,
        };
        let expected = of_package.or_else(|| folders::outer_folders_of_data(self, listing));
        expected
            .filter(|folders| listing.can_be_under(folders) && is_authors_own(folders))
            .unwrap_or_default()
    }

    /// The choices of source files to compile, in the order to try them. Usually all are compiled,
    /// but a broken draft that the bot never uses must not stop it.
    fn choices_of_sources(&self, is_alone: bool) -> [Vec<&'a Source>; 2] {
        let is_part = |one: &&Source| {
            one.path == self.entry.path || (!is_alone && !one.is_test && self.entry.can_use(one))
        };
        let mut reached = self.reached.clone();
        reached.sort_by_key(|one| &one.path);
        [self.sources.iter().filter(is_part).collect(), reached]
    }
}

fn strings<const N: usize>(args: [&str; N]) -> Vec<String> {
    args.map(String::from).into()
}

/// `path`, so that no tool takes it for an option.
fn argument(path: &str) -> String {
    if path.starts_with(['-', '@', '+']) { format!("./{path}") } else { path.into() }
}

/// `all` in order, with each item only the first time.
fn without_repeats<T: PartialEq>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
    kept
}
