//! What the bridges for other protocols share: a seat on one side, lines of text on the other.
//!
//! The referee, the program's output and its exit each have a thread that feeds one bounded
//! queue. A bridge can then be written as a plain dialogue, and any wait ends when a side goes.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use games::Move;
use protocol::message::{ToPlayer, Turn};
use protocol::text::printable;
use protocol::{Client, ToReferee, Wants};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::ended::{Ended, ProgramExit};
use super::parse::Lines;
use super::program::{Grace, Program, SETTLE, Wiring};
use crate::link::{Link, Lost, listen};
use crate::resources::spawn_thread;
use crate::{CommandLine, Kind, family};

enum BridgeEvent<M> {
    Referee(Result<Box<ToPlayer<M>>>),
    /// From the program with this number. A bridge may start many programs in turn.
    Program(u64, FromProgram),
}

enum FromProgram {
    Line(String),
    Closed,
    Exited(ProgramExit),
}

/// What one of the two sides has said.
pub(super) enum Input<M = Move> {
    Message(Box<ToPlayer<M>>),
    Line(String),
}

/// How a wait for the program's next line ended.
pub(super) enum LineWait {
    Line(String),
    /// The time that was allowed has passed.
    TimedOut,
    /// The game or the match ended first.
    GameOver,
}

/// The program that is running now, and what is known of its end.
struct RunningProgram {
    program: Program,
    status: Option<ProgramExit>,
    closed: bool,
    /// When it exited or closed its output, whichever came first.
    ending: Option<Instant>,
}

/// One match's connection, and the program that plays it. `M` is the type of a move.
pub(super) struct Translator<'a, M = Move> {
    link: &'a Link,
    kind: &'a Kind,
    client: Client,
    events: Receiver<BridgeEvent<M>>,
    sender: SyncSender<BridgeEvent<M>>,
    /// The referee's messages that came while we waited for the program.
    messages: VecDeque<Box<ToPlayer<M>>>,
    // Dropped after `events`, so that no thread is left waiting on a full queue.
    running: Option<RunningProgram>,
    programs: u64,
    has_answered: bool,
}

impl<'a, M: From<Move> + DeserializeOwned + Send + 'static> Translator<'a, M> {
    /// Connects, without taking the seat yet.
    pub fn connect(kind: &'a Kind, link: &'a Link) -> Result<Self> {
        let client = Client::over(link.connect()?)?;
        let (sender, events) = sync_channel(64);
        let deliver = sender.clone();
        listen(&client, move |message| deliver.send(BridgeEvent::Referee(message)).is_ok())?;
        Ok(Translator {
            link,
            kind,
            client,
            events,
            sender,
            messages: VecDeque::new(),
            running: None,
            programs: 0,
            has_answered: false,
        })
    }

    pub fn is_sandboxed(&self) -> bool {
        self.link.sandbox.is_some()
    }

    /// Asks for the `welcome`, without taking the seat yet.
    pub fn hello_while_loading(&mut self) -> Result<()> {
        self.send(&self.link.loading_hello(self.kind.label()))
    }

    /// Takes the seat.
    pub fn hello(&mut self, wants: Wants) -> Result<()> {
        self.send(&self.link.hello(self.kind.label(), wants))
    }

    pub fn send(&mut self, message: &ToReferee) -> Result<()> {
        Ok(self.client.send(message).map_err(Lost::from)?)
    }

    /// Sends `mv` as it is, right or wrong: the referee is the judge.
    pub fn answer(&mut self, turn: &Turn<M>, mv: &Value) -> Result<()> {
        self.answer_with(json!({"type": "move", "id": turn.id, "move": mv}).to_string())
    }

    /// Sends an answer that is already encoded, without its newline.
    pub fn answer_with(&mut self, line: String) -> Result<()> {
        self.has_answered = true;
        Ok(self.client.stream().write_all((line + "\n").as_bytes()).map_err(Lost::from)?)
    }

    /// Starts a program in place of the last one.
    pub fn start(
        &mut self,
        command: &CommandLine,
        fill: &[(&str, &str)],
        wiring: Wiring,
    ) -> Result<&mut Program> {
        self.running = None;
        self.programs += 1;
        let (number, sender) = (self.programs, self.sender.clone());
        let program = Program::start(command, fill, wiring, self.link, move |status| {
            let _ = sender.send(BridgeEvent::Program(number, FromProgram::Exited(status)));
        })?;
        let running = RunningProgram { program, status: None, closed: false, ending: None };
        Ok(&mut self.running.insert(running).program)
    }

    /// As [`Translator::start`], for a program that talks on its standard input and output.
    pub fn start_on_pipes(&mut self, command: &CommandLine) -> Result<()> {
        let stdout = self.start(command, &[], Wiring::Pipes)?.stdout.take();
        Ok(self.read_from(stdout.context("no pipe")?)?)
    }

    /// Takes the current program's lines from `output`.
    pub fn read_from(&self, output: impl Read + Send + 'static) -> io::Result<()> {
        let (number, sender) = (self.programs, self.sender.clone());
        spawn_thread(move || {
            let mut lines = Lines::default();
            let bytes = BufReader::new(output).bytes().map_while(Result::ok);
            let lines = bytes.filter_map(|byte| lines.push(byte)).map(FromProgram::Line);
            let mut events = lines.chain([FromProgram::Closed]);
            let _ = events.try_for_each(|event| sender.send(BridgeEvent::Program(number, event)));
        })
    }

    /// Writes to the current program's standard input. A failure shows up as the program's end.
    pub fn write_to_program(&mut self, text: &str) {
        if let Some(stdin) = self.running.as_mut().and_then(|now| now.program.stdin.as_mut()) {
            let _ = stdin.write_all(text.as_bytes());
        }
    }

    /// The referee's next message or the program's next line, if one comes within `limit`.
    ///
    /// The program's end is an error only if it `must_live`.
    pub fn next_input(&mut self, limit: Duration, must_live: bool) -> Result<Option<Input<M>>> {
        let started = Instant::now();
        while self.messages.is_empty() && started.elapsed() < limit {
            if let Some(line) = self.step(limit.saturating_sub(started.elapsed()), must_live)? {
                return Ok(Some(Input::Line(line)));
            }
        }
        Ok(self.messages.pop_front().map(Input::Message))
    }

    /// The program's next line, if it comes within `limit`. The program's end is an error.
    pub fn next_line(&mut self, limit: Duration) -> Result<LineWait> {
        let started = Instant::now();
        let is_end = |message: &ToPlayer<M>| matches!(message, ToPlayer::End(_) | ToPlayer::Bye(_));
        while !self.messages.iter().any(|message| is_end(message)) {
            let Some(left) = limit.checked_sub(started.elapsed()) else {
                return Ok(LineWait::TimedOut);
            };
            if let Some(line) = self.step(left, true)? {
                return Ok(LineWait::Line(line));
            }
        }
        Ok(LineWait::GameOver)
    }

    /// Closes the current program's standard input, lets it end by itself within `grace`, and then
    /// kills it.
    pub fn stop(&mut self, grace: Grace) -> Result<()> {
        if let Some(now) = &mut self.running {
            now.program.stdin = None;
        }
        let started = Instant::now();
        while self.running.as_ref().is_some_and(|now| now.status.is_none()) {
            let Some(left) = grace.limit().checked_sub(started.elapsed()) else {
                grace.report_kill();
                break;
            };
            self.step(left, false)?;
        }
        self.running = None;
        Ok(())
    }

    /// Waits up to `limit` for one event. A line is returned; anything else is noted.
    fn step(&mut self, mut limit: Duration, must_live: bool) -> Result<Option<String>> {
        if let Some(RunningProgram { status, closed, ending: Some(since), .. }) = self.running
            && must_live
        {
            if (closed && status.is_some()) || since.elapsed() >= SETTLE {
                if self.has_answered {
                    bail!(Ended::new(status));
                }
                bail!(Ended::at_start_up(status, self.kind));
            }
            limit = limit.min(SETTLE.saturating_sub(since.elapsed()));
        }
        match (self.events.recv_timeout(limit), &mut self.running) {
            (Ok(BridgeEvent::Referee(message)), _) => self.note(message?)?,
            (Ok(BridgeEvent::Program(number, event)), Some(now)) if number == self.programs => {
                match event {
                    FromProgram::Line(line) => return Ok(Some(line)),
                    FromProgram::Closed => now.closed = true,
                    FromProgram::Exited(status) => {
                        now.status = Some(status);
                        // A child of the program may still hold its output open.
                        family::kill();
                    }
                }
                now.ending.get_or_insert_with(Instant::now);
            }
            _ => {}
        }
        Ok(None)
    }

    fn note(&mut self, message: Box<ToPlayer<M>>) -> Result<()> {
        match &*message {
            ToPlayer::Welcome(welcome) => {
                welcome.rules.validate()?;
                self.kind.check_rules(&welcome.rules)?;
            }
            ToPlayer::Error(mistake) => say!("referee: {}", printable(&mistake.message)),
            ToPlayer::Bye(bye) => self.link.report(bye),
            _ => {}
        }
        self.messages.push_back(message);
        Ok(())
    }
}
