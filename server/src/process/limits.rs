//! The limits that the system sets on this process.

/// Allows as many sockets as a class needs, and makes a file size limit an error, not a death.
pub fn prepare() {
    #[cfg(unix)]
    {
        use nix::sys::resource::{Resource, getrlimit, setrlimit};
        // macOS starts at 256 and refuses more than this.
        const WANTED: nix::libc::rlim_t = 10_240;
        if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
            let _ = setrlimit(Resource::RLIMIT_NOFILE, soft.max(WANTED.min(hard)), hard);
        }
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    }
}
