//! Temporary folders of a program's own, at the usual paths.
//!
//! Programs write to `/tmp` by name, and Python's `multiprocessing` needs `/dev/shm`. The host's
//! would let bots communicate, and keep data between launches. So each launch has folders of its
//! scratch mounted over them, in a user namespace, which takes no privilege.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use nix::errno::Errno;
use nix::libc;
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::unistd::{getegid, geteuid};

use super::folder::entries;
use super::scratch::Scratch;

/// Each folder that is replaced, and the name of its replacement.
pub const REPLACED: [(&str, &str); 3] =
    [("/tmp", "tmp"), ("/var/tmp", "var-tmp"), ("/dev/shm", "shm")];

/// Symbolic links can form a loop.
const MAX_LINKS: usize = 16;

/// A bind mount: one folder or file, visible at another path.
struct Bind {
    from: PathBuf,
    to: PathBuf,
    flags: MsFlags,
    is_read_only: bool,
}

/// The mounts of one launch, prepared before the fork.
pub struct Mounts {
    /// Each replaced folder, and its replacement.
    folders: Vec<(PathBuf, PathBuf)>,
    binds: Vec<Bind>,
    namespace: Namespace,
}

impl Mounts {
    /// The program keeps what is `readable` in the replaced folders, except for the `hidden` files.
    pub fn new(scratch: &Scratch, readable: &[PathBuf], hidden: &[PathBuf]) -> io::Result<Mounts> {
        let mut mounts = Mounts { folders: vec![], binds: vec![], namespace: Namespace::new() };
        for (path, name) in REPLACED {
            if let Ok(path) = fs::canonicalize(path) {
                mounts.folders.push((path, scratch.make(name)?));
            }
        }
        let mut kept: Vec<PathBuf> = readable.iter().flat_map(fs::canonicalize).collect();
        kept.sort();
        kept.dedup_by(|inner, outer| inner.starts_with(outer));
        // Whoever is allowed a whole temporary folder wants the host's.
        mounts.folders.retain(|(folder, _)| !kept.iter().any(|path| folder.starts_with(path)));

        for path in &kept {
            mounts.keep(path, MsFlags::MS_REC, true)?;
            // A venv's `lib64` is a link beside its `lib`.
            let beside = entries(
                path.parent().filter(|_| mounts.replacement(path).is_some()).unwrap_or("".as_ref()),
            );
            for link in beside.filter(|link| link.canonicalize().is_ok_and(|to| to == *path)) {
                mounts.keep_links(&link, MAX_LINKS);
            }
        }
        readable.iter().for_each(|path| mounts.keep_links(path, MAX_LINKS));
        // Everything in a replacement may be read, whatever Landlock is told of the original.
        for file in hidden.iter().filter(|file| kept.iter().any(|path| file.starts_with(path))) {
            if let Some(to) = mounts.replacement(file) {
                let (from, flags) = ("/dev/null".into(), MsFlags::empty());
                mounts.binds.push(Bind { from, to, flags, is_read_only: false });
            }
        }
        mounts.keep(scratch.path(), MsFlags::empty(), false)?;
        // The replacements themselves are hidden once the folder that holds them is replaced.
        mounts.folders.sort_by_key(|(folder, _)| scratch.path().starts_with(folder));
        for (to, from) in mounts.folders.clone() {
            mounts.binds.push(Bind { from, to, flags: MsFlags::MS_REC, is_read_only: false });
        }
        Ok(mounts)
    }

    pub fn replacements(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().map(|(_, replacement)| replacement.as_path())
    }

    /// Where to create `path` so that the program sees it, if it is in a replaced folder.
    fn replacement(&self, path: &Path) -> Option<PathBuf> {
        let inside =
            |(folder, ours): &(PathBuf, PathBuf)| Some(ours.join(path.strip_prefix(folder).ok()?));
        self.folders.iter().find_map(inside)
    }

    /// Keeps `path`, which must be canonical, visible to the program.
    fn keep(&mut self, path: &Path, flags: MsFlags, is_read_only: bool) -> io::Result<()> {
        let Some(to) = self.replacement(path) else { return Ok(()) };
        fs::create_dir_all(if path.is_dir() { &to } else { to.parent().unwrap_or(&to) })?;
        if !path.is_dir() {
            File::create(&to)?;
        }
        self.binds.push(Bind { from: path.into(), to, flags, is_read_only });
        Ok(())
    }

    /// Keeps the symbolic links that lead to `path` visible. Those in a kept folder already are.
    fn keep_links(&self, path: &Path, links_left: usize) {
        let path = std::path::absolute(path).unwrap_or_default();
        for link in path.ancestors().filter(|_| links_left > 0) {
            let Ok(target) = fs::read_link(link) else { continue };
            let Some(folder) = link.parent().and_then(|up| up.canonicalize().ok()) else {
                continue;
            };
            if let Some((to, name)) = self.replacement(&folder).zip(link.file_name()) {
                let _ = fs::create_dir_all(&to).and_then(|()| symlink(&target, to.join(name)));
            }
            self.keep_links(&folder.join(target), links_left - 1);
        }
    }

    /// Makes the mounts in this process, which must have no other thread.
    pub fn apply(&self) -> io::Result<()> {
        self.namespace.enter()?;
        for Bind { from, to, flags, is_read_only } in &self.binds {
            match mount(Some(from), to, None::<&str>, MsFlags::MS_BIND | *flags, None::<&str>) {
                // The program could not have read it either.
                Err(Errno::EACCES | Errno::ENOENT) if *is_read_only => {}
                Ok(()) if *is_read_only => make_read_only(to)?,
                mounted => mounted?,
            }
        }
        Ok(())
    }
}

/// A user namespace in which the user is still itself, with mounts that nobody else sees.
#[derive(Clone)]
struct Namespace([(&'static str, String); 3]);

impl Namespace {
    fn new() -> Namespace {
        Namespace([
            ("/proc/self/setgroups", "deny".into()),
            ("/proc/self/uid_map", format!("{0} {0} 1", geteuid())),
            ("/proc/self/gid_map", format!("{0} {0} 1", getegid())),
        ])
    }

    fn enter(&self) -> io::Result<()> {
        unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNS)?;
        self.0.iter().try_for_each(|(file, text)| fs::write(file, text))?;
        let private = MsFlags::MS_REC | MsFlags::MS_PRIVATE;
        Ok(mount(None::<&str>, "/", None::<&str>, private, None::<&str>)?)
    }
}

#[expect(unsafe_code, reason = "no library that we use wraps mount_setattr")]
fn make_read_only(path: &Path) -> io::Result<()> {
    use nix::NixPath;
    // The flags to set, and then three fields that change nothing.
    let attributes: [u64; 4] = [libc::MOUNT_ATTR_RDONLY, 0, 0, 0];
    let (here, size) = (libc::AT_FDCWD, size_of_val(&attributes));
    // SAFETY: the path ends in a NUL, and the attributes are as long as the call is told.
    let result = path.with_nix_path(|path| unsafe {
        let (path, attributes) = (path.as_ptr(), attributes.as_ptr());
        libc::syscall(libc::SYS_mount_setattr, here, path, libc::AT_RECURSIVE, attributes, size)
    })?;
    Ok(nix::Error::result(result).map(drop)?)
}

/// Whether this system lets a process have mounts of its own. Some allow `unshare` and then refuse
/// the user mapping, so this is tried in a child process.
#[expect(unsafe_code, reason = "only a child with one thread can enter a user namespace")]
pub fn are_possible() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    *ANSWER.get_or_init(|| {
        // The child has nothing to run, so even its success is an error: one that no step gives.
        const WORKED: i32 = libc::EDOM;
        let (namespace, mut child) = (Namespace::new(), Command::new("/"));
        let trial = move || {
            namespace.enter().and_then(|()| make_read_only("/".as_ref()))?;
            Err(io::Error::from_raw_os_error(WORKED))
        };
        // SAFETY: `trial` makes system calls on data that is ready, and takes no lock.
        unsafe { child.pre_exec(trial) };
        child.status().is_err_and(|error| error.raw_os_error() == Some(WORKED))
    })
}
