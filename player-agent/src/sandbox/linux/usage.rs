//! Measuring a sandboxed program against its limits on tasks, memory and scratch files.
//!
//! The kernel's own limits would not do. They count one process, miss shared memory, and cap
//! address space, of which a JVM and Node reserve far more than they use.

use std::collections::HashMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::Pid;
use procfs::process::{MMapPath, Process, Status};
use procfs::{ProcError, ProcResult};
use walkdir::WalkDir;

use super::mounts::REPLACED;
use crate::family::tree;
use crate::sandbox::{Breach, MAX_TASKS, SCRATCH_FILES, SCRATCH_MB};

/// A child shares its parent's memory until its exec, and is then counted twice. So a program
/// that seems over its limit is measured again, this much later.
const RECHECK_DELAY: Duration = Duration::from_millis(20);

/// The bytes of files, by device and inode, so that each counts once however often it is met.
#[derive(Default)]
struct Sizes(HashMap<(u64, u64), u64>);

impl Sizes {
    fn note(&mut self, file: (u64, u64), bytes: u64) {
        let known = self.0.entry(file).or_default();
        *known = bytes.max(*known);
    }

    fn total(&self) -> u64 {
        self.0.values().fold(0, |sum, &bytes| sum.saturating_add(bytes))
    }
}

/// What a program's processes use.
#[derive(Default)]
struct Usage {
    /// The bytes of their own memory.
    private: u64,
    shared: Sizes,
    scratch: Sizes,
}

/// Checks the descendants of this process against the limits.
pub struct Meter {
    memory_mb: Option<u64>,
    scratch: PathBuf,
    /// The files and the bytes that were there before it started, which do not count.
    initial: (usize, u64),
}

impl Meter {
    pub fn new(memory_mb: Option<u64>, scratch: &Path) -> Meter {
        Meter { memory_mb, scratch: scratch.into(), initial: (0, 0) }
    }

    /// As [`Meter::new`], for a `scratch` folder that we have put the program's files in.
    pub fn for_play(memory_mb: Option<u64>, scratch: &Path) -> Meter {
        let files = WalkDir::new(scratch).min_depth(1).into_iter().flatten();
        let sizes: Vec<_> =
            files.flat_map(|file| file.metadata()).map(|f| f.blocks() * 512).collect();
        Meter { initial: (sizes.len(), sizes.iter().sum()), ..Meter::new(memory_mb, scratch) }
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Measures it once. `program` is its first process.
    pub fn sample(&self, program: Pid) -> Result<(), Breach> {
        // Its orphans are our children, and would count as tasks for ever.
        for orphan in tree::children(Pid::this()).into_iter().filter(|&child| child != program) {
            let _ = waitpid(orphan, Some(WaitPidFlag::WNOHANG));
        }
        let limit = self.memory_mb.unwrap_or(u64::MAX);
        let is_too_much =
            |usage: &Usage| usage.private.saturating_add(usage.shared.total()) >> 20 >= limit;
        let mut usage = self.measure(resident)?;
        if is_too_much(&usage) && is_too_much(&self.measure(proportional)?) {
            std::thread::sleep(RECHECK_DELAY);
            if is_too_much(&self.measure(proportional)?) {
                return Err(Breach::Memory(limit));
            }
        }
        self.add_scratch_folder(&mut usage.scratch)?;
        let written = usage.scratch.total().saturating_sub(self.initial.1);
        if written > SCRATCH_MB << 20 { Err(Breach::ScratchBytes) } else { Ok(()) }
    }

    /// `kilobytes` gives a process's own memory.
    fn measure(
        &self,
        kilobytes: fn(&Process, &Status) -> ProcResult<u64>,
    ) -> Result<Usage, Breach> {
        let (mut usage, mut tasks) = (Usage::default(), 0);
        for process in tree::descendants(Pid::this()) {
            let threads = tree::threads(process);
            tasks += threads.len();
            if tasks > MAX_TASKS && self.memory_mb.is_some() {
                return Err(Breach::Tasks);
            }
            // The first thread may have ended while others run, and then has no memory figures.
            let Some((thread, status)) = threads.into_iter().find_map(living) else { continue };
            let measured = kilobytes(&thread, &status).and_then(|own| {
                usage.private += (own + status.vmpte.unwrap_or(0)) << 10;
                self.add_unlinked_files(&thread, &mut usage)
            });
            // A process that is exiting is unreadable too, but it is hiding nothing.
            if matches!(measured, Err(ProcError::PermissionDenied(_)))
                && living(thread.pid).is_some()
            {
                return Err(Breach::Hidden);
            }
        }
        Ok(usage)
    }

    /// Adds the files that are open or mapped but in no folder: shared memory, and deleted ones.
    fn add_unlinked_files(&self, process: &Process, usage: &mut Usage) -> ProcResult<()> {
        let mut note = |name: &Path, file, bytes| {
            if name.starts_with(&self.scratch)
                || REPLACED.iter().any(|(at, _)| name.starts_with(at))
            {
                usage.scratch.note(file, bytes);
            } else if is_shared_memory(name) {
                usage.shared.note(file, bytes);
            }
        };
        for entry in fs::read_dir(format!("/proc/{}/fd", process.pid))?.flatten() {
            if let Some(metadata) =
                fs::metadata(entry.path()).ok().filter(|metadata| metadata.nlink() == 0)
            {
                let name = fs::read_link(entry.path()).unwrap_or_default();
                note(&name, (metadata.dev(), metadata.ino()), metadata.blocks() * 512);
            }
        }
        for map in process.maps()? {
            // Pages stay in such a file when they leave the process, so all that is mapped counts.
            if let MMapPath::Path(name) = &map.pathname
                && name.as_os_str().as_encoded_bytes().ends_with(b" (deleted)")
            {
                let device = nix::sys::stat::makedev(map.dev.0 as u64, map.dev.1 as u64);
                note(
                    name,
                    (device, map.inode),
                    map.offset.saturating_add(map.address.1 - map.address.0),
                );
            }
        }
        Ok(())
    }

    fn add_scratch_folder(&self, sizes: &mut Sizes) -> Result<(), Breach> {
        for (count, entry) in WalkDir::new(&self.scratch).into_iter().enumerate() {
            match entry.and_then(|entry| entry.metadata()).map_err(walkdir::Error::into_io_error) {
                _ if count > SCRATCH_FILES + self.initial.0 => return Err(Breach::ScratchFiles),
                Ok(metadata) => {
                    sizes.note((metadata.dev(), metadata.ino()), metadata.blocks() * 512)
                }
                Err(Some(error)) if is_hiding(&error) => return Err(Breach::Hidden),
                Err(_) => {}
            }
        }
        Ok(())
    }
}

/// A thread that still has memory, and its status.
fn living(thread: i32) -> Option<(Process, Status)> {
    let thread = Process::new(thread).ok()?;
    let status = thread.status().ok().filter(|status| status.rssanon.is_some())?;
    Some((thread, status))
}

/// This costs little, but a page that a child shares with its parent counts for both.
fn resident(_: &Process, status: &Status) -> ProcResult<u64> {
    Ok(status.rssanon.unwrap_or(0) + status.vmswap.unwrap_or(0))
}

/// This shares each page out among its users, and takes milliseconds for a gigabyte.
fn proportional(process: &Process, _: &Status) -> ProcResult<u64> {
    let totals = process.smaps_rollup()?.memory_map_rollup;
    let fields =
        totals.iter().flat_map(|total| ["Pss_Anon", "SwapPss"].map(|f| total.extension.map.get(f)));
    Ok(fields.flatten().sum::<u64>() >> 10)
}

fn is_shared_memory(name: &Path) -> bool {
    let name = name.as_os_str().as_encoded_bytes();
    ["/memfd:", "/dev/zero", "/anon_hugepage"]
        .iter()
        .any(|start| name.starts_with(start.as_bytes()))
}

/// Whether a walk failed for a folder that is unreadable or too deep, and not for one that just
/// changed.
fn is_hiding(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::InvalidFilename)
}
