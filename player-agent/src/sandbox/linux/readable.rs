//! The files and folders that a sandboxed program may read.

use std::path::{Path, PathBuf};

use super::runtime;
use crate::CommandLine;
use crate::sandbox::Sandbox;
use crate::spec::is_path;

/// Where a system keeps programs and libraries, under `/`, `/usr` and `/usr/local`. The whole of
/// `/usr` would be too much: in a container, people work in `/usr/src`.
const SOFTWARE: [&str; 9] =
    ["bin", "sbin", "games", "lib", "lib32", "lib64", "libexec", "include", "share"];

/// What libraries and runtimes read as they start. The whole of `/etc` holds secrets that a referee
/// run by root could read, and the whole of `/proc` holds every command line.
const FACTS: &str = "
    /etc/ld.so.cache /etc/ld.so.preload /etc/localtime /etc/timezone /etc/locale.alias /etc/passwd
    /etc/group /etc/nsswitch.conf /etc/hosts /etc/host.conf /etc/gai.conf /etc/services
    /etc/protocols /etc/os-release /etc/mime.types /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf
    /etc/crypto-policies /etc/fonts /nix/store
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/loadavg /proc/uptime /proc/version
    /proc/filesystems /proc/sys/vm /sys/devices/system/cpu /sys/devices/system/node /sys/kernel/mm";

/// The names in `/etc` that begin so are runtimes' settings, such as `java-17-openjdk`.
const RUNTIME_SETTINGS: [&str; 6] = ["java", "python", "pypy", "perl", "php", "mono"];

/// All that the program which `command` starts may read. Some may not exist.
pub fn paths(sandbox: &Sandbox, command: &CommandLine) -> Vec<PathBuf> {
    let name = &command.words()[0];
    let program = if is_path(name) { Some(command.resolve(name)) } else { which::which(name).ok() };
    let mut paths = system();
    paths.extend(runtime::paths(program.as_deref(), &command.resolve(".")));
    match command.dir() {
        Some(dir) => {
            paths.push(dir.into());
            // One in its own folder may be a link to anything, which its author made.
            paths.extend(program.filter(|program| program.is_file() && !lies_in(program, dir)));
        }
        None => paths.extend(command.files().into_iter().chain(program.filter(|p| p.is_file()))),
    }
    paths.extend(sandbox.allow_read.iter().cloned());
    paths
}

/// Whether the way to `file` ends in `folder`, or leaves it only by a link.
pub fn lies_in(file: &Path, folder: &Path) -> bool {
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
    let settings = std::fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        let name = entry.file_name();
        RUNTIME_SETTINGS.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    });
    let facts = FACTS.split_whitespace().map(PathBuf::from);
    software.chain(facts).chain(settings.map(|entry| entry.path())).collect()
}
