//! The dialogue with a GTP engine: one command at a time, each answered before the next.

use std::time::Duration;

use anyhow::anyhow;
use games::Action;
use games::core::Rules;
use protocol::message::{Turn, Welcome};
use protocol::text::printable;

use super::Bridge;
use super::clock::Clock;
use super::game::{self, GtpMove, PASS, check_gtp_turn};
use crate::bridge::parse::gtp_response;
use crate::bridge::translator::LineWait;
use crate::fit::Unfit;

/// Why a command had no result.
pub(super) enum Failure {
    /// The engine answered with `?`. The text has the command and its reason.
    Refused(String),
    /// The game or the match ended first.
    GameOver,
    /// The engine or the referee has gone, or the match cannot be played.
    Fatal(anyhow::Error),
}

impl From<Unfit> for Failure {
    fn from(unfit: Unfit) -> Failure {
        Failure::Fatal(unfit.into())
    }
}

/// What we know of an engine's state.
pub(super) struct Engine {
    rules: Rules,
    clock: Clock,
    /// The game that its board was cleared for, and the moves on that board.
    game: Option<u64>,
    moves: Vec<GtpMove>,
    is_busy: bool,
}

impl Engine {
    pub fn new(welcome: Welcome, margin: Option<Duration>) -> Engine {
        let clock = Clock::of(&welcome, margin);
        Engine { rules: welcome.rules, clock, game: None, moves: Vec::new(), is_busy: false }
    }

    /// Whether it still owes us a response.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// For a new process, which has been told nothing.
    pub fn forget_all(&mut self) {
        (self.game, self.is_busy) = (None, false);
    }

    /// Waits for it to start, and checks what can be checked before a game.
    pub fn get_ready(&mut self, bridge: &mut Bridge<'_>) -> Result<(), Failure> {
        if self.offer(bridge, "protocol_version")?.as_deref() == Some("1") {
            let problem = "the engine speaks version 1 of GTP: use one that speaks version 2";
            return Err(Failure::Fatal(anyhow!(problem)));
        }
        match game::board_size(&self.rules, None) {
            Ok(size) => self.clear_board(bridge, size),
            // The first turn will show the size.
            Err(_) => Ok(()),
        }
    }

    /// Its answer to `turn`, in lower case.
    pub fn choose_move(
        &mut self,
        bridge: &mut Bridge<'_>,
        turn: &Turn<Action>,
    ) -> Result<String, Failure> {
        check_gtp_turn(&self.rules, turn)?;
        let (moves, colour) = game::moves_before(&self.rules, turn);
        // After an illegal move its board is wrong, and not every engine can `undo`.
        if self.game != Some(turn.game) || !moves.starts_with(&self.moves) {
            self.clear_board(bridge, game::board_size(&self.rules, Some(turn))?)?;
            self.game = Some(turn.game);
        }
        for mv in moves.into_iter().skip(self.moves.len()) {
            let command = format!("play {} {}", mv.colour, mv.vertex);
            if mv.vertex == PASS {
                // Some Othello engines pass by themselves, and refuse to be told.
                self.offer(bridge, &command)?;
            } else {
                self.ask(bridge, &command)?;
            }
            self.moves.push(mv);
        }
        if let Some(command) = self.clock.time_left(colour, turn) {
            self.offer(bridge, &command)?;
        }
        let vertex = self.ask(bridge, &format!("genmove {colour}"))?.to_ascii_lowercase();
        self.moves.push(GtpMove { colour, vertex: vertex.clone() });
        Ok(vertex)
    }

    fn clear_board(&mut self, bridge: &mut Bridge<'_>, size: u64) -> Result<(), Failure> {
        self.game = None;
        self.moves.clear();
        self.ask(bridge, &format!("boardsize {size}"))?;
        self.ask(bridge, "clear_board")?;
        if let Some(komi) = game::komi(&self.rules) {
            self.ask(bridge, &format!("komi {komi}"))?;
        }
        if let Some(command) = self.clock.time_settings() {
            self.offer(bridge, &command)?;
        }
        Ok(())
    }

    /// As [`Engine::ask`], for a command that an engine can play without.
    fn offer(&mut self, bridge: &mut Bridge<'_>, command: &str) -> Result<Option<String>, Failure> {
        match self.ask(bridge, command) {
            Err(Failure::Refused(_)) => Ok(None),
            result => result.map(Some),
        }
    }

    /// Sends `command` and waits for its result. Silence is left to the referee's clock.
    fn ask(&mut self, bridge: &mut Bridge<'_>, command: &str) -> Result<String, Failure> {
        bridge.write_to_program(&format!("{command}\n"));
        self.is_busy = true;
        while let LineWait::Line(line) = bridge.next_line(Duration::MAX).map_err(Failure::Fatal)? {
            let Some(response) = gtp_response(&line) else {
                say!("{}", printable(&line));
                continue;
            };
            self.is_busy = false;
            return response.map(String::from).map_err(|reason| {
                Failure::Refused(format!("the engine refused `{command}` ({})", printable(reason)))
            });
        }
        Err(Failure::GameOver)
    }
}
