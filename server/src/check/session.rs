//! One match with the player: getting it to join, and letting it go.

use std::net::Ipv4Addr;
use std::time::Duration;

use games::{Ledger, Seat, Seed, Setup};
use player_agent::Kind;
use protocol::{Bye, ErrorCode, Mistake, Summary, ToPlayer, encode};
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::Examination;
use super::fault::Fault;
use super::peer::{Peer, Silence};
use crate::net::judge_hello;
use crate::process::launch::{Launch, Process};
use crate::record::tally::Tally;
use crate::record::{Conduct, Header, LoggedPlayer};

/// Stands in for no limit.
pub const FOR_EVER: Duration = Duration::from_secs(365 * 24 * 3600);

/// How long a player may take to leave after `bye`.
const LEAVE_TIME: Duration = Duration::from_secs(5);

/// How long to wait for the exit, and the last words, of a player that has dropped out.
const LAST_WORDS: Duration = Duration::from_millis(700);

/// The most silent connections that are kept while the player is awaited.
const MAX_CALLERS: usize = 64;

/// A player that has said `hello`.
pub struct Session {
    pub peer: Peer,
    pub setup: Setup,
    pub seat: Seat,
    pub key: Option<String>,
    pub move_time: Option<Duration>,
    pub tally: Tally,
    pub ledger: Option<Ledger>,
    /// The `id` of the latest turn.
    pub id: u64,
    process: Option<Process>,
    /// A launched player's port. It stays open, since a player may try to join again.
    _port: Option<TcpListener>,
}

impl Session {
    /// Launches the player or waits for it, and takes its `hello`.
    pub async fn open(
        exam: &Examination,
        setup: Setup,
        seat: Seat,
        has_joined: bool,
    ) -> Result<Session, Box<Fault>> {
        let mut welcome = Vec::new();
        let message = crate::record::welcome(&setup, seat, exam.move_time);
        encode(&ToPlayer::Welcome(message), &mut welcome);
        let (peer, process, _port) = match &exam.remote {
            Some(port) => (await_remote(exam, port, &welcome, has_joined).await?, None, None),
            None => {
                let (peer, process, port) = launch(exam, &welcome).await?;
                (peer, Some(process), Some(port))
            }
        };
        let logged = |other| {
            let name = if other == seat { exam.player.kind.label() } else { "checker".into() };
            LoggedPlayer { seat: other, name, spec: String::new() }
        };
        let players = Seat::all(setup.rules.seats()).map(logged).collect();
        let tally = Tally::new(&Header::new(setup.clone(), players, Conduct::default()));
        let (key, move_time, ledger) = (exam.key.clone(), exam.move_time, setup.ledger());
        let mut session =
            Session { peer, setup, seat, key, move_time, tally, ledger, id: 0, process, _port };
        match session.greet(exam.join_time.unwrap_or(FOR_EVER)).await {
            Ok(()) => Ok(session),
            Err(fault) => Err(session.abandon(fault).await),
        }
    }

    async fn greet(&mut self, limit: Duration) -> Result<(), Box<Fault>> {
        let key = self.key.as_deref();
        let Ok(line) = self.peer.line(limit).await else {
            let hint = "no newline or flush after hello? End it with \\n, and flush";
            let fault = Fault::new("its first line never ended", hint);
            return Err(fault.quoting(self.peer.unfinished(), key));
        };
        let Err((code, message)) = judge_hello(&line, key) else { return Ok(()) };
        let hint = match code {
            ErrorCode::BadKey => r#"send {"type":"hello","protocol":1,"key":"THE KEY"}"#,
            _ => r#"send {"type":"hello","protocol":1} before anything else"#,
        };
        let what = message.split("; the first line must").next().unwrap_or_default();
        let fault = Fault::new(what, hint).quoting(&line, key);
        self.send(&ToPlayer::Error(Mistake { code, message, retries_left: None })).await;
        Err(fault)
    }

    async fn send(&mut self, message: &ToPlayer) {
        let mut line = Vec::new();
        encode(message, &mut line);
        self.peer.send(&line).await;
    }

    /// Says `bye`, and checks that the player takes it well.
    pub async fn part(mut self) -> Result<(), Box<Fault>> {
        const HINT: &str = "at bye, or when a read gives nothing, stop reading and close or exit";
        let seed = Some(self.setup.seed.reveal().to_owned());
        let summary = Summary { seed: seed.clone(), ..self.tally.summary() };
        self.send(&ToPlayer::Bye(Bye { seed, summary })).await;
        self.peer.hang_up().await;
        let mut fault = match self.peer.line(LEAVE_TIME).await {
            Err(Silence::Closed) => None,
            Ok(line) => {
                Some(Fault::new("it answered bye", HINT).quoting(&line, self.key.as_deref()))
            }
            Err(_) => Some(Fault::new("it kept its connection open after bye", HINT)),
        };
        if let Some(process) = &mut self.process {
            process.settle(LAST_WORDS).await;
            if process.has_failed() {
                fault.get_or_insert_with(|| Fault::new("it did not end cleanly after bye", HINT));
            }
        }
        let output = finish(self.process).await;
        fault.map_or(Ok(()), |fault| Err(Box::new(Fault { output, ..*fault })))
    }

    /// Ends the match over `fault`, and adds what the player printed.
    pub async fn abandon(mut self, mut fault: Box<Fault>) -> Box<Fault> {
        if let Some(process) = &mut self.process {
            process.settle(LAST_WORDS).await;
        }
        fault.output = finish(self.process).await;
        fault
    }
}

/// Ends a launched player, and gives what it had printed until then.
async fn finish(process: Option<Process>) -> Vec<String> {
    let Some(mut process) = process else { return Vec::new() };
    let output = process.last_lines();
    process.end().await;
    output
}

async fn await_remote(
    exam: &Examination,
    port: &TcpListener,
    welcome: &[u8],
    has_joined: bool,
) -> Result<Peer, Box<Fault>> {
    let limit = if has_joined { exam.join_time.unwrap_or(FOR_EVER) } else { FOR_EVER };
    timeout(limit, first_to_speak(port, welcome, &mut false)).await.map_err(|_| {
        Fault::new(
            format!("it did not join again within {} s", limit.as_secs_f64()),
            "the check is several matches: run the player with --again, or in a loop",
        )
    })
}

async fn launch(
    exam: &Examination,
    welcome: &[u8],
) -> Result<(Peer, Process, TcpListener), Box<Fault>> {
    let broken = |error| Fault::new(format!("it could not be launched: {error}"), "try again");
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(broken)?;
    let (kind, address) = (&exam.player.kind, port.local_addr().map_err(broken)?);
    let (key, seed) = (exam.key.as_deref(), Seed::new("check"));
    let (report_exit, exit) = oneshot::channel::<()>();
    let launch = Launch { kind, address, key, seed, flags: Vec::new(), echo: None };
    let process = launch.start(move || drop(report_exit)).map_err(broken)?;
    let (mut connected, limit) = (false, exam.join_time.unwrap_or(FOR_EVER));
    let exited = tokio::select! {
        // What it said before it exited is the better clue.
        biased;
        peer = first_to_speak(&port, welcome, &mut connected) => return Ok((peer, process, port)),
        _ = exit => true,
        () = tokio::time::sleep(limit) => false,
    };
    let output = finish(Some(process)).await;
    let hint = match kind {
        Kind::Cmd(_) if output.iter().any(|line| line.contains("\"hello\"")) && !connected => {
            "it prints its messages: name it stdio:COMMAND, not cmd:COMMAND"
        }
        _ if exited => "run its command by hand, from this folder, and read what it says",
        Kind::Cmd(_) if !connected => {
            "connect to REFEREE_HOST and REFEREE_PORT from the environment, or put {host} and \
             {port} in the command; if it is only slow, raise --join-time"
        }
        Kind::Gomocup(_) => "answer START with OK, and flush",
        Kind::Prolog { .. } => "connect to port 54321, or name the port: \"prolog:port=N COMMAND\"",
        _ => "no newline or flush after hello? Send it at once, end it with \\n, and flush",
    };
    let late = format!("no hello came within {} s", limit.as_secs_f64());
    let what = if exited { "it ended before it said hello".into() } else { late };
    Err(Box::new(Fault { output, ..*Fault::new(what, hint) }))
}

/// Welcomes every caller, so that a silent one cannot keep the player out.
async fn first_to_speak(port: &TcpListener, welcome: &[u8], connected: &mut bool) -> Peer {
    let mut callers = JoinSet::new();
    loop {
        tokio::select! {
            Ok((stream, _)) = port.accept() => {
                *connected = true;
                if callers.len() >= MAX_CALLERS {
                    callers.abort_all();
                }
                let (mut peer, welcome) = (Peer::new(stream), welcome.to_vec());
                callers.spawn(async move {
                    peer.send(&welcome).await;
                    peer.read().await.then_some(peer)
                });
            }
            Some(caller) = callers.join_next() => {
                if let Ok(Some(peer)) = caller {
                    return peer;
                }
            }
            else => tokio::time::sleep(super::peer::GAP).await,
        }
    }
}
