//! The files and folders that a command names.

use std::ops::Range;
use std::path::{self, Path, PathBuf};

use super::start::Start;
use super::{CommandLine, EntryKind, Origin};

/// What separates a path from the rest of a command-line argument, as in `--net=a.bin`, a class
/// path or a shell's line.
const SEPARATORS: [char; 9] = [' ', '\n', '=', ':', ';', ',', '\'', '"', '('];

impl CommandLine {
    /// Where the program would look for a file called `arg`, as seen from our own folder.
    pub(crate) fn resolve(&self, arg: &str) -> PathBuf {
        self.dir.as_ref().map_or_else(|| arg.into(), |dir| Path::new(dir).join(arg))
    }

    /// The regular files that the arguments name.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.argv.iter().map(|arg| self.resolve(arg)).filter(|path| path.is_file()).collect()
    }

    /// What to say if a path with spaces in it has been split into several arguments.
    pub fn hint_to_quote(&self) -> Option<String> {
        let count = self.argv.len();
        let starts = (0..count).filter(|&start| !self.resolve(&self.argv[start]).is_file());
        let runs = starts.flat_map(|start| (start + 2..=count).map(move |end| start..end));
        let mut paths = runs.map(|run| self.argv[run].join(" "));
        let path = paths.find(|path| self.resolve(path).is_file())?;
        Some(format!("its path has a space in it, so put it in quotes: '{path}'"))
    }

    /// The same command, run in the folder that its code is in. `None` if it already is.
    pub(crate) fn in_its_own_folder(&self) -> Option<CommandLine> {
        // The referee has chosen where this bot starts, from the files that it names.
        let is_chosen = |origin: &Origin| {
            origin.start != Start::default() || origin.entry_kind == EntryKind::Function
        };
        if self.python.is_some() || self.origin.as_ref().is_some_and(is_chosen) {
            return None;
        }
        if let Some(original) = self.snapshot_of() {
            // Its author knows it by the original, in which its arguments mean the same.
            let here = std::env::current_dir().ok()?;
            let dir = original.strip_prefix(&here).unwrap_or(original).to_str()?;
            let dir = Some(dir.to_owned()).filter(|dir| !dir.is_empty());
            return CommandLine { dir, origin: None, ..self.clone() }.in_its_own_folder();
        }
        let folder = self.folder_of_its_code()?;
        if folder.canonicalize().ok()? == self.resolve(".").canonicalize().ok()? {
            return None;
        }
        let moved = |(index, arg): (usize, &String)| self.arg_from(&folder, arg, index == 0);
        let argv = self.argv.iter().enumerate().map(moved).collect::<Option<_>>()?;
        Some(CommandLine { argv, dir: Some(folder.to_str()?.into()), ..self.clone() })
    }

    /// The program, or its script, if the arguments name one.
    fn code_file(&self) -> Option<PathBuf> {
        self.paths_of_its_own().find(|path| path.is_file())
    }

    /// The folder of [`CommandLine::code_file`], or else a folder as in `java -cp bots/a Bot`.
    fn folder_of_its_code(&self) -> Option<PathBuf> {
        match self.code_file() {
            Some(file) => file.parent().map(Path::to_path_buf),
            None => self.paths_of_its_own().find(|path| path.is_dir()),
        }
    }

    /// Its arguments as paths, except for a runtime or a program on `PATH`.
    fn paths_of_its_own(&self) -> impl Iterator<Item = PathBuf> {
        let is_own_program = is_path(&self.argv[0]) && !self.starts_a_runtime();
        self.argv.iter().skip(usize::from(!is_own_program)).map(|arg| self.resolve(arg))
    }

    /// `arg`, changed so that it names the same file when the program runs in `folder`.
    fn arg_from(&self, folder: &Path, arg: &str, is_program: bool) -> Option<String> {
        let path = self.resolve(arg);
        if arg.is_empty() || !path.exists() || (is_program && !is_path(arg)) {
            return Some(arg.into());
        }
        let moved = match path.strip_prefix(folder) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
            Ok(inside) if is_program => Path::new(".").join(inside),
            Ok(inside) => inside.into(),
            Err(_) => path::absolute(&path).ok()?,
        };
        moved.to_str().map(String::from)
    }
}

/// Whether a program's name says where it is. Any other is looked for on `PATH`.
pub fn is_path(program: &str) -> bool {
    program.contains(path::is_separator)
}

/// The parts of a command-line argument that may each be a path.
pub fn path_parts(arg: &str) -> impl Iterator<Item = Range<usize>> {
    let parts = arg.split(SEPARATORS).scan(0, |next, part| {
        let start = std::mem::replace(next, *next + part.len() + 1);
        // Java takes `lib/*` for the jars in a folder.
        let name = part.strip_suffix('*').filter(|to| to.ends_with('/')).unwrap_or(part);
        Some(start..start + name.len())
    });
    parts.filter(|part| !part.is_empty())
}

/// The canonical form of `path`, even if its last parts do not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve =
        |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_default().components().collect()
}
