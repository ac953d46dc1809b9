//! The files and folders that a sandboxed program may read.

use std::path::{Path, PathBuf};

use super::folder::entries;
use super::runtime;
use crate::CommandLine;
use crate::sandbox::Sandbox;
use crate::sandbox::ours::{NAMES, is_our_program};
use crate::spec::is_path;

/// Where a system keeps programs and libraries, under `/`, `/usr` and `/usr/local`. The whole of
/// `/usr` would be too much: in a container, people work in `/usr/src`.
const SOFTWARE: [&str; 9] =
    ["bin", "sbin", "games", "lib", "lib32", "lib64", "libexec", "include", "share"];

/// What libraries and runtimes read as they start. The whole of `/etc` holds secrets that a referee
/// run by root could read, and the whole of `/proc` holds every command line.
const SYSTEM_INFO: &str = "
    /etc/ld.so.cache /etc/ld.so.preload /etc/localtime /etc/timezone /etc/locale.alias /etc/passwd
    /etc/group /etc/nsswitch.conf /etc/hosts /etc/host.conf /etc/gai.conf /etc/services
    /etc/protocols /etc/os-release /etc/mime.types /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf
    /etc/crypto-policies /etc/fonts /nix/store
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/loadavg /proc/uptime /proc/version
    /proc/filesystems /proc/sys/vm /sys/devices/system/cpu /sys/devices/system/node /sys/kernel/mm";

/// The entries of `/etc` with these prefixes are runtimes' settings, such as `java-17-openjdk`.
const RUNTIME_SETTINGS: [&str; 6] = ["java", "python", "pypy", "perl", "php", "mono"];

/// All that the program which `command` starts may read. Some may not exist.
pub fn paths(sandbox: &Sandbox, command: &CommandLine) -> Vec<PathBuf> {
    let name = &command.argv()[0];
    let program = if is_path(name) { Some(command.resolve(name)) } else { which::which(name).ok() };
    let mut paths = system();
    paths.extend(runtime::paths(program.as_deref(), &command.resolve(".")));
    // A program that is installed on PATH may keep its files beside it.
    let installed = program.as_ref().filter(|_| !is_path(name)).and_then(|file| file.parent());
    paths.extend(installed.filter(|folder| folder.ends_with("bin")).map(PathBuf::from));
    match command.dir() {
        Some(dir) => {
            paths.push(dir.into());
            // A program in its own folder may be a link that its author pointed at anything.
            paths.extend(program.filter(|program| program.is_file() && !is_inside(program, dir)));
        }
        None => paths.extend(command.files().into_iter().chain(program.filter(|p| p.is_file()))),
    }
    if let Some(python) = command.python() {
        paths.extend(python.python_folder.iter().chain(&python.rules_folder).cloned());
    }
    paths.extend(sandbox.allowed_paths());
    paths
}

/// Our own programs among the `readable` paths, as canonical paths.
pub fn our_programs(readable: &[PathBuf]) -> Vec<PathBuf> {
    let own = std::env::current_exe().ok();
    let mut folders: Vec<PathBuf> =
        own.iter().flat_map(|own| own.parent()).map(Into::into).collect();
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    for path in readable {
        folders.extend([path.clone(), path.join("bin")]);
        // A version manager has a `bin` for each version.
        if path.ends_with("versions") {
            folders.extend(entries(path).map(|version| version.join("bin")));
        }
    }
    let named = folders.iter().flat_map(|folder| NAMES.map(|name| folder.join(name)));
    let files = named.chain(own).chain(readable.iter().cloned()).filter(|path| path.is_file());
    let mut ours: Vec<_> =
        files.filter(|file| is_our_program(file)).flat_map(|file| file.canonicalize()).collect();
    ours.sort();
    ours.dedup();
    ours
}

/// The grants that give access to `path`, except for the `hidden` files.
///
/// Landlock cannot make an exception to a folder. So a folder that holds one may only be listed,
/// and all else in it is granted one by one.
pub fn grants(path: &Path, hidden: &[PathBuf]) -> Vec<Grant> {
    let Ok(path) = path.canonicalize() else { return Vec::new() };
    if !hidden.iter().any(|file| file.starts_with(&path)) {
        return vec![Grant::Read(path)];
    }
    // A link needs no grant, and one would open its target.
    let others = entries(&path).filter(|entry| !entry.is_symlink() && !is_our_program(entry));
    let listing = path.is_dir().then(|| Grant::List(path.clone()));
    others.flat_map(|entry| grants(&entry, hidden)).chain(listing).collect()
}

/// A right to a file, or to a folder and all in it.
pub enum Grant {
    Read(PathBuf),
    List(PathBuf),
}

/// Whether `file` is in `folder`, even if it is a link that points out of it.
fn is_inside(file: &Path, folder: &Path) -> bool {
    let is_named_inside = |rest: &Path| !rest.starts_with("..");
    let parent = file.parent().and_then(|parent| parent.canonicalize().ok());
    file.strip_prefix(folder).is_ok_and(is_named_inside)
        || parent
            .zip(folder.canonicalize().ok())
            .is_some_and(|(parent, all)| parent.starts_with(all))
}

fn system() -> Vec<PathBuf> {
    let roots = ["/", "/usr", "/usr/local"].map(Path::new);
    let software = roots.into_iter().flat_map(|root| SOFTWARE.map(|name| root.join(name)));
    let settings = entries("/etc".as_ref()).filter(|path| {
        let name = path.file_name().unwrap_or_default();
        RUNTIME_SETTINGS.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    });
    let info = SYSTEM_INFO.split_whitespace().map(PathBuf::from);
    software.chain(info).chain(settings).collect()
}
