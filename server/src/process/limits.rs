//! The limits that the system sets on this process, and whether a run fits within them.

use player_agent::{Kind, PlayerSpec};

use crate::common::words::{count, thousands};

/// The open files of a table: its runtime, its log, and those of a launch in progress.
pub const TABLE_FILES: u64 = 10;

/// The open files of a remote seat: its port, its connection, and the connection that replaces it.
pub const REMOTE_FILES: u64 = 3;

/// The open files of a launched player: its port, four pipes or sockets, and a handle on its
/// process.
pub const LAUNCHED_FILES: u64 = 6;

/// Those that a run opens once: for signals, its folder and a page.
const SPARE_FILES: u64 = 8;

/// Allows as many sockets as a class needs, and makes a file size limit a write error, not a fatal
/// signal.
pub fn prepare() {
    // macOS starts at 256 and refuses more than this.
    raise_file_limit(10_240);
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
}

/// The open files that a run will need.
#[derive(Debug, Clone, Copy)]
pub struct FileNeeds {
    /// Those that it needs with any number of tables.
    pub shared: u64,
    pub each_table: u64,
}

/// The system allows too few open files for a run.
#[derive(Debug, thiserror::Error)]
#[error(
    "{} would need {} open files, and the system allows {}: raise that with `ulimit -n {needed}`{}",
    count(*.tables, "table"), thousands(*.needed), thousands(*.limit),
    if *.room > 0 { format!(", or use {} {}", .flag, .room) } else { String::new() }
)]
pub struct TooFewFiles {
    tables: u64,
    needed: u64,
    limit: u64,
    /// The tables that there is room for.
    pub room: u64,
    flag: &'static str,
}

impl FileNeeds {
    /// The needs of tables that each seat `players`.
    pub fn of_tables(players: &[PlayerSpec]) -> FileNeeds {
        let files = |player: &PlayerSpec| match player.kind {
            Kind::Remote => REMOTE_FILES,
            _ => LAUNCHED_FILES,
        };
        FileNeeds { shared: 0, each_table: TABLE_FILES + players.iter().map(files).sum::<u64>() }
    }

    /// Raises the limit to fit `tables`, or fails and says what to change. `flag` is the one that
    /// sets their number.
    ///
    /// A run that ran out half way would fail to launch or seat players who did nothing wrong.
    pub fn make_room(self, tables: u64, flag: &'static str) -> Result<(), TooFewFiles> {
        let open_now = std::fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
        let shared = open_now + SPARE_FILES + self.shared;
        let needed = shared + tables * self.each_table;
        match raise_file_limit(needed) {
            Some(limit) if limit < needed => {
                let room = limit.saturating_sub(shared) / self.each_table;
                Err(TooFewFiles { tables, needed, limit, room, flag })
            }
            _ => Ok(()),
        }
    }
}

/// A player has failed while this user could start few more processes or threads.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error(
    "a player failed with room for only {room} more processes or threads, and may have been \
     refused one: raise `ulimit -u` above {limit}, or play fewer tables at once"
)]
pub struct TooFewProcesses {
    room: u64,
    limit: u64,
}

/// Whether the limit on this user's threads is so near that a program may have died of it.
///
/// What an outside program needs cannot be known before it starts, and it seldom says why it died.
#[cfg(target_os = "linux")]
pub fn too_few_processes() -> Option<TooFewProcesses> {
    use nix::sys::resource::{Resource, getrlimit};
    use procfs::process::{Process, all_processes};

    /// A JVM and its agent have about 30, and another table may just have given up as many.
    const ENOUGH: u64 = 64;

    let limit = getrlimit(Resource::RLIMIT_NPROC).ok()?.0 as _;
    // The limit does not apply to root.
    let user = Process::myself().ok()?.uid().ok().filter(|&user| user != 0)?;
    let own = all_processes().ok()?.flatten().filter(|one| one.uid().is_ok_and(|of| of == user));
    let threads = own.filter_map(|one| Some(one.stat().ok()?.num_threads as u64)).sum();
    let room = u64::saturating_sub(limit, threads);
    (room < ENOUGH).then_some(TooFewProcesses { room, limit })
}

#[cfg(not(target_os = "linux"))]
pub fn too_few_processes() -> Option<TooFewProcesses> {
    None
}

/// Raises the limit on open files towards `wanted`, and returns the limit, if there is one.
#[cfg(unix)]
fn raise_file_limit(wanted: u64) -> Option<u64> {
    use nix::sys::resource::{Resource, getrlimit, setrlimit};
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE).ok()?;
    let raised = soft.max(hard.min(wanted as _));
    let is_raised = setrlimit(Resource::RLIMIT_NOFILE, raised, hard).is_ok();
    Some(if is_raised { raised } else { soft } as _)
}

#[cfg(not(unix))]
fn raise_file_limit(_: u64) -> Option<u64> {
    None
}

/// How many processes the out-of-memory killer has ended since the system started, or 0 if unknown.
pub fn memory_kills() -> u64 {
    let counts = std::fs::read_to_string("/proc/vmstat").unwrap_or_default();
    counts.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}
