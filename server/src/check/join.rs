//! Getting the player to its seat, and saying why it did not get there.

use std::fmt::Display;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use games::Seed;
use player_agent::{EntryKind, Kind, PythonRole};
use protocol::ErrorCode;
use protocol::message::Welcome;
use protocol::text::excerpt;
use tokio::sync::{Notify, mpsc, watch};
use tokio::time::{Instant, sleep_until};

use super::failure::{Failure, Symptom};
use super::player::{EXIT_TIME, JoinedPlayer, dismiss, finish, newline_deadline};
use super::stranger::is_from_a_stranger;
use super::{Check, NO_LIMIT};
use crate::common::keys;
use crate::net::{Arrival, Connection, Offer, PartialLine, Rejection, SeatPort};
use crate::process::launch::Launch;

/// Why nobody took the seat.
enum NotJoined {
    /// Its first line was wrong, or never ended.
    BadHello(Box<Failure>),
    TimedOut,
    Exited,
}

/// Launches the player or waits for it, and takes its `hello`.
pub async fn join(
    check: &Check,
    welcome: Welcome,
    has_joined: bool,
) -> Result<JoinedPlayer, Box<Failure>> {
    let Some(remote) = &check.remote else { return launch(check, welcome).await };
    // The first time, somebody has yet to start the player by hand.
    let limit = check.join_time.filter(|_| has_joined).unwrap_or(NO_LIMIT);
    let port = remote.lend();
    match offer_seat(check, &port, welcome, limit, &Notify::new()).await {
        Ok(connection) => Ok(JoinedPlayer { connection, process: None, port }),
        Err(NotJoined::BadHello(failure)) => Err(failure),
        Err(NotJoined::TimedOut | NotJoined::Exited) => Err(Failure::new(
            format!("it did not join again within {} s", limit.as_secs_f64()),
            "the check is several matches: run the player with --again, or in a loop",
        )
        .with_symptom(Symptom::DidNotComeBack)),
    }
}

async fn launch(check: &Check, welcome: Welcome) -> Result<JoinedPlayer, Box<Failure>> {
    let any_port = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
    let port = SeatPort::open(any_port, check.key.clone()).map_err(not_launched)?;
    let (kind, presence) = (&check.player.kind, port.presence());
    let launch = Launch {
        kind,
        rules: &welcome.rules,
        address: port.address(),
        key: port.key(),
        seed: Seed::new("check"),
        flags: Vec::new(),
        sandbox: check.sandbox.as_ref().filter(|_| kind.is_outside()),
        echo: None,
    };
    let role = kind.python_role(welcome.rules.hosted().is_some());
    let exited = Arc::new(Notify::new());
    let on_exit = Arc::clone(&exited);
    let process = launch.start(move || on_exit.notify_one()).map_err(not_launched)?;
    let limit = check.join_time.unwrap_or(NO_LIMIT);
    let has_exited = match offer_seat(check, &port, welcome, limit, &exited).await {
        Ok(connection) => {
            return Ok(JoinedPlayer { connection, process: Some(process), port: Arc::new(port) });
        }
        Err(NotJoined::BadHello(failure)) => return Err(dismiss(Some(process), failure).await),
        Err(NotJoined::TimedOut) => false,
        Err(NotJoined::Exited) => true,
    };
    let has_connected = presence.has_changed().unwrap_or(false);
    let output = finish(Some(process)).await;
    let printed_hello = output.iter().any(|line| line.contains("\"hello\""));
    let hint = match kind {
        Kind::Cmd(_) if printed_hello && !has_connected => {
            "it prints its messages: name it stdio:COMMAND, not cmd:COMMAND, or give it a folder \
             with protocol = \"stdio\" in a bot.toml"
        }
        _ if role == Some(PythonRole::FunctionBot) && has_exited => "fix the error that it printed",
        _ if role == Some(PythonRole::FunctionBot) => {
            "its file is imported, so put any code that plays by itself under `if __name__ == \
             \"__main__\":`; if it is only slow, raise --join-time"
        }
        _ if kind.entry_kind() == EntryKind::Unknown && !has_connected => {
            "it has no protocol code, so it must define choose_action(game, state), outside any \
             class; if it is a rules file, name the player after it"
        }
        _ if has_exited => "run its command by hand, from this folder, and read what it says",
        Kind::Cmd(_) if !has_connected => {
            "connect to REFEREE_HOST and REFEREE_PORT from the environment, or put {host} and \
             {port} in the command; if it is only slow, raise --join-time"
        }
        Kind::Gomocup(_) => "answer START with OK, and flush",
        Kind::Gtp(_) => {
            "answer each command with \"= \" and an empty line, and flush; GNU Go needs --mode gtp"
        }
        Kind::Prolog { .. } => "connect to port 54321, or name the port: \"prolog:port=N COMMAND\"",
        _ => "no newline or flush after hello? Send it at once, end it with \\n, and flush",
    };
    let late = format!("no hello came within {} s", limit.as_secs_f64());
    let what = if has_exited { "it ended before it said hello".into() } else { late };
    Err(Failure::new(what, hint).with_output(output))
}

/// Offers the seat at `port` until a client takes it, or for `limit` if none sends anything.
async fn offer_seat(
    check: &Check,
    port: &SeatPort,
    welcome: Welcome,
    limit: Duration,
    exited: &Notify,
) -> Result<Connection, NotJoined> {
    let (sender, mut arrivals) = mpsc::unbounded_channel();
    let admit = Box::new(move |arrival| {
        // A client that comes after the first is not needed.
        let _ = sender.send(arrival);
    });
    let (partial_line, mut partial) = watch::channel(PartialLine::default());
    port.offer(Some(Offer {
        welcome,
        wire: None,
        link: None,
        admit,
        partial_line: Some(partial_line),
        keeps_refused: check.remote.is_none(),
    }));
    let (mut deadline, mut if_silent) = (Instant::now() + limit, NotJoined::TimedOut);
    // Once a first line has begun, when it must have ended.
    let (mut line_due, line_time) = (None, check.join_time.unwrap_or(NO_LIMIT));
    // A launched player's port is known to nobody else, so whatever comes there is its own.
    let is_stranger = |line: &[u8]| check.remote.is_some() && is_from_a_stranger(line);
    let outcome = loop {
        tokio::select! {
            biased;
            Some(arrival) = arrivals.recv() => match arrival {
                Arrival::Player(detached, _) => break detached.attach().map_err(|_| if_silent),
                Arrival::Refused(_, line) if is_stranger(&line) => {
                    (check.on_stranger)(&excerpt(keys::redact(&line, port.key()).as_bytes()));
                }
                Arrival::Refused(why, line) => {
                    break Err(NotJoined::BadHello(refused(why, &line, port.key())));
                }
            },
            Ok(()) = partial.changed() => {
                let line = partial.borrow_and_update();
                if is_stranger(&line.bytes) {
                    continue;
                }
                if_silent = NotJoined::BadHello(never_ended(&line.bytes, port.key()));
                let due = *line_due.get_or_insert(Instant::now() + line_time);
                if line.is_final || Instant::now() > due {
                    break Err(if_silent);
                }
                deadline = newline_deadline(&line.bytes, due);
            }
            // What it said before it exited is the better clue, and may still be on its way here.
            () = exited.notified(), if line_due.is_none() => {
                (deadline, if_silent) = (Instant::now() + EXIT_TIME, NotJoined::Exited);
            }
            () = sleep_until(deadline) => break Err(if_silent),
        }
    };
    port.offer(None);
    outcome
}

fn refused(why: Rejection, line: &[u8], key: Option<&str>) -> Box<Failure> {
    let hint = match why.code() {
        ErrorCode::BadKey => r#"send {"type":"hello","protocol":1,"key":"THE KEY"}"#,
        _ => r#"send {"type":"hello","protocol":1} before anything else"#,
    };
    let what = match why {
        Rejection::TooLong(_) => return never_ended(line, key),
        // The rest of its message would repeat the line and the hint.
        Rejection::Malformed { problem, .. } => problem.message,
        other => other.to_string(),
    };
    Failure::new(what, hint).quoting(line, key)
}

fn never_ended(bytes: &[u8], key: Option<&str>) -> Box<Failure> {
    let hint = "no newline or flush after hello? End it with \\n, and flush";
    Failure::new("its first line never ended", hint).quoting(bytes.trim_ascii(), key)
}

fn not_launched(error: impl Display) -> Box<Failure> {
    Failure::new(format!("it could not be launched: {error}"), "try again")
}
