//! Turning a bot's path or files into a player that can be launched.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use player_agent::sandbox::{Sandbox, is_our_program, megabytes};
use player_agent::{Kind, Origin};

use super::BotError;
use super::archive::extract_bot;
use super::copy::{Copies, utf8_path};
use super::files::{Files, unreadable};
use super::language::{Language, is_header};
use super::manifest::Manifest;
use super::native;
use super::own_files::OwnFiles;
use super::recipe::Recipe;
use crate::settings::seconds;

/// A build's limits, unless flags give others.
const TIME: Duration = Duration::from_secs(60);
const MEMORY_MB: u64 = 2048;

/// The limits of a build, as given on the command line.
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
}

pub struct Builder {
    copies: Copies,
    allows_binaries: bool,
}

/// Where a bot's files are while it plays.
#[derive(Clone, Copy)]
enum Location<'a> {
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
        Builder { copies: Copies { folder, sandbox, time }, allows_binaries: flags.allow_binaries }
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
                return self.build(files.within(&root), None, Location::InPlace(&location), origin);
            }
            files.add_folder(place, |name| !is_code(name))?;
            return self.build_unwrapped(files, origin);
        }
        let name = add_lone_file(&mut files, place)?;
        let Some(language) = Language::of(&name) else {
            return self.build_unwrapped(files, origin);
        };
        let folder =
            place.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if is_companion(&name, language) && entry.path().is_file() {
                files.add_file(&name, &entry.path())?;
            }
        }
        self.build(files, Some(&name), Location::InPlace(folder), origin)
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
                &self.copies.get_or_build(&files, own, None)?,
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
                return self.build(files.within(&root), None, location, origin);
            }
            own.load(&mut files, |name| !is_code(name))?;
            return self.build_unwrapped(files, origin);
        }
        let name = add_lone_file(&mut files, &place)?;
        let Some(language) = Language::of(&name) else {
            return self.build_unwrapped(files, origin);
        };
        own.load(&mut files, |other| !other.contains('/') && is_companion(other, language))?;
        self.build(files, Some(&name), Location::Copy(own), origin)
    }

    /// The program in a student's `files`. Logs will call it `bot:{path}`.
    pub(super) fn build_handed_in(&self, mut files: Files, path: &str) -> Result<Kind, BotError> {
        let binaries = if self.allows_binaries { vec![] } else { native::take_out(&mut files) };
        let origin = Origin::of(&Kind::Bot(path.into()));
        let origin = Origin { is_handed_in: true, binaries: binaries.clone(), ..origin };
        let run = Manifest::of(&files)?.run.unwrap_or_default();
        let mut used = binaries.clone();
        used.retain(|name| native::is_used(name, &files, &run));
        match self.build(files, None, Location::Copy(&OwnFiles::default()), origin) {
            Ok(kind) => {
                // Its build may have made them again.
                used.retain(|name| !Path::new(kind.folder().unwrap_or(".")).join(name).exists());
                if used.is_empty() { Ok(kind) } else { Err(BotError::Native(used)) }
            }
            Err(BotError::NoEntry(_)) if !binaries.is_empty() => Err(BotError::Native(binaries)),
            Err(BotError::Build { output, .. }) if native::is_named_in(&binaries, &output) => {
                Err(BotError::Native(binaries))
            }
            Err(BotError::MissingTool(_)) if !used.is_empty() => Err(BotError::Native(used)),
            Err(error) => Err(error),
        }
    }

    /// The program in `files`, which may be zipped or in a folder.
    fn build_unwrapped(&self, files: Files, origin: Origin) -> Result<Kind, BotError> {
        self.build(extract_bot(files)?, None, Location::Copy(&OwnFiles::default()), origin)
    }

    fn build(
        &self,
        mut files: Files,
        entry: Option<&str>,
        location: Location<'_>,
        origin: Origin,
    ) -> Result<Kind, BotError> {
        let origin = Origin { digest: Some(files.digest()), ..origin };
        let recipe = Recipe::of(&mut files, entry)?;
        let run = recipe.run_command(".");
        // Any other first argument is an option, or is in the bot's own folder.
        let tools = recipe.build.iter().chain([&run]).filter_map(|argv| argv.first());
        for tool in tools.filter(|tool| !tool.contains(['/', '\\', '=']) && !tool.is_empty()) {
            if which::which(tool).is_err() && files.get(tool).is_none() {
                return Err(BotError::MissingTool(tool.clone()));
            }
        }
        let build = recipe.build.as_ref();
        let (argv, folder) = match (location, build) {
            (Location::InPlace(location), None) => (run, utf8_path(location)?),
            (Location::InPlace(location), Some(_)) => (
                recipe.run_command(&self.copies.get_or_build(
                    &files,
                    &OwnFiles::default(),
                    build,
                )?),
                utf8_path(location)?,
            ),
            (Location::Copy(own), _) => (run, self.copies.get_or_build(&files, own, build)?),
        };
        Kind::built(recipe.protocol, argv, &folder, origin)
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
        && (Language::of(path).is_some()
            || is_header(path)
            || path.to_lowercase().ends_with("bot.toml"))
}

/// Where a folder with this `code` runs, unless it must be unpacked, or has a build of its own.
fn root_if_ready(code: &Files) -> Result<Option<String>, BotError> {
    let is_ready = code.has_code() && Manifest::of(code)?.build.is_none();
    Ok(is_ready.then(|| code.manifest().map(|_| code.root()).unwrap_or_default()))
}

/// Whether the file `name` is a header or a class, which a source file in `language` may use.
fn is_companion(name: &str, language: Language) -> bool {
    match language {
        Language::Java => Language::of(name) == Some(language),
        _ => language.interpreter().is_none() && is_header(name),
    }
}
