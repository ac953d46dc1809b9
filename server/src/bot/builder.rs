//! Turning a bot's path or files into a player that can be launched.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use games::Seat;
use player_agent::sandbox::{Sandbox, is_our_program, megabytes};
use player_agent::{Kind, Origin, real_path};

use super::BotError;
use super::archive::extract_bot;
use super::copy::{Copies, utf8_path};
use super::expectations::{Added, Expectations};
use super::file_names::{folder_of, is_source, is_source_or_header, stem_and_extension};
use super::files::{Files, unreadable};
use super::function::entry_kind_of_file;
use super::language::{Language, is_compiled_java, is_header};
use super::manifest::Manifest;
use super::own_files::OwnFiles;
use super::recipe::{Listing, Named, Recipe, may_be_in_package};
use super::tools;
use crate::record::Submissions;
use crate::settings::seconds;

/// A build's limits, unless flags give others.
const TIME: Duration = Duration::from_secs(60);
const MEMORY_MB: u64 = 2048;

/// The folders beside a Java file that its jars are usually in.
const JAR_FOLDERS: [&str; 3] = ["", "lib/", "libs/"];

/// How bots are built, as given on the command line.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct BuildFlags {
    /// Seconds for the build of one bot [default: 60]
    #[arg(long, value_name = "S", value_parser = seconds, help_heading = "The sandbox")]
    build_time: Option<Duration>,
    /// Megabytes for a build in the sandbox [default: 2048]
    #[arg(long, value_name = "MB", value_parser = megabytes, help_heading = "The sandbox")]
    build_memory: Option<u64>,
    /// Let a submission run binaries and libraries that were handed in, and not built here
    #[arg(long, help_heading = "The sandbox")]
    pub allow_binaries: bool,
    #[command(flatten)]
    expectations: Expectations,
}

impl BuildFlags {
    /// What a log keeps of these flags, for the submissions in `seats`.
    pub fn to_log(&self, seats: Vec<Seat>) -> Submissions {
        // A file is added under its last name, so a link must not be resolved.
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let add = self.added().iter().map(|path| absolute(path).display().to_string()).collect();
        let entry = self.expectations.entry.clone();
        Submissions { seats, add, entry, allow_binaries: self.allow_binaries }
    }

    /// The flags that build a log's submissions again.
    pub fn from_log(logged: &Submissions) -> BuildFlags {
        let mut flags = BuildFlags { allow_binaries: logged.allow_binaries, ..Default::default() };
        flags.expectations.add = logged.add.iter().map(PathBuf::from).collect();
        flags.expectations.entry = logged.entry.clone();
        flags
    }

    /// The teacher's files and folders, which are copied over each submission.
    pub fn added(&self) -> &[PathBuf] {
        &self.expectations.add
    }

    /// The file that starts each submission, if the assignment names one.
    pub fn entry(&self) -> Option<&str> {
        self.expectations.entry.as_deref()
    }

    /// Whether `add` or `entry` is given.
    pub fn changes_submissions(&self) -> bool {
        !self.added().is_empty() || self.expectations.entry.is_some()
    }
}

pub struct Builder {
    pub(super) copies: Copies,
    pub(super) allows_binaries: bool,
    pub(super) expectations: Expectations,
    /// The teacher's files are read once, so that every student gets the same.
    added: OnceLock<Result<Added, BotError>>,
}

/// Where a bot's files are while it plays.
#[derive(Clone, Copy)]
pub(super) enum Location<'a> {
    /// Where its author keeps them.
    InPlace(&'a Path),
    /// In a copy of its source files and of these other files.
    Copy(&'a OwnFiles),
}

impl Builder {
    /// Builds in `folder`, or in the user's cache, for bots that will play in this `sandbox`.
    pub fn new(folder: Option<PathBuf>, sandbox: Option<&Sandbox>, flags: &BuildFlags) -> Builder {
        let memory = flags.build_memory.or(Some(MEMORY_MB));
        let sandbox = sandbox.map(|sandbox| Sandbox { memory, ..sandbox.clone() });
        let time =
            flags.build_time.map_or(TIME, |time| if time.is_zero() { Duration::MAX } else { time });
        Builder {
            copies: Copies { folder, sandbox, time },
            allows_binaries: flags.allow_binaries,
            expectations: flags.expectations.clone(),
            added: OnceLock::new(),
        }
    }

    pub(super) fn added(&self) -> Result<&Added, BotError> {
        let read = || Added::read(&self.expectations, self.copies.folder.as_deref());
        self.added.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// The program that `bot:PATH` stands for, to run in place. There it finds the files
    /// beside it, and a traceback names the real ones.
    pub fn build_in_place(&self, path: &str) -> Result<Kind, BotError> {
        let (place, mut files) = (Path::new(path), Files::default());
        let origin = Origin::of(&Kind::Bot(path.into()));
        if fs::metadata(place).map_err(|error| unreadable(place, error))?.is_dir() {
            // Its other files may be large, or change with every match as logs do.
            files.add_folder(place, is_code)?;
            if let Some(root) = root_if_ready(&files)? {
                let location = place.join(&root);
                return self.build(
                    files.within(&root),
                    Named::NOTHING,
                    Location::InPlace(&location),
                    origin,
                );
            }
            files.add_folder(place, |name| !is_code(name))?;
            return self.build_unwrapped(files, origin);
        }
        let name = add_lone_file(&mut files, place)?;
        if !is_source(&name) {
            return self.build_unwrapped(files, origin);
        }
        let folder =
            place.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
        let names_in = |inner: &'static str| {
            let entries = fs::read_dir(folder.join(inner)).into_iter().flatten().flatten();
            let files = entries.filter(|entry| entry.path().is_file());
            files.map(move |entry| format!("{inner}{}", entry.file_name().display()))
        };
        let nearby = JAR_FOLDERS.into_iter().flat_map(names_in).collect();
        for companion in companions(&name, &files.text(&name), folder, nearby) {
            files.add_file(&companion, &folder.join(&companion))?;
        }
        let named = Named::File(&name, entry_kind_of_file(&folder.join(&name)));
        self.build(files, named, Location::InPlace(folder), origin)
    }

    /// The player `kind`, to run in a snapshot of its `own` files.
    pub fn build_snapshot(&self, kind: &Kind, own: &OwnFiles) -> Result<Kind, BotError> {
        let mut files = Files::default();
        let origin = Origin { folder: Some(own.base.clone()), ..Origin::of(kind) };
        let Kind::Bot(path) = kind else {
            let program = own.argv.first().and_then(|program| which::which(program).ok());
            if self.copies.sandbox.is_some()
                && program.is_some_and(|program| is_our_program(&program))
            {
                return Err(BotError::RunsOurProgram(own.argv[0].clone()));
            }
            return Ok(kind.in_snapshot(
                own.argv.clone(),
                &self.copies.get_or_build(&files, own, &[])?,
                origin,
            ));
        };
        let place = fs::canonicalize(path).map_err(|error| unreadable(path.as_ref(), error))?;
        if place.is_dir() {
            // A stranger's folder is taken as a submission would be.
            let is_the_users =
                self.copies.sandbox.as_ref().is_none_or(|sandbox| sandbox.by_default);
            own.load(&mut files, is_code)?;
            if let Some(root) = root_if_ready(&files)?.filter(|_| is_the_users) {
                let location = Location::Copy(&own.within(&root));
                let origin = Origin { folder: Some(own.base.join(&root)), ..origin };
                return self.build(files.within(&root), Named::NOTHING, location, origin);
            }
            own.load(&mut files, |name| !is_code(name))?;
            return self.build_unwrapped(files, origin);
        }
        let name = add_lone_file(&mut files, &place)?;
        if !is_source(&name) {
            return self.build_unwrapped(files, origin);
        }
        let companions = companions(&name, &files.text(&name), &own.base, own.names().collect());
        own.load(&mut files, |other| companions.contains(other))?;
        let named = Named::File(&name, entry_kind_of_file(&place));
        self.build(files, named, Location::Copy(own), origin)
    }

    /// The program in `files`, which may be zipped or in a folder.
    fn build_unwrapped(&self, files: Files, origin: Origin) -> Result<Kind, BotError> {
        self.build(
            extract_bot(files)?,
            Named::NOTHING,
            Location::Copy(&OwnFiles::default()),
            origin,
        )
    }

    fn build(
        &self,
        mut files: Files,
        named: Named<'_>,
        location: Location<'_>,
        origin: Origin,
    ) -> Result<Kind, BotError> {
        let origin = Origin { digest: Some(files.digest()), ..origin };
        let listing = match location {
            Location::InPlace(folder) => Listing::of_folder(folder),
            Location::Copy(own) => Listing::of_copy(&files, own.names()),
        };
        let recipe = Recipe::of(&mut files, named, listing)?;
        self.follow(&recipe, &files, location, origin)
    }

    /// Builds `files` by their `recipe`.
    pub(super) fn follow(
        &self,
        recipe: &Recipe,
        files: &Files,
        location: Location<'_>,
        origin: Origin,
    ) -> Result<Kind, BotError> {
        tools::check(recipe, files)?;
        let (builds, outer) = (&recipe.builds, &recipe.outer_folders);
        let outside = |folder: &Path| match outer.matches('/').count() {
            0 => folder.into(),
            levels => real_path(folder).ancestors().nth(levels).unwrap_or(folder).to_owned(),
        };
        let (copy, folder) = match location {
            Location::InPlace(folder) => {
                let build = || self.copies.get_or_build(files, &OwnFiles::default(), builds);
                ((!builds.is_empty()).then(build).transpose()?, utf8_path(&outside(folder))?)
            }
            Location::Copy(own) => {
                (None, self.copies.get_or_build(files, &own.under(outer), builds)?)
            }
        };
        let variants: Vec<String> = origin.variant.into_iter().chain(recipe.variant()).collect();
        let origin = Origin {
            folder: origin.folder.as_deref().map(outside),
            entry_kind: recipe.entry_kind,
            start: recipe.start.clone(),
            variant: (!variants.is_empty()).then(|| variants.join(" ")),
            ..origin
        };
        Kind::built(recipe.protocol, recipe.run_command(copy.as_deref()), &folder, origin)
            .map_err(|error| BotError::Manifest(error.to_string()))
    }
}

/// Adds the file at `place` to `files`, and returns its name.
fn add_lone_file(files: &mut Files, place: &Path) -> Result<String, BotError> {
    if !place.is_file() {
        return Err(unreadable(place, "it is neither a file nor a folder"));
    }
    let name = place.file_name().unwrap_or_default().to_string_lossy().into_owned();
    files.add_file(&name, place)?;
    Ok(name)
}

/// Whether the file at `path` affects how a bot is built.
fn is_code(path: &str) -> bool {
    let is_library = path.contains("node_modules/");
    !is_library
        && (is_source_or_header(path)
            || is_compiled_java(path)
            || path.to_lowercase().ends_with("bot.toml"))
}

/// Where a folder with this `code` runs, unless it must be unpacked, or has a build of its own.
fn root_if_ready(code: &Files) -> Result<Option<String>, BotError> {
    let is_ready = code.has_code() && Manifest::of(code)?.build.is_none();
    Ok(is_ready.then(|| code.manifest().map(|_| code.root()).unwrap_or_default()))
}

/// Those of the files `nearby` that decide how the source file `name`, which has this `code` and is
/// in `folder`, is built and started.
fn companions(name: &str, code: &str, folder: &Path, nearby: BTreeSet<String>) -> BTreeSet<String> {
    let language = Language::of(name);
    let headers: BTreeSet<&str> = nearby
        .iter()
        .filter(|path| is_header(path))
        .map(|path| stem_and_extension(path).0)
        .collect();
    let is_in_package = language == Some(Language::Python)
        && may_be_in_package(
            code,
            &real_path(folder).file_name().unwrap_or_default().to_string_lossy(),
        );
    let is_companion = |path: &&String| match (language, Language::of(path)) {
        (Some(Language::Java), None) => {
            is_compiled_java(path) && JAR_FOLDERS.contains(&folder_of(path))
        }
        _ if path.contains('/') || *path == name => false,
        (Some(Language::Java), other) => other == language,
        (Some(Language::Python), other) => other == language && is_in_package,
        (Some(Language::C | Language::CPlusPlus), None) => is_header(path),
        (Some(Language::C | Language::CPlusPlus), Some(Language::C | Language::CPlusPlus)) => {
            headers.contains(stem_and_extension(path).0)
        }
        _ => false,
    };
    nearby.iter().filter(is_companion).cloned().collect()
}
