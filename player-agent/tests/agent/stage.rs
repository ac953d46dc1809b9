//! A scripted referee, and the agent that plays against it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};

const PATIENCE: Duration = Duration::from_secs(30);

/// Polls until `attempt` gives something.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// What goes before a command, for each kind that runs one.
#[cfg(unix)]
pub const BRIDGES: [&str; 4] = ["cmd:", "stdio:", "gomocup:", "prolog:port=0 "];

pub const PLAYER_AGENT: &str = env!("CARGO_BIN_EXE_player-agent");

pub struct Agent(pub Child);

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// The line that the referee quotes.
    pub fn cause(&self) -> &str {
        self.stderr.lines().last().unwrap_or_default()
    }
}

impl Agent {
    pub fn start(port: u16, player: &str, flags: &[&str]) -> Agent {
        Agent::start_with(Command::new(PLAYER_AGENT), port, player, flags)
    }

    /// Starts it by a `command` that sets its folder or its limits.
    pub fn start_with(mut command: Command, port: u16, player: &str, flags: &[&str]) -> Agent {
        command.args(["--connect", &format!("127.0.0.1:{port}"), "--player", player]).args(flags);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Agent(command.spawn().unwrap())
    }

    /// Waits for the agent to end by itself.
    pub fn finish(&mut self) -> Finished {
        let code = eventually("the agent to end", || self.0.try_wait().unwrap()).code();
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.0.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        self.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        Finished { code, stdout, stderr }
    }

    /// Asserts that the agent fails, with `words` in its last line.
    pub fn fails_with(&mut self, words: &str) {
        let finished = self.finish();
        assert_eq!(finished.code, Some(1), "{}", finished.stderr);
        assert!(finished.cause().contains(words), "{}", finished.stderr);
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A port where nothing listens, and a socket that keeps other tests from being given it.
///
/// Only Linux both refuses callers at a port that is merely bound and lets [`Port::open`] have it.
pub fn closed_port() -> (u16, Option<Socket>) {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_reuse_address(true).unwrap();
    socket.bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let address = socket.local_addr().unwrap().as_socket().unwrap();
    (address.port(), cfg!(target_os = "linux").then_some(socket))
}

pub struct Port(TcpListener);

impl Port {
    pub fn open(port: u16) -> Port {
        let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
        listener.set_nonblocking(true).unwrap();
        Port(listener)
    }

    pub fn number(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    pub fn accept(&self) -> Seat {
        let (stream, _) = eventually("a connection", || self.0.accept().ok());
        stream.set_nonblocking(false).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Seat(BufReader::new(stream))
    }
}

/// The referee's end of a connection.
pub struct Seat(BufReader<TcpStream>);

impl Seat {
    pub fn send(&mut self, message: Value) {
        self.0.get_mut().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect(&line)
    }

    pub fn welcome(&mut self, rules: Value) {
        self.send(json!({
            "type": "welcome", "protocol": 1, "seat": 1, "games": 1, "commitment": "", "rules": rules
        }));
    }

    pub fn ask(&mut self, turn: Value) -> Value {
        self.send(turn);
        self.receive()
    }

    pub fn bye(mut self) {
        self.send(json!({"type": "bye", "summary": {"draws": 1}}));
    }
}

/// An agent that has said hello and been welcomed to seat 1.
pub fn seated(player: &str, flags: &[&str], rules: Value) -> (Agent, Seat) {
    let port = Port::open(0);
    let agent = Agent::start(port.number(), player, flags);
    let mut seat = port.accept();
    assert_eq!(seat.receive()["type"], "hello");
    seat.welcome(rules);
    (agent, seat)
}

pub fn line_rules(size: u8, line: u8) -> Value {
    json!({"game": "line", "seats": 2, "size": size, "line": line, "block": "off"})
}

/// Seat 1's turn in `game` on this board.
pub fn turn(game: u64, rows: &[&str]) -> Value {
    let board = games::line::Board::from_rows(rows, 3).unwrap();
    let legal: Vec<_> = board.moves().collect();
    json!({
        "type": "turn", "id": game, "game": game, "ply": board.marks().len() - legal.len(),
        "seat": 1, "active": [1, 2], "board": rows, "legal": legal
    })
}
