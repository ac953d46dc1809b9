//! The system calls that the agent makes on a program's behalf.
//!
//! No filter can see an address, and Landlock sees only its port. So the agent makes each socket,
//! keeps a copy of it, and connects it itself: to the seat, or to another of the program's
//! processes. Landlock does not see a change of a file's attributes at all, so the agent checks
//! those too.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::libc;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use socket2::{Domain, SockAddr, Socket, Type};
use walkdir::WalkDir;

use super::notifications::{Call, Listener};
use crate::family::tree;

/// The most sockets that are made and not yet used. An older one can no longer connect.
const MAX_UNUSED: usize = 64;

/// The longest address of any family.
const MAX_ADDRESS: usize = 128;

pub struct Supervisor {
    listener: Listener,
    /// The addresses of the program's seat.
    seat: Vec<SocketAddr>,
    scratch: PathBuf,
    /// Each socket is dropped once it is in use, so that it closes when the program closes it.
    unused: VecDeque<(Socket, Domain)>,
}

impl Supervisor {
    pub fn new(listener: Listener, seat: Vec<SocketAddr>, scratch: PathBuf) -> Supervisor {
        Supervisor { listener, seat, scratch, unused: VecDeque::new() }
    }

    /// Answers the program's calls until it is gone.
    pub fn serve(mut self) {
        while let Some(call) = self.listener.next() {
            let mut used_socket = None;
            let result = match call.name {
                "socket" => self.make_socket(&call),
                "connect" | "listen" => self.socket_of(&call).and_then(|at| {
                    used_socket = Some(at);
                    if call.name == "connect" {
                        self.connect(&call, at)
                    } else {
                        self.listen(&call, at)
                    }
                }),
                "kill" => signal(&call),
                _ => self.change_attributes(&call),
            };
            // A call that a signal has interrupted is made again, and then needs its socket.
            if self.listener.answer(&call, result)
                && matches!(result, Ok(_) | Err(Errno::EINPROGRESS))
                && let Some(at) = used_socket
            {
                self.unused.remove(at);
            }
        }
    }

    /// The filter has let through only streams: Unix ones, and TCP if the program has a seat.
    fn make_socket(&mut self, call: &Call) -> Result<i64, Errno> {
        let (domain, flags) = (Domain::from(call.arguments[0] as i32), call.arguments[1] as i32);
        let socket = Socket::new(domain, Type::STREAM, None).map_err(errno)?;
        socket.set_nonblocking(flags & libc::SOCK_NONBLOCK != 0).map_err(errno)?;
        let on_exec = (flags & libc::SOCK_CLOEXEC) as u32;
        let number = self.listener.share(call, socket.as_fd(), on_exec)?;
        if self.unused.len() == MAX_UNUSED {
            self.unused.pop_front();
        }
        self.unused.push_back((socket, domain));
        Ok(number)
    }

    /// Which of the unused sockets the call's first argument is.
    fn socket_of(&self, call: &Call) -> Result<usize, Errno> {
        let theirs = format!("/proc/{}/fd/{}", call.thread, call.arguments[0] as i32);
        let theirs = fs::read_link(theirs).map_err(|_| Errno::EBADF)?;
        let is_same = |(socket, _): &(Socket, _)| {
            fs::read_link(path_of(socket)).is_ok_and(|our| our == theirs)
        };
        self.unused.iter().position(is_same).ok_or(Errno::EISCONN)
    }

    fn listen(&self, call: &Call, at: usize) -> Result<i64, Errno> {
        match &self.unused[at] {
            (socket, Domain::UNIX) => socket.listen(call.arguments[1] as i32).map_err(errno)?,
            _ => return Err(Errno::EACCES),
        }
        Ok(0)
    }

    fn connect(&self, call: &Call, at: usize) -> Result<i64, Errno> {
        let length = (call.arguments[2] as u32 as usize).min(MAX_ADDRESS);
        let address = self.listener.read(call, call.arguments[1], length)?;
        let (socket, domain) = &self.unused[at];
        let connected = if *domain == Domain::UNIX {
            let file = address.get(2..).and_then(|path| self.own_file(call, libc::AT_FDCWD, path));
            let file = file.ok_or(Errno::EACCES)?;
            SockAddr::unix(path_of(&file)).and_then(|address| socket.connect(&address))
        } else {
            let address = internet_address(&address).filter(|asked| self.is_seat(asked));
            socket.connect(&address.ok_or(Errno::EACCES)?.into())
        };
        match connected.map_err(errno) {
            Ok(()) | Err(Errno::EISCONN) => Ok(0),
            Err(Errno::EALREADY) => Err(Errno::EINPROGRESS),
            Err(error) => Err(error),
        }
    }

    fn is_seat(&self, asked: &SocketAddr) -> bool {
        let ip = match asked.ip().to_canonical() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            ip => ip,
        };
        self.seat.iter().any(|seat| (seat.ip().to_canonical(), seat.port()) == (ip, asked.port()))
    }

    /// Answers a change to the attributes of one of the program's own files, as `shutil.copy2`,
    /// `tar` and a linker make. A file takes its new mode. Any other change only seems to work: a
    /// folder that its owner cannot enter could be neither measured nor removed.
    fn change_attributes(&self, call: &Call) -> Result<i64, Errno> {
        let [first, second, third, ..] = call.arguments;
        let (start, path, value) = match call.name {
            "fchmodat" | "fchownat" | "futimesat" | "utimensat" => (first as i32, second, third),
            "fchmod" | "fchown" | "fsetxattr" | "fremovexattr" => (first as i32, 0, second),
            _ => (libc::AT_FDCWD, first, second),
        };
        let path = match path {
            0 => Vec::new(),
            address => self.listener.read(call, address, libc::PATH_MAX as usize)?,
        };
        let file = self.own_file(call, start, &path).ok_or(Errno::EPERM)?;
        if call.name.contains("chmod") && file.metadata().map_err(errno)?.is_file() {
            let mode = Permissions::from_mode(value as u32 & 0o777);
            fs::set_permissions(path_of(&file), mode).map_err(errno)?;
        }
        Ok(0)
    }

    /// The file at the caller's `path` from its open file `start`, if it is in its scratch folder.
    /// It is held open, so that the path cannot lead elsewhere by the time that we use it.
    fn own_file(&self, call: &Call, start: RawFd, path: &[u8]) -> Option<File> {
        let name = path.split(|&byte| byte == 0).next()?;
        let path = Path::new(OsStr::from_bytes(name));
        let mut callers_path = PathBuf::from(match start {
            _ if path.is_absolute() => format!("/proc/{}/root", call.thread),
            libc::AT_FDCWD => format!("/proc/{}/cwd", call.thread),
            _ => format!("/proc/{}/fd/{start}", call.thread),
        });
        callers_path.extend(path.strip_prefix("/").unwrap_or(path));
        let file = File::options().read(true).custom_flags(libc::O_PATH).open(callers_path).ok()?;
        let wanted = file.metadata().ok()?;
        let own = WalkDir::new(&self.scratch).into_iter().flatten();
        let mut own = own.flat_map(|entry| entry.metadata());
        own.any(|metadata| (metadata.dev(), metadata.ino()) == (wanted.dev(), wanted.ino()))
            .then_some(file)
    }
}

/// A path that refers to our open `file`, wherever that is now.
fn path_of(file: &impl AsRawFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

/// `kill`, where Landlock is too old to keep signals inside. A pool ends its workers with it.
fn signal(call: &Call) -> Result<i64, Errno> {
    let target = Pid::from_raw(call.arguments[0] as i32);
    let signal = Some(call.arguments[1] as i32).filter(|&number| number != 0);
    let mut own = tree::descendants(Pid::this()).take(tree::MAX_PROCESSES);
    if !own.any(|process| process == target) {
        return Err(Errno::EPERM);
    }
    kill(target, signal.map(Signal::try_from).transpose()?).map(|()| 0)
}

/// Reads a `sockaddr_in` or a `sockaddr_in6`.
fn internet_address(bytes: &[u8]) -> Option<SocketAddr> {
    let [family_low, family_high, port_high, port_low, rest @ ..] = bytes else { return None };
    let ip = match u16::from_ne_bytes([*family_low, *family_high]).into() {
        libc::AF_INET => IpAddr::from(*rest.first_chunk::<4>()?),
        libc::AF_INET6 => IpAddr::from(*rest.get(4..)?.first_chunk::<16>()?),
        _ => return None,
    };
    Some(SocketAddr::new(ip, u16::from_be_bytes([*port_high, *port_low])))
}

fn errno(error: std::io::Error) -> Errno {
    error.raw_os_error().map_or(Errno::EINVAL, Errno::from_raw)
}
