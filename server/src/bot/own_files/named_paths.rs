//! The files and the folders that a command names.

use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};

use player_agent::sandbox::is_our_program;
use player_agent::{CommandLine, is_path};

/// What parts a path from the rest of a word, as in `--net=a.bin`, a class path or a shell's line.
const SEPARATORS: [char; 9] = [' ', '\n', '=', ':', ';', ',', '\'', '"', '('];

/// Where a system keeps its own files, under `/`, `/usr` and `/usr/local`.
const SYSTEM: [&str; 13] = [
    "bin", "sbin", "games", "lib", "lib32", "lib64", "libexec", "include", "share", "etc", "dev",
    "proc", "sys",
];

/// A part of a word, which is the path of something that exists.
pub(super) struct NamedPath {
    pub word: usize,
    pub part: Range<usize>,
    pub path: PathBuf,
}

/// All that `command` names when it runs in `base`, in order. Its program may be on `PATH`.
pub(super) fn named_paths(command: &CommandLine, base: &Path) -> Vec<NamedPath> {
    let mut named = Vec::new();
    for (word, text) in command.words().iter().enumerate() {
        let whole = match word == 0 && !is_path(text) {
            true => which::which(text).ok(),
            false => Some(base.join(text)).filter(|path| !text.is_empty() && path.exists()),
        };
        if let Some(path) = whole {
            named.push(NamedPath { word, part: 0..text.len(), path });
        } else if word > 0 {
            let mut start = 0;
            for part in text.split(SEPARATORS) {
                // Java takes `lib/*` for the jars in a folder.
                let name = part.strip_suffix('*').filter(|to| to.ends_with('/')).unwrap_or(part);
                let path = base.join(name);
                if !name.is_empty() && path.exists() {
                    named.push(NamedPath { word, part: start..start + name.len(), path });
                }
                start += part.len() + 1;
            }
        }
    }
    named
}

/// Whether `path` is software of this machine's, which a player uses where it is.
pub(super) fn is_installed(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
    let is_on_path = || {
        let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        folders.iter().flat_map(|one| one.canonicalize()).any(|one| one == folder)
    };
    // An engine's own folder may be on PATH too, with its files beside it.
    let holds_programs = ["bin", "shims", "Scripts"].iter().any(|name| folder.ends_with(name));
    is_the_systems(path)
        || is_our_program(path)
        || (holds_programs && (is_on_path() || folder.parent().is_some_and(is_environment)))
}

pub(super) fn is_the_systems(path: &Path) -> bool {
    let path = path.canonicalize().unwrap_or_default();
    let roots = ["/", "/usr", "/usr/local"].map(Path::new);
    let mut folders = roots.into_iter().flat_map(|root| SYSTEM.map(|name| root.join(name)));
    (folders.any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm"))
        || path.starts_with("/nix/store")
        || env::var_os("SystemRoot").is_some_and(|windows| path.starts_with(windows))
}

/// Whether `folder` is a Python of its own. That is installed software, like any other Python.
pub(super) fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}
