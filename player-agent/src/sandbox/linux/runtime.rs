//! Finding language runtimes outside the system's folders: pyenv, a venv, conda, nvm, a JDK.
//!
//! A program's author can make links and `#!` lines that lead anywhere. So nothing becomes readable
//! for being pointed at, but only for being part of what is plainly an installed runtime.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::folder::entries;

/// A folder that has one of these is an installed runtime.
const MARKERS: [&str; 8] = [
    "pyvenv.cfg",
    "conda-meta",
    "lib/pkgconfig/python3.pc",
    "bin/pypy3",
    "include/node",
    "lib/jvm.cfg",
    "lib/swipl",
    "lib/ruby",
];

/// What is read of a runtime. People keep their own files beside these, as in a venv.
const PARTS: [&str; 9] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "conf",
    "release",
    "pyvenv.cfg",
    "ssl/openssl.cnf",
    "share/zoneinfo",
];

/// What is read of pyenv, or of a similar version manager.
const MANAGER_PARTS: [&str; 7] =
    ["shims", "versions", "version", "bin", "libexec", "plugins", "pyenv.d"];

/// Symbolic links can form a loop.
const MAX_STEPS: usize = 16;

/// The parts of the runtimes behind `program`, and of those on `PATH`, which a script may start.
/// The program runs in `folder`.
pub fn paths(program: Option<&Path>, folder: &Path) -> Vec<PathBuf> {
    let steps = std::iter::successors(program.map(PathBuf::from), |file| started_by(file));
    let mut places: Vec<PathBuf> =
        steps.take(MAX_STEPS).filter_map(|file| file.parent().map(PathBuf::from)).collect();
    places.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    // A script may activate a venv that is beside it.
    places.extend(entries(folder).map(|entry| entry.join("bin")));
    let mut roots: Vec<PathBuf> = places.iter().filter_map(|place| root_of(place)).collect();
    let bases: Vec<_> = roots.iter().filter_map(|root| base_of_venv(root)).collect();
    roots.extend(bases);
    roots.sort();
    roots.dedup();
    let libraries = python_user_base().map(|base| base.join("lib")).unwrap_or_default();
    let packages = entries(&libraries).map(|python| python.join("site-packages"));
    roots.iter().flat_map(|root| parts(root, folder)).chain(packages).collect()
}

/// Where `pip install --user` puts packages.
pub fn python_user_base() -> Option<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".local"));
    std::env::var_os("PYTHONUSERBASE")
        .map(PathBuf::from)
        .or_else(usual)
        .filter(|base| base.is_dir())
}

/// The file that is really run for `file`: its link's target, or the interpreter in its `#!` line.
fn started_by(file: &Path) -> Option<PathBuf> {
    if let Ok(target) = fs::read_link(file) {
        return Some(file.parent()?.join(target));
    }
    let start = start_of(file)?;
    let mut args = start.strip_prefix("#!")?.lines().next()?.split_whitespace();
    match Path::new(args.next()?) {
        env if env.ends_with("env") => which::which(args.find(|arg| !arg.starts_with('-'))?).ok(),
        interpreter => Some(interpreter.into()),
    }
}

/// The first bytes of a regular file. Opening anything else could wait for ever.
fn start_of(file: &Path) -> Option<String> {
    let mut start = Vec::new();
    file.is_file().then(|| File::open(file))?.ok()?.take(1024).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(&start).into())
}

/// The folder of the runtime whose programs are in `place`, if it is one.
fn root_of(place: &Path) -> Option<PathBuf> {
    let root = place.canonicalize().ok()?.parent()?.to_owned();
    (is_manager(&root) || MARKERS.iter().any(|marker| root.join(marker).exists())).then_some(root)
}

fn is_manager(root: &Path) -> bool {
    root.join("shims").is_dir() && root.join("versions").is_dir()
}

/// The Python that the venv at `root` was made from.
fn base_of_venv(root: &Path) -> Option<PathBuf> {
    let settings = start_of(&root.join("pyvenv.cfg"))?;
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    root_of(Path::new(pairs.find(|(key, _)| key.trim() == "home")?.1.trim()))
}

fn parts(root: &Path, folder: &Path) -> Vec<PathBuf> {
    let names = if is_manager(root) { &MANAGER_PARTS[..] } else { &PARTS };
    let real = names.iter().filter_map(|name| root.join(name).canonicalize().ok());
    let mut parts: Vec<_> = real.filter(|part| part.starts_with(root)).collect();
    if is_manager(root) {
        // pyenv looks for the version to start from the working folder up.
        let folder = folder.canonicalize().unwrap_or_default();
        let files = folder.ancestors().map(|above| above.join(".python-version"));
        parts.extend(files.filter(|file| file.symlink_metadata().is_ok_and(|one| one.is_file())));
    }
    parts
}
