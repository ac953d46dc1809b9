//! `stdio:`: a program that speaks the protocol on stdin and stdout.
//!
//! A thread for each direction copies bytes as they come, so memory is bounded and a program
//! that floods or never reads holds up only itself. Only its `hello` is rewritten.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::process::{ChildStdin, ChildStdout, ExitStatus};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use protocol::LineBuffer;
use protocol::message::{Bye, ToPlayer};

use super::parse;
use super::program::{Ended, FAREWELL, Program, SETTLE, Wiring};
use crate::link::{Link, Lost, refusal};
use crate::{CommandLine, family};

enum RelayEvent {
    /// The referee has no more to say.
    Over(Result<Box<Bye>>),
    OutputClosed,
    Exited(ExitStatus),
}

/// Plays one match.
pub(crate) fn play(command: &CommandLine, link: &Link) -> Result<()> {
    let socket = link.connect()?;
    let (sender, events) = channel();
    let on_exit = sender.clone();
    let mut program = Program::start(command, &[], Wiring::Pipes, link, move |status| {
        let _ = on_exit.send(RelayEvent::Exited(status));
    })?;
    let (stdin, stdout) = program.stdin.take().zip(program.stdout.take()).context("no pipes")?;

    let (from_referee, over) = (socket.try_clone()?, sender.clone());
    std::thread::spawn(move || to_program(from_referee, stdin, &over));
    let (to_seat, name, key) = (socket.try_clone()?, link.name.clone(), link.key.clone());
    std::thread::spawn(move || {
        // A failed write means that the referee has gone, which the other thread reports.
        if to_referee(stdout, to_seat, name.as_deref(), key.as_deref()).is_ok() {
            let _ = sender.send(RelayEvent::OutputClosed);
        }
    });
    let (over, status) = endings(&events);
    let bye = over.unwrap_or_else(|| Err(Ended(status).into()))?;
    link.report(&bye);
    // The match stands whatever happens after `bye`, but `referee check` wants to know.
    match status {
        Some(status) if link.launched && !status.success() => Err(Ended(Some(status)).into()),
        None if link.launched => bail!("the program did not end after bye"),
        _ => Ok(()),
    }
}

/// Waits for the first ending, and then briefly for the events that explain it.
fn endings(events: &Receiver<RelayEvent>) -> (Option<Result<Box<Bye>>>, Option<ExitStatus>) {
    let (mut over, mut status, mut closed) = (None, None, false);
    let mut deadline: Option<Instant> = None;
    while status.is_none() || !closed {
        let left =
            deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        let Ok(event) = events.recv_timeout(left) else { break };
        let wait = if matches!(event, RelayEvent::Over(Ok(_))) { FAREWELL } else { SETTLE };
        deadline = deadline.max(Some(Instant::now() + wait));
        match event {
            RelayEvent::Over(result) => over = Some(result),
            RelayEvent::OutputClosed => closed = true,
            RelayEvent::Exited(exit) => {
                status = Some(exit);
                // A child of the program may still hold the pipe open.
                family::kill();
            }
        }
    }
    (over, status)
}

/// Copies the referee's bytes to the program, reading along to learn how the match ends.
fn to_program(mut socket: TcpStream, mut stdin: ChildStdin, events: &Sender<RelayEvent>) {
    let (mut lines, mut chunk) = (LineBuffer::default(), [0; 8192]);
    let mut last_error = None;
    while let Ok(count @ 1..) = socket.read(&mut chunk) {
        lines.push(&chunk[..count]);
        let mut bye = None;
        loop {
            match lines.next_line() {
                Ok(Some(line)) if line.starts_with(br#"{"type":"turn""#) => last_error = None,
                Ok(Some(line)) => match ToPlayer::decode(line) {
                    Ok(ToPlayer::Bye(last)) => bye = Some(Box::new(last)),
                    Ok(ToPlayer::Error(mistake)) => last_error = Some(mistake),
                    _ => last_error = None,
                },
                Ok(None) => break,
                Err(_) => lines = LineBuffer::default(),
            }
        }
        // The news goes first, since the write may never return.
        let is_over = bye.map(|bye| events.send(RelayEvent::Over(Ok(bye)))).is_some();
        let _ = stdin.write_all(&chunk[..count]);
        if is_over {
            return;
        }
    }
    let cause = last_error.as_ref().map_or_else(|| Lost::closed().into(), refusal);
    let _ = events.send(RelayEvent::Over(Err(cause)));
}

/// Copies the program's bytes to the referee, putting the key and the name into its `hello`.
fn to_referee(
    mut stdout: ChildStdout,
    mut socket: TcpStream,
    name: Option<&str>,
    key: Option<&str>,
) -> io::Result<()> {
    let mut lines = LineBuffer::default();
    let mut first = loop {
        match lines.next_line() {
            Ok(Some(line)) => break parse::signed_hello(line, name, key),
            Ok(None) => match stdout.read(lines.space())? {
                0 => break Vec::new(),
                count => lines.filled(count),
            },
            Err(_) => break Vec::new(),
        }
    };
    first.extend(lines.pending());
    socket.write_all(&first)?;
    // Not `io::copy`: on Linux it splices, which can hold small writes back.
    let mut chunk = [0; 8192];
    while let count @ 1.. = stdout.read(&mut chunk)? {
        socket.write_all(&chunk[..count])?;
    }
    Ok(())
}
