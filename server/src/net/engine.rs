//! Driving a Gomocup engine's [`Manager`] on a table's own thread, so that to the table the engine
//! seems to speak our protocol.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use player_agent::Kind;
use player_agent::gomocup::{Effect, EngineThreads, Lines, Manager};
use player_agent::sandbox::Sandbox;
use protocol::message::{ToPlayer, Turn};
use protocol::{Action, Hello, LineBuffer, ToReferee};
use tokio::time::Sleep;

use crate::process::player::ProcessHandle;

pub struct Engine {
    kind: Kind,
    manager: Manager,
    lines: Lines,
    threads: EngineThreads,
    timer: Pin<Box<Sleep>>,
    /// Set while the manager wants another process: how long this one has to end.
    pub to_replace: Option<Duration>,
}

impl Engine {
    pub fn new(kind: &Kind, sandbox: Option<&Sandbox>, process: &ProcessHandle) -> Engine {
        Engine {
            kind: kind.clone(),
            manager: Manager::new(kind, sandbox),
            lines: Lines::default(),
            threads: EngineThreads::under(process.id()),
            timer: Box::pin(tokio::time::sleep(Duration::ZERO)),
            to_replace: None,
        }
    }

    /// Continues with a new process.
    pub fn replaced_by(&mut self, process: &ProcessHandle) {
        (self.lines, self.to_replace) = Default::default();
        self.threads = EngineThreads::under(process.id());
        self.manager.engine_started();
    }

    pub fn on_message(&mut self, message: &ToPlayer) {
        self.manager.on_message(message, Instant::now());
        // Only now is the size of the board known.
        if let ToPlayer::Welcome(_) = message {
            self.manager.engine_started();
        }
    }

    pub fn on_turn(&mut self, turn: &Turn<Action>) {
        self.manager.on_turn(turn, Instant::now());
    }

    pub fn on_engine_output(&mut self, bytes: &[u8]) {
        let now = Instant::now();
        for line in bytes.iter().filter_map(|&byte| self.lines.push(byte)) {
            self.manager.on_engine_line(line, now);
        }
    }

    /// As [`Manager::engine_ended`].
    pub fn ended(&mut self) -> bool {
        self.manager.engine_ended()
    }

    /// Does all that is due, putting commands in `to_engine` and our protocol in `to_table`.
    pub fn act(
        &mut self,
        process: &ProcessHandle,
        to_engine: &mut Vec<u8>,
        to_table: &mut LineBuffer,
    ) {
        let now = Instant::now();
        while let Some(effect) = self.manager.next_effect(now, |wait| self.threads.are_busy(wait)) {
            match effect {
                Effect::Write(text) => to_engine.extend(text.as_bytes()),
                Effect::Show(line) => process.show(&line),
                Effect::Hello => {
                    let (hello, mut line) = (Hello::new(Some(self.kind.label()), None), Vec::new());
                    protocol::encode(&ToReferee::<Action>::Hello(hello), &mut line);
                    to_table.push(&line);
                }
                Effect::Answer(line) => to_table.push((line + "\n").as_bytes()),
                Effect::Replace(grace) => self.to_replace = Some(grace),
                Effect::Fail(refused) => process.fail(refused.explain(&self.kind)),
            }
        }
    }

    /// Ready when something is due although the engine has sent nothing.
    pub fn poll_due(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let Some(deadline) = self.manager.deadline() else { return Poll::Pending };
        if self.timer.deadline() != deadline.into() {
            self.timer.as_mut().reset(deadline.into());
        }
        self.timer.as_mut().poll(cx)
    }
}
