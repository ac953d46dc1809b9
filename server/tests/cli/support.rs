//! Running the program in a folder of its own, and playing a seat by hand.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};

/// How long a test waits for anything. It guards against hangs, and measures nothing.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub const REFEREE: &str = env!("CARGO_BIN_EXE_referee");

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The Python in which .ci/players installs OpenSpiel and sgfmill.
pub fn openspiel_python() -> PathBuf {
    root().join("target/players/venv/bin/python")
}

/// How many cores this process may run on.
#[cfg(target_os = "linux")]
pub fn cores() -> usize {
    let allowed = nix::sched::sched_getaffinity(nix::unistd::Pid::from_raw(0)).unwrap();
    (0..nix::sched::CpuSet::count()).filter(|&core| allowed.is_set(core) == Ok(true)).count()
}

/// Polls until `check` returns `Some`.
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[cfg(target_os = "linux")]
pub fn has_ended(pid: impl std::fmt::Display) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "))
}

/// A field that must be there, even if it is null. Indexing gives null for a missing one too.
#[track_caller]
pub fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let Some(value) = object.get(name) else { panic!("no {name:?} in {object}") };
    value
}

/// Free ports in a row, kept until this is dropped. `--port first` takes one for each seat.
///
/// A port that nobody holds may go to another test at any moment. Linux hands out no port that is
/// bound, yet lets a server listen on it if both sockets allow reuse. Other systems would refuse
/// the server, so there the ports are only free for now.
pub struct KeptPorts {
    pub first: u16,
    _holders: Option<Vec<Socket>>,
}

impl KeptPorts {
    pub fn new(count: u16) -> KeptPorts {
        let hold = |port: u16| {
            let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
            socket.bind(&SocketAddr::from(([127, 0, 0, 1], port)).into()).ok()?;
            // Only now, so that binding fails if any other socket has the port.
            socket.set_reuse_address(true).unwrap();
            Some(socket)
        };
        eventually("free ports in a row", || {
            let mut holders = vec![hold(0)?];
            let first = holders[0].local_addr().unwrap().as_socket().unwrap().port();
            for offset in 1..count {
                holders.push(hold(first.checked_add(offset)?)?);
            }
            Some(KeptPorts { first, _holders: cfg!(target_os = "linux").then_some(holders) })
        })
    }
}

/// An empty working folder.
pub struct Folder {
    folder: tempfile::TempDir,
    /// A lock that all running tests share, unless one needs the cores to itself. It is a file's,
    /// since nextest runs each test in a process of its own.
    cores: Arc<fs::File>,
}

impl Folder {
    pub fn new() -> Folder {
        Folder::locked_with(fs::File::lock_shared)
    }

    /// The only folder of a test that crowds a core, which would starve the bots of other tests,
    /// or that they would starve. Every other folder waits until it is dropped.
    #[cfg(target_os = "linux")]
    pub fn exclusive() -> Folder {
        Folder::locked_with(fs::File::lock)
    }

    fn locked_with(lock: fn(&fs::File) -> std::io::Result<()>) -> Folder {
        let cores = fs::File::create(concat!(env!("CARGO_TARGET_TMPDIR"), "/cores.lock")).unwrap();
        lock(&cores).unwrap();
        Folder { folder: tempfile::tempdir().unwrap(), cores: cores.into() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// The names in the folder `name`, in order.
    pub fn names(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).into_iter().flatten().map(Result::unwrap);
        let mut names: Vec<_> = entries.map(|one| one.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into()
    }

    /// Every line of a log.
    pub fn log(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The games of a log, without their thinking times and the digests that cover those.
    pub fn games(&self, name: &str) -> Vec<Value> {
        let mut lines = self.log(name);
        lines.retain(|line| line["turns"].is_array());
        for game in &mut lines {
            game.as_object_mut().unwrap().retain(|name, _| name != "ms" && name != "digest");
        }
        lines
    }

    /// Starts `referee` with these command-line arguments, split as a shell would.
    pub fn start(&self, args: &str) -> Running {
        self.spawn(Command::new(REFEREE).args(shlex::split(args).unwrap()).stdin(Stdio::null()))
    }

    /// Starts any command here, keeping what it prints.
    pub fn spawn(&self, command: &mut Command) -> Running {
        let printed = Folder { folder: tempfile::tempdir().unwrap(), cores: self.cores.clone() };
        let file = |name| fs::File::create(printed.path(name)).unwrap();
        command.current_dir(self.folder.path()).stdout(file("out")).stderr(file("err"));
        // Bots are built there.
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        Running { child: command.env_remove("RUST_LOG").spawn().unwrap(), printed }
    }

    /// Runs `referee` until it exits.
    pub fn run(&self, args: &str) -> Ran {
        self.start(args).finish()
    }

    /// Runs `referee` until it exits, with `typed` as its input.
    pub fn run_with_input(&self, args: &str, typed: &str) -> Ran {
        self.write("typed", typed);
        let typed = fs::File::open(self.path("typed")).unwrap();
        self.spawn(Command::new(REFEREE).args(shlex::split(args).unwrap()).stdin(typed)).finish()
    }

    /// Has OpenSpiel check 1,000 random games of `preset` as its `game`, and returns what it
    /// counted.
    pub fn judged_by_openspiel(&self, preset: &str, game: &str) -> Value {
        let players = "--player random --player random";
        self.json(&format!(
            "run {preset} {players} --games 1000 --seed spiel --no-log --trace wire"
        ));
        let judge = root().join("server/tests/programs/openspiel_judge.py");
        let mut python = Command::new(openspiel_python());
        self.spawn(python.arg(judge).args([game, "wire"])).finish().exits(0).json()
    }

    /// Runs `referee` with `--json`, which must succeed, and returns what it printed.
    pub fn json(&self, args: &str) -> Value {
        self.run(&format!("{args} --json")).exits(0).json()
    }
}

/// A process, which is killed if the test ends first.
pub struct Running {
    pub child: Child,
    printed: Folder,
}

impl Running {
    pub fn stdout(&self) -> String {
        self.printed.read("out")
    }

    pub fn stderr(&self) -> String {
        self.printed.read("err")
    }

    /// A remote seat's address, and its key if it has one.
    pub fn seat(&self, seat: u8) -> (String, Option<String>) {
        let start = format!("seat {seat} listening on ");
        eventually(&start, || {
            let printed = self.stderr();
            let mut lines = printed.split_inclusive('\n').filter(|line| line.ends_with('\n'));
            let fields: Vec<_> =
                lines.find_map(|l| l.strip_prefix(&start))?.split_whitespace().collect();
            let key = (fields.get(1) == Some(&"key")).then(|| fields[2].to_owned());
            Some((fields[0].to_owned(), key))
        })
    }

    pub fn wait_until_it_says(&self, text: &str) {
        eventually(text, || self.stderr().contains(text).then_some(()));
    }

    /// Connects to a remote seat and says `hello`.
    pub fn join(&self, seat: u8) -> Wire {
        let (address, key) = self.seat(seat);
        let mut wire = Wire::connect(&address);
        wire.send(json!({"type": "hello", "protocol": 1, "key": key}));
        wire
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: nix::sys::signal::Signal) {
        nix::sys::signal::kill(nix::unistd::Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    /// Every process under it, parents first.
    #[cfg(target_os = "linux")]
    pub fn descendants(&self) -> Vec<nix::unistd::Pid> {
        player_agent::family::tree::descendants(nix::unistd::Pid::from_raw(self.child.id() as i32))
            .collect()
    }

    /// Sends `signal` to it and to its agents, with none of them able to act in between.
    #[cfg(target_os = "linux")]
    pub fn signal_with_agents(&self, signal: nix::sys::signal::Signal) {
        use nix::sys::signal::{Signal, kill};
        let referee = nix::unistd::Pid::from_raw(self.child.id() as i32);
        let all = [player_agent::family::tree::children(referee), vec![referee]].concat();
        for signal in [Signal::SIGSTOP, signal, Signal::SIGCONT] {
            for &process in &all {
                let _ = kill(process, signal);
            }
        }
    }

    pub fn finish(mut self) -> Ran {
        let status = eventually("the process to end", || self.child.try_wait().unwrap());
        Ran { code: status.code(), stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A process that has ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error contains `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        assert!(self.stderr.contains(text), "{text:?} is not in: {}", self.stderr);
        self
    }

    /// Asserts that standard output contains `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Ran {
        assert!(self.stdout.contains(text), "{text:?} is not in: {}", self.stdout);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// A player's socket, driven by the test.
pub struct Wire(pub BufReader<TcpStream>);

impl Wire {
    pub fn connect(address: &str) -> Wire {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Wire(BufReader::new(stream))
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    pub fn send(&mut self, message: Value) {
        self.write(format!("{message}\n"));
    }

    /// The next message; null once the connection is closed.
    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        match self.0.read_line(&mut line).unwrap() {
            0 => Value::Null,
            _ => serde_json::from_str(&line).unwrap(),
        }
    }

    /// The next message of this type, skipping others.
    #[track_caller]
    pub fn until(&mut self, kind: &str) -> Value {
        loop {
            let message = self.receive();
            assert!(!message.is_null(), "the connection closed before {kind}");
            if message["type"] == kind {
                return message;
            }
        }
    }

    /// Answers `turn` with its first legal move.
    pub fn answer(&mut self, turn: &Value) {
        self.send(json!({"type": "move", "id": turn["id"], "move": turn["legal"][0]}));
    }

    /// Answers every turn up to `bye`, and returns every message on the way, `bye` included.
    pub fn play_on(&mut self) -> Vec<Value> {
        let mut messages = Vec::new();
        loop {
            let message = self.receive();
            assert!(!message.is_null(), "the connection closed before bye");
            if message["type"] == "turn" {
                self.answer(&message);
            }
            let is_last = message["type"] == "bye";
            messages.push(message);
            if is_last {
                return messages;
            }
        }
    }
}
