//! `stdio:`: a program that speaks the protocol on stdin and stdout.
//!
//! A thread for each direction copies bytes as they come, so memory is bounded and a program
//! that floods or never reads blocks only itself. Only its `hello` is rewritten.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::process::{ChildStdin, ChildStdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use protocol::message::{Bye, ToPlayer};
use protocol::{LineBuffer, encode};

use super::ended::{Ended, ProgramExit};
use super::parse;
use super::program::{Grace, Program, SETTLE, Wiring};
use crate::link::{Link, Lost, refusal};
use crate::resources::spawn_thread;
use crate::{CommandLine, Kind, family};

enum RelayEvent {
    /// The referee has sent `bye`, or the connection is lost.
    Over(Result<Box<Bye>>),
    OutputClosed,
    Exited(ProgramExit),
}

/// What became of the match and of the program.
#[derive(Default)]
struct Endings {
    over: Option<Result<Box<Bye>>>,
    status: Option<ProgramExit>,
}

/// Plays one match.
pub(crate) fn play(kind: &Kind, command: &CommandLine, link: &Link) -> Result<()> {
    let mut socket = link.connect()?;
    if command.python().is_some() && !link.launched {
        socket.write_all(&early_hello(kind, link)).map_err(Lost::from)?;
    }
    // `socket` keeps the connection open until we return, so the cause is known when it closes.
    let (from_referee, to_seat) = (socket.try_clone()?, socket.try_clone()?);
    let (sender, events) = channel();
    let on_exit = sender.clone();
    let mut program = Program::start(command, &[], Wiring::Pipes, link, move |status| {
        let _ = on_exit.send(RelayEvent::Exited(status));
    })?;
    let (stdin, mut stdout) =
        program.stdin.take().zip(program.stdout.take()).context("no pipes")?;

    let over = sender.clone();
    spawn_thread(move || to_program(from_referee, stdin, &over))?;
    let has_answered = Arc::new(AtomicBool::new(false));
    let (name, key, answered) = (link.name.clone(), link.key.clone(), Arc::clone(&has_answered));
    spawn_thread(move || {
        // A failed write means that the referee has gone, which the other thread reports.
        if to_referee(&mut stdout, to_seat, name.as_deref(), key.as_deref(), &answered).is_ok() {
            let _ = sender.send(RelayEvent::OutputClosed);
        }
        // What it prints after `bye` has nowhere to go, but must not kill it while it saves.
        let _ = io::copy(&mut stdout, &mut io::sink());
    })?;
    let grace = Grace::after_bye(link);
    let Endings { over, status } = endings(&events, grace);
    let bye = match over {
        Some(over) => over?,
        None if has_answered.load(Ordering::SeqCst) => bail!(Ended::new(status)),
        None => bail!(Ended::at_start_up(status, kind)),
    };
    link.report(&bye);
    match status {
        // The match stands whatever happens after `bye`, but `referee check` wants to know.
        Some(status) if link.launched && !status.success() => bail!(Ended::new(Some(status))),
        Some(_) => {}
        None => grace.report_kill(),
    }
    Ok(())
}

/// Our `python/` says `hello` only once it has loaded the rules that the `welcome` names.
fn early_hello(kind: &Kind, link: &Link) -> Vec<u8> {
    let mut line = Vec::new();
    encode(&link.loading_hello(kind.label()), &mut line);
    line
}

/// Waits until the match or the program ends, and then briefly for the events that explain why.
/// After `bye`, it waits up to `grace` for the program to exit.
fn endings(events: &Receiver<RelayEvent>, grace: Grace) -> Endings {
    let (mut endings, mut closed) = (Endings::default(), false);
    let (mut since, mut limit) = (Instant::now(), Duration::MAX);
    while endings.status.is_none() || !closed {
        let Ok(event) = events.recv_timeout(limit.saturating_sub(since.elapsed())) else { break };
        let is_after_bye = matches!(endings.over, Some(Ok(_)));
        let is_running = endings.status.is_none();
        (since, limit) = match event {
            RelayEvent::Over(Ok(_)) if is_running => (Instant::now(), grace.limit()),
            // It may close its output, and then save.
            RelayEvent::OutputClosed if is_after_bye => (since, limit),
            _ => (Instant::now(), SETTLE),
        };
        match event {
            RelayEvent::Over(result) => endings.over = Some(result),
            RelayEvent::OutputClosed => closed = true,
            RelayEvent::Exited(exit) => {
                endings.status = Some(exit);
                // A child of the program may still hold the pipe open.
                family::kill();
            }
        }
    }
    endings
}

/// Copies the referee's bytes to the program, reading along to learn how the match ends.
fn to_program(mut socket: TcpStream, mut stdin: ChildStdin, events: &Sender<RelayEvent>) {
    let (mut lines, mut chunk) = (LineBuffer::for_referee_lines(), [0; 8192]);
    let mut last_error = None;
    let lost = loop {
        let count = match socket.read(&mut chunk) {
            Ok(0) => break Lost::closed(),
            Ok(count) => count,
            Err(error) => break Lost::from(error),
        };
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
                Err(_) => lines = LineBuffer::for_referee_lines(),
            }
        }
        // The event is sent first, since the write may never return.
        let is_over = bye.map(|bye| events.send(RelayEvent::Over(Ok(bye)))).is_some();
        let _ = stdin.write_all(&chunk[..count]);
        if is_over {
            return;
        }
    };
    let cause = last_error.as_ref().map_or_else(|| lost.into(), refusal);
    let _ = events.send(RelayEvent::Over(Err(cause)));
}

/// Copies the program's bytes to the referee, putting the key and the name into its `hello`.
fn to_referee(
    stdout: &mut ChildStdout,
    mut socket: TcpStream,
    name: Option<&str>,
    key: Option<&str>,
    has_answered: &AtomicBool,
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
        has_answered.store(true, Ordering::SeqCst);
        socket.write_all(&chunk[..count])?;
    }
    Ok(())
}
