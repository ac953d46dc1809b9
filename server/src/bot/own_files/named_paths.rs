//! The files and the folders that a command names.

use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};

use player_agent::sandbox::is_our_program;
use player_agent::{CommandLine, is_path, path_parts, real_path};

/// Where a system keeps its own files, under `/`, `/usr` and `/usr/local`.
const SYSTEM: [&str; 13] = [
    "bin", "sbin", "games", "lib", "lib32", "lib64", "libexec", "include", "share", "etc", "dev",
    "proc", "sys",
];

/// A part of a command-line argument that is the path of an existing file or folder.
pub(super) struct NamedPath {
    /// The index of the argument, where 0 is the program.
    pub arg: usize,
    pub part: Range<usize>,
    pub path: PathBuf,
}

/// All that `command` names when it runs in `base`, in order. Its program may be on `PATH`.
pub(super) fn named_paths(command: &CommandLine, base: &Path) -> Vec<NamedPath> {
    let mut named = Vec::new();
    for (arg, text) in command.argv().iter().enumerate() {
        let whole = match arg == 0 && !is_path(text) {
            true => which::which(text).ok(),
            false => Some(base.join(text)).filter(|path| !text.is_empty() && path.exists()),
        };
        if let Some(path) = whole {
            named.push(NamedPath { arg, part: 0..text.len(), path });
        } else if arg > 0 {
            for part in path_parts(text) {
                let path = base.join(&text[part.clone()]);
                if path.exists() {
                    named.push(NamedPath { arg, part, path });
                }
            }
        }
    }
    named
}

/// Whether `path` is installed software, which a player uses in place.
pub(super) fn is_installed(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
    let is_on_path = || {
        let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        folders.iter().flat_map(|one| one.canonicalize()).any(|one| one == folder)
    };
    // An engine's own folder may be on PATH too, with its files beside it.
    let holds_programs = ["bin", "shims", "Scripts"].iter().any(|name| folder.ends_with(name));
    is_system_path(path)
        || is_our_program(path)
        || (holds_programs && (is_on_path() || folder.parent().is_some_and(is_environment)))
}

pub(super) fn is_system_path(path: &Path) -> bool {
    let path = path.canonicalize().unwrap_or_default();
    let roots = ["/", "/usr", "/usr/local"].map(Path::new);
    let mut folders = roots.into_iter().flat_map(|root| SYSTEM.map(|name| root.join(name)));
    (folders.any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm"))
        || path.starts_with("/nix/store")
        || env::var_os("SystemRoot")
            .is_some_and(|windows| path.starts_with(real_path(windows.as_ref())))
}

/// Whether `folder` is a venv or a conda environment. That is installed software, like any other
/// Python.
pub fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}
