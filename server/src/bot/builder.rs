//! From a bot's path or files to the player that runs it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use player_agent::sandbox::{Sandbox, megabytes};
use player_agent::{Kind, Origin};

use super::BotError;
use super::copy::text_of;
use super::files::{Files, unreadable};
use super::language::{Language, is_header};
use super::manifest::Manifest;
use super::recipe::Recipe;
use crate::settings::seconds;

/// A build's limits, unless flags give others.
const TIME: Duration = Duration::from_secs(60);
const MEMORY_MB: u64 = 2048;

/// The limits of a build, as they are typed.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct BuildFlags {
    /// Seconds for the build of one bot [default: 60]
    #[arg(long, value_name = "S", value_parser = seconds, help_heading = "The sandbox")]
    build_time: Option<Duration>,
    /// Megabytes for a build in the sandbox [default: 2048]
    #[arg(long, value_name = "MB", value_parser = megabytes, help_heading = "The sandbox")]
    build_memory: Option<u64>,
}

pub struct Builder {
    /// Where the copies go. `None` is the user's cache.
    pub(super) folder: Option<PathBuf>,
    pub(super) sandbox: Option<Sandbox>,
    pub(super) time: Duration,
}

impl Builder {
    /// Builds in `folder`, or in the user's cache, for bots that will play in this `sandbox`.
    pub fn new(folder: Option<PathBuf>, sandbox: Option<&Sandbox>, flags: &BuildFlags) -> Builder {
        let memory = flags.build_memory.or(Some(MEMORY_MB));
        let sandbox = sandbox.map(|sandbox| Sandbox { memory, ..sandbox.clone() });
        let time =
            flags.build_time.map_or(TIME, |time| if time.is_zero() { Duration::MAX } else { time });
        Builder { folder, sandbox, time }
    }

    /// The program that `bot:PATH` stands for.
    ///
    /// Outside the sandbox it runs where it lies, so that it finds the files beside it, and a
    /// traceback names the real ones.
    pub fn build_path(&self, path: &str) -> Result<Kind, BotError> {
        let (place, mut files) = (Path::new(path), Files::default());
        let facts = fs::metadata(place).map_err(|error| unreadable(place, error))?;
        let is_free = self.sandbox.is_none();
        if facts.is_dir() {
            // Its other files may be large, or change with every match as logs do.
            files.add_folder(place, is_code)?;
            if is_free && files.has_code() && Manifest::of(&files)?.build.is_none() {
                if files.manifest().is_none() {
                    return self.build(files, None, Some(place), path);
                }
                let home = place.join(files.root());
                return self.build(files.at_its_root(), None, Some(&home), path);
            }
            files.add_folder(place, |name| !is_code(name))?;
            return self.build_files(files.unwrapped()?, path);
        }
        if !facts.is_file() {
            return Err(unreadable(place, "it is neither a file nor a folder"));
        }
        let name = place.file_name().unwrap_or_default().to_string_lossy();
        files.add_file(&name, place)?;
        let Some(language) = Language::of(&name) else {
            return self.build_files(files.unwrapped()?, path);
        };
        let folder =
            place.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
        if is_free {
            add_companions(&mut files, folder, language)?;
        }
        self.build(files, Some(&name), is_free.then_some(folder), path)
    }

    /// The program in `files`, which runs in its copy. Logs will call it `bot:{path}`.
    pub(super) fn build_files(&self, files: Files, path: &str) -> Result<Kind, BotError> {
        self.build(files, None, None, path)
    }

    /// `home` is where it may run in place of its copy.
    fn build(
        &self,
        mut files: Files,
        entry: Option<&str>,
        home: Option<&Path>,
        path: &str,
    ) -> Result<Kind, BotError> {
        let origin = Origin { path: path.into(), digest: files.digest(), is_handed_in: false };
        let recipe = Recipe::of(&mut files, entry)?;
        let run = recipe.run_words(".");
        // Any other first word is an option, or is in the bot's own folder.
        let tools = recipe.build.iter().chain([&run]).filter_map(|words| words.first());
        for tool in tools.filter(|tool| !tool.contains(['/', '\\', '=']) && !tool.is_empty()) {
            if which::which(tool).is_err() && files.get(tool).is_none() {
                return Err(BotError::MissingTool(tool.clone()));
            }
        }
        let (words, folder) = match (home, &recipe.build) {
            (Some(home), None) => (run, text_of(home)?),
            (Some(home), Some(_)) => {
                (recipe.run_words(&self.copy(&files, &recipe)?), text_of(home)?)
            }
            (None, _) => (run, self.copy(&files, &recipe)?),
        };
        Kind::built(recipe.protocol, words, &folder, origin)
            .map_err(|error| BotError::Manifest(error.to_string()))
    }
}

/// Whether the file at `path` has a say in how a bot is built.
fn is_code(path: &str) -> bool {
    let is_library = path.contains("node_modules/");
    !is_library
        && (Language::of(path).is_some()
            || is_header(path)
            || path.to_lowercase().ends_with("bot.toml"))
}

/// Adds the headers or the classes in `folder`, which a source file in this `language` may use.
fn add_companions(files: &mut Files, folder: &Path, language: Language) -> Result<(), BotError> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_companion = match language {
            Language::Java => Language::of(&name) == Some(language),
            _ => language.interpreter().is_none() && is_header(&name),
        };
        if is_companion && entry.path().is_file() {
            files.add_file(&name, &entry.path())?;
        }
    }
    Ok(())
}
