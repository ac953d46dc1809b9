//! The system calls that a program may make, as seccomp filters.
//!
//! It is an allowlist, so a call that a later kernel adds is refused. Landlock checks paths, and
//! the agent checks sockets and file attributes. What neither covers is left out here: tracing,
//! io_uring, System V's shared memory, namespaces and keys.

use std::collections::BTreeMap;

use nix::libc;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};
use syscalls::Sysno;

use super::notifications::Listener;
use super::unavailable::Unavailable;

/// Allowed with any arguments. Not every processor has every one.
const ALLOWED: &str = "
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close
    futex futex_waitv poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait
    epoll_pwait epoll_pwait2 eventfd eventfd2 pipe pipe2 dup dup2 dup3 sendfile splice tee
    copy_file_range

    shutdown recvfrom recvmsg recvmmsg getsockname getpeername getsockopt setsockopt

    stat fstat lstat newfstatat fstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir getxattr lgetxattr fgetxattr listxattr
    llistxattr flistxattr creat ftruncate fsync fdatasync flock fadvise64 readahead rename renameat
    renameat2 rmdir unlink unlinkat link linkat symlink symlinkat mknod mknodat

    brk mmap munmap mremap mprotect madvise mincore msync mlock mlock2 munlock mlockall munlockall
    membarrier memfd_create mbind get_mempolicy set_mempolicy pkey_alloc pkey_free pkey_mprotect
    map_shadow_stack

    fork vfork execve execveat exit exit_group wait4 waitid set_tid_address set_robust_list rseq
    prctl arch_prctl riscv_flush_icache riscv_hwprobe restart_syscall

    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    signalfd signalfd4 pause

    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times alarm getitimer
    setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete timerfd_create
    timerfd_settime timerfd_gettime

    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid
    getgroups capget getrlimit setrlimit getrusage getpriority getcpu getrandom uname sysinfo
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_getattr
    sched_get_priority_max sched_get_priority_min sched_rr_get_interval";

/// Allowed where Landlock keeps signals inside the sandbox.
const SIGNALLING: &str =
    "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_open pidfd_send_signal";

/// Allowed during a match, when there is a supervisor. Landlock checks what is bound, and only a
/// Unix socket ever listens.
const DURING_MATCH: &str = "connect listen bind accept accept4";

/// The kernel suspends these, and the agent makes them on the program's behalf.
const SUPERVISED: &str = "socket connect listen";

/// These do nothing, and report success. So a program that detaches a child runs unchanged,
/// and still one signal to its group stops or kills all of it.
const IGNORED: &str = "setsid setpgid";

/// These change a file's attributes. Copying a file fails without them, and Landlock cannot
/// restrict them to a folder. During a match they are supervised. In a build they are ignored, and
/// what was built is made executable afterwards.
const ATTRIBUTES: &str = "
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat setxattr
    lsetxattr fsetxattr removexattr lremovexattr fremovexattr";

/// The calls from Linux 5.1 on. A library that is told that one is missing uses an older one. That
/// matters for `clone3` and `openat2`, whose arguments a filter cannot see.
const RECENT: std::ops::Range<i64> = 424..512;

/// Stands for the program's process id, which is not known until the fork.
const OWN_ID: u32 = 0x7fed_cba9;

/// What a program needs, and what Landlock can be left to check.
#[derive(Clone, Copy)]
pub struct Policy {
    pub connects: bool,
    pub builds: bool,
    pub scopes_signals: bool,
}

/// A test of the argument at an index.
type Test = (u8, SeccompCmpOp, u64);

/// Of two filters that both refuse a call, the later one gives the answer.
pub struct Filters {
    refusing: [BpfProgram; 3],
    /// A build has no socket, and so no supervisor.
    supervising: Option<BpfProgram>,
}

impl Filters {
    pub fn new(policy: Policy) -> Result<Filters, seccompiler::Error> {
        let signalling = if policy.scopes_signals { SIGNALLING } else { "" };
        let during_match = [DURING_MATCH, ATTRIBUTES].into_iter().filter(|_| !policy.builds);
        let free = [ALLOWED, signalling].into_iter().chain(during_match).flat_map(numbers);
        let allowed = with_tests(without_tests(free), allowed_with_tests(policy))?;
        let missing = without_tests(RECENT.filter(|number| !allowed.contains_key(number)));
        // These would send a connection's packets by way of another host.
        let routes = [(libc::IPPROTO_IP, libc::IP_OPTIONS), (libc::IPPROTO_IPV6, libc::IPV6_RTHDR)];
        let routes = routes.map(|(level, name)| ("setsockopt", vec![is(1, level), is(2, name)]));
        let missing = with_tests(missing, routes.into())?;
        let also_ignored = if policy.builds { ATTRIBUTES } else { "" };
        let ignored = without_tests(numbers(IGNORED).chain(numbers(also_ignored)));
        let error = |number: i32| SeccompAction::Errno(number as u32);
        let refusing = [
            compile(allowed, SeccompAction::Allow, error(libc::EPERM))?,
            compile(missing, error(libc::ENOSYS), SeccompAction::Allow)?,
            compile(ignored, error(0), SeccompAction::Allow)?,
        ];
        let supervising = (!policy.builds).then(|| supervising_filter(policy)).transpose()?;
        Ok(Filters { refusing, supervising })
    }

    /// Returns the listener for the supervised calls, if there are any. This thread must have set
    /// `no_new_privs`.
    pub fn apply(&mut self) -> Result<Option<Listener>, Unavailable> {
        for instruction in self.refusing[0].iter_mut().filter(|instruction| instruction.k == OWN_ID)
        {
            instruction.k = std::process::id();
        }
        // This comes first, since the others forbid it.
        let listener = self.supervising.as_ref().map(Listener::install).transpose();
        let listener = listener.map_err(Unavailable::Listener)?;
        self.refusing.iter().try_for_each(|filter| seccompiler::apply_filter(filter))?;
        Ok(listener)
    }
}

fn supervising_filter(policy: Policy) -> Result<BpfProgram, BackendError> {
    let signals = (!policy.scopes_signals).then(|| ("kill", vec![(0, SeccompCmpOp::Ne, 0)]));
    let always = without_tests(numbers(SUPERVISED).chain(numbers(ATTRIBUTES)));
    let supervised = with_tests(always, Vec::from_iter(signals))?;
    // seccompiler has no action for user notification, so we compile `Trace` and then replace it.
    let mut filter = compile(supervised, SeccompAction::Trace(0), SeccompAction::Allow)?;
    for instruction in filter.iter_mut().filter(|one| one.k == libc::SECCOMP_RET_TRACE) {
        instruction.k = libc::SECCOMP_RET_USER_NOTIF;
    }
    Ok(filter)
}

fn is(index: u8, value: i32) -> Test {
    (index, Eq, value as u64)
}

/// Each row allows its calls when all of its tests pass.
fn allowed_with_tests(policy: Policy) -> Vec<(&'static str, Vec<Test>)> {
    let bits = |index, mask: i32, value: i32| (index, MaskedEq(mask as u64), value as u64);
    let lacks = |index, mask| bits(index, mask, 0);
    // The lowest bits of a socket's type are its kind, and the rest are flags.
    let is_stream = bits(1, 0xf, libc::SOCK_STREAM);
    let namespaces = libc::CLONE_NEWNS
        | libc::CLONE_NEWCGROUP
        | libc::CLONE_NEWUTS
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUSER
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET;
    let thread = libc::CLONE_THREAD | libc::CLONE_FILES;
    let mut rows = vec![
        // A second filter is added after this one.
        ("seccomp", vec![is(0, libc::SECCOMP_SET_MODE_FILTER as i32), is(1, 0)]),
        // Threads share their open files, so that a sample sees them all.
        ("clone", vec![lacks(0, namespaces | libc::CLONE_THREAD)]),
        ("clone", vec![bits(0, namespaces | thread, thread)]),
        ("close_range", vec![lacks(2, libc::CLOSE_RANGE_UNSHARE as i32)]),
        // These are allowed only on the calling process.
        ("prlimit64", vec![is(0, 0)]),
        ("setpriority", vec![is(0, libc::PRIO_PROCESS as i32), is(1, 0)]),
        // `make` becomes the user that it already is, before each command.
        ("setresuid", vec![is(0, -1), is(1, nix::unistd::getuid().as_raw() as i32), is(2, -1)]),
        ("setresgid", vec![is(0, -1), is(1, nix::unistd::getgid().as_raw() as i32), is(2, -1)]),
        // A folder that its owner cannot enter could be neither measured nor removed.
        ("mkdir", vec![bits(1, 0o700, 0o700)]),
        ("mkdirat", vec![bits(2, 0o700, 0o700)]),
        ("umask", vec![lacks(0, 0o700)]),
        // Its other modes take space past the limit on a file's size.
        ("fallocate", vec![is(1, 0)]),
        // A pair of datagram sockets could send to any address.
        ("socketpair", vec![is(0, libc::AF_UNIX), is_stream.clone()]),
        ("socketpair", vec![is(0, libc::AF_UNIX), bits(1, 0xf, libc::SOCK_SEQPACKET)]),
        // TCP Fast Open connects without asking the agent.
        ("sendto sendmmsg", vec![lacks(3, libc::MSG_FASTOPEN)]),
        ("sendmsg", vec![lacks(2, libc::MSG_FASTOPEN)]),
    ];
    // Before Linux 6.2, Landlock lets a file be truncated as it is opened for reading.
    for (name, flags) in [("open", 1), ("openat", 2)] {
        rows.push((name, vec![lacks(flags, libc::O_ACCMODE | libc::O_TRUNC)]));
        rows.extend([libc::O_WRONLY, libc::O_RDWR].map(|mode| (name, vec![bits(flags, 3, mode)])));
    }
    // The requests that make a file send signals, or block others who open it, are left out.
    let locks = [libc::F_GETLK, libc::F_SETLK, libc::F_SETLKW];
    let open_locks = [libc::F_OFD_GETLK, libc::F_OFD_SETLK, libc::F_OFD_SETLKW];
    let flags = [libc::F_GETFD, libc::F_SETFD, libc::F_GETFL, libc::F_SETFL];
    let others = [libc::F_DUPFD, libc::F_DUPFD_CLOEXEC, libc::F_GETPIPE_SZ];
    let requests = [&locks[..], &open_locks, &flags, &others].concat();
    rows.extend(requests.into_iter().map(|request| ("fcntl", vec![is(1, request)])));
    // The requests that set a file's attributes, or inject terminal input, are left out.
    let files = [libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];
    let terminals = [libc::TCGETS, libc::TCGETS2, libc::TIOCGWINSZ, libc::TIOCGPGRP];
    let requests = files.into_iter().chain(terminals);
    rows.extend(requests.map(|request| ("ioctl", vec![(1, Eq, u64::from(request as u32))])));
    if !policy.builds {
        rows.push(("socket", vec![is(0, libc::AF_UNIX), is_stream.clone()]));
    }
    if policy.connects {
        for family in [libc::AF_INET, libc::AF_INET6] {
            for protocol in [0, libc::IPPROTO_TCP] {
                rows.push(("socket", vec![is(0, family), is_stream.clone(), is(2, protocol)]));
            }
        }
    }
    if !policy.scopes_signals {
        // A filter cannot tell which ids are the program's children, but its agent can. 0 is its
        // whole group.
        rows.extend([("kill", vec![is(0, 0)]), ("kill tgkill", vec![is(0, OWN_ID as i32)])]);
        rows.extend((!policy.builds).then(|| ("kill", vec![(0, SeccompCmpOp::Ne, 0)])));
    }
    rows
}

/// The numbers of those of `names` that this processor has.
fn numbers(names: &str) -> impl Iterator<Item = i64> {
    names.split_whitespace().flat_map(str::parse).map(|call: Sysno| call.id().into())
}

fn without_tests(numbers: impl Iterator<Item = i64>) -> BTreeMap<i64, Vec<SeccompRule>> {
    numbers.map(|number| (number, Vec::new())).collect()
}

/// Adds `rows` to `calls`.
fn with_tests(
    mut calls: BTreeMap<i64, Vec<SeccompRule>>,
    rows: Vec<(&str, Vec<Test>)>,
) -> Result<BTreeMap<i64, Vec<SeccompRule>>, BackendError> {
    for (name, tests) in rows {
        let condition = |(index, test, value): Test| {
            SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value)
        };
        let rule = SeccompRule::new(tests.into_iter().map(condition).collect::<Result<_, _>>()?)?;
        for number in numbers(name) {
            calls.entry(number).or_default().push(rule.clone());
        }
    }
    Ok(calls)
}

fn compile(
    calls: BTreeMap<i64, Vec<SeccompRule>>,
    if_listed: SeccompAction,
    if_not: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(calls, if_not, if_listed, std::env::consts::ARCH.try_into()?)?.try_into()
}

#[cfg(test)]
mod tests {
    use nix::sys::signal::kill;
    use nix::unistd::{Pid, getppid};

    use super::*;

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn no_name_is_mistyped() {
        let rows =
            allowed_with_tests(Policy { connects: true, builds: true, scopes_signals: false });
        let lists = rows.iter().map(|row| row.0).chain([
            ALLOWED,
            SIGNALLING,
            DURING_MATCH,
            SUPERVISED,
            IGNORED,
            ATTRIBUTES,
        ]);
        let unknown =
            lists.flat_map(str::split_whitespace).filter(|name| numbers(name).count() == 0);
        assert_eq!(unknown.collect::<Vec<_>>(), ["fstatat", "riscv_flush_icache", "riscv_hwprobe"]);
    }

    #[test]
    fn the_filters_make_up_for_what_an_old_landlock_lacks() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "kept").unwrap();
        let path = file.path().to_owned();
        let confined = std::thread::spawn(move || {
            use nix::fcntl::{OFlag, open};
            Filters::new(Policy { connects: false, builds: true, scopes_signals: false })
                .unwrap()
                .apply()
                .unwrap();
            [
                kill(Pid::this(), None),
                kill(getppid(), None),
                nix::unistd::truncate(&path, 0),
                open(&path, OFlag::O_TRUNC, nix::sys::stat::Mode::empty()).map(drop),
            ]
        });
        let refused = Err(nix::Error::EPERM);
        assert_eq!(confined.join().unwrap(), [Ok(()), refused, refused, refused]);
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "kept");
    }
}
