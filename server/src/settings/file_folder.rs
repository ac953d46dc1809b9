//! Finding the paths that a settings file or a roster names.
//!
//! They start from that file's folder. What is only in the working folder is found there, and a
//! name that stands for a different file in each is refused.

use std::fs;
use std::path::{Component, Path, PathBuf};

use player_agent::{CommandLine, Kind, PlayerSpec, is_path, path_parts, real_path};

/// The endings that a runtime adds to a name, as in `python3 -m bot` or `java Bot`.
const MODULE_ENDINGS: [&str; 4] = ["py", "class", "js", "pl"];

/// The folder of a file that names paths. The default is the working folder.
#[derive(Debug, Clone, Default)]
pub struct FileFolder(Option<PathBuf>);

/// A path that leads to one file from the file's folder, and to another from the working folder.
#[derive(Debug, thiserror::Error)]
#[error(
    "it could mean {} or {}, which differ: rename one, or run this in {}",
    real_path(&.folder.join(.path)).display(), real_path(.path).display(), .folder.display()
)]
pub struct TwoFiles {
    folder: PathBuf,
    path: PathBuf,
}

/// Which of the two folders has a path.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    InFileFolder,
    InWorkingFolder,
}

impl FileFolder {
    pub fn of(file: &Path) -> FileFolder {
        // What comes through a pipe, or as `/dev/stdin`, has no folder.
        let is_stream = !file.is_file() || file == "/dev/stdin" || file.starts_with("/dev/fd");
        let is_elsewhere = |folder: &&Path| real_path(&folder.join(".")) != real_path(".".as_ref());
        FileFolder(file.parent().filter(|_| !is_stream).filter(is_elsewhere).map(Into::into))
    }

    /// `None` if it is the working folder.
    pub fn path(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// Where `path` is. One that is nowhere yet belongs in the file's folder.
    pub fn find(&self, path: &Path) -> Result<PathBuf, TwoFiles> {
        Ok(match (self.path(), self.search(path)?) {
            (None, _) | (_, Some(Found::InWorkingFolder)) => path.into(),
            (Some(folder), _) => folder.join(path),
        })
    }

    /// As [`FileFolder::find`], for a file that may be one to write. That needs a folder which
    /// exists.
    pub fn find_file(&self, path: &Path) -> Result<PathBuf, TwoFiles> {
        let found = self.find(path)?;
        let has_folder = |path: &Path| path.parent().is_some_and(Path::is_dir);
        Ok(if !has_folder(&found) && has_folder(path) { path.into() } else { found })
    }

    /// `player`, with the folder that its paths start from. A command runs in one folder, so the
    /// first path in it that exists decides which.
    pub fn locate(&self, mut player: PlayerSpec) -> Result<PlayerSpec, TwoFiles> {
        let dir = Path::new(player.kind.folder().unwrap_or(""));
        let found = match (&player.kind, player.kind.command()) {
            (Kind::Bot(path), _) if Path::new(path).is_relative() => self.search(path.as_ref())?,
            (_, Some(command)) if dir.is_relative() => self.search_command(command, dir)?,
            _ => return Ok(player),
        };
        if found != Some(Found::InWorkingFolder) {
            player.base = self.path().map(real_path);
        }
        // `bot:.` is called after the folder that it stands for.
        let label = player.located().label();
        player.name = player.name.or((label != player.kind.label()).then_some(label));
        Ok(player)
    }

    fn search_command(&self, command: &CommandLine, dir: &Path) -> Result<Option<Found>, TwoFiles> {
        let (program, arguments) = (&command.argv()[0], &command.argv()[1..]);
        let mut words: Vec<&str> = is_path(program).then_some(&**program).into_iter().collect();
        for argument in arguments {
            words.push(argument);
            words.extend(path_parts(argument).map(|part| &argument[part]));
        }
        let named = [dir.into()].into_iter().chain(words.iter().map(|word| dir.join(word)));
        let modules = words.iter().flat_map(|word| {
            let module = dir.join(word.replace('.', "/"));
            MODULE_ENDINGS.map(|ending| module.with_extension(ending))
        });
        match self.search_all(named)? {
            None if command.starts_a_runtime() => self.search_all(modules),
            found => Ok(found),
        }
    }

    /// Where the first of `paths` that exists is. None of them may be in doubt.
    fn search_all(
        &self,
        mut paths: impl Iterator<Item = PathBuf>,
    ) -> Result<Option<Found>, TwoFiles> {
        paths.try_fold(None, |first, path| Ok(first.or(self.search(&path)?)))
    }

    /// `None` if `path` is in neither folder, or says nothing about which is meant, as `.` does.
    fn search(&self, path: &Path) -> Result<Option<Found>, TwoFiles> {
        let has_name = path.components().any(|part| matches!(part, Component::Normal(_)));
        let Some(folder) = self.path().filter(|_| has_name && path.is_relative()) else {
            return Ok(None);
        };
        let beside = folder.join(path);
        match (beside.exists(), path.exists()) {
            (true, true) if !are_alike(&beside, path) => {
                Err(TwoFiles { folder: folder.into(), path: path.into() })
            }
            (true, _) => Ok(Some(Found::InFileFolder)),
            (false, is_here) => Ok(is_here.then_some(Found::InWorkingFolder)),
        }
    }
}

/// Whether two paths lead to the same place, or to files with the same bytes.
fn are_alike(one: &Path, other: &Path) -> bool {
    let size = |path: &Path| Some(path.metadata().ok().filter(fs::Metadata::is_file)?.len());
    let have_same_bytes =
        || matches!((fs::read(one), fs::read(other)), (Ok(one), Ok(other)) if one == other);
    real_path(one) == real_path(other)
        || (size(one).is_some() && size(one) == size(other) && have_same_bytes())
}
