//! The manager's side of the Gomocup protocol, as a state machine with no pipe and no clock.
//!
//! The protocol is published at <https://plastovicka.github.io/protocl2en.htm>. An engine keeps
//! a board of its own, so we track what it knows and resend the position whenever it differs.
//!
//! Engines are tested against the managers Piskvork and GomocupJudge, and many rely on their
//! habits. So the commands come in Piskvork's order, even where the protocol allows another.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use games::core::{Position, Square};
use games::line::Board;
use games::{Action, Move, Seat};
use protocol::message::{ToPlayer, Turn};
use protocol::text::printable;
use serde_json::json;

use super::commands::{self, Limits};
use crate::Kind;
use crate::bridge::ended::folder_advice;
use crate::bridge::parse::{Reply, gomocup_reply};
use crate::sandbox::Sandbox;

/// How long an engine may be silent after `RESTART` or `ERROR` before we move on.
const REPLY_WAIT: Duration = Duration::from_secs(1);

/// How long an engine has after `END` between games. The next game's clock is running.
const BETWEEN_GAMES: Duration = Duration::from_secs(1);

/// How often we poll whether an engine's threads have gone to sleep.
const REST_POLL: Duration = Duration::from_micros(100);

/// The longest that a new engine may work on its limits before its seat is taken, and how often we
/// poll it. One that never sleeps uses all of it.
const LONGEST_SET_UP: Duration = Duration::from_secs(3);
const SET_UP_POLL: Duration = Duration::from_millis(1);

/// Every engine must accept this size, so it is used until the real one is known.
const FALLBACK_SIZE: u8 = 20;

/// What the driver of a [`Manager`] must do.
#[derive(Debug, PartialEq)]
pub enum Effect {
    /// Write this to the engine.
    Write(String),
    /// Show this line of the engine's to its author.
    Show(String),
    /// The engine is ready: take the seat.
    Hello,
    /// Give the referee this line, which answers a turn, rightly or wrongly.
    Answer(String),
    /// Close the engine's input, and give it this long to end. Then start another, and call
    /// [`Manager::engine_started`].
    Replace(Duration),
    /// The engine cannot play.
    Fail(BoardRefused),
}

/// Why a [`Manager`] asks whether the engine is busy.
#[derive(Debug, Clone, Copy)]
pub enum Wait {
    /// It has been told its limits, and its seat is not taken yet.
    ForSetUp,
    /// A request for a move has been delayed for this long.
    ForIdle(Duration),
}

/// The engine answered `START` with `ERROR`, which need not be about the size.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the engine refused a {size}×{size} board ({line:.60})")]
pub struct BoardRefused {
    size: u8,
    line: String,
}

impl BoardRefused {
    /// The message, with the advice that `kind` may need to run in its own folder.
    pub fn explain(&self, kind: &Kind) -> String {
        // The referee quotes only the start of our last line, and the fix must be in it.
        let advice = folder_advice(kind).map(|advice| format!("{advice}; "));
        let other = if self.size == 15 { FALLBACK_SIZE } else { 15 };
        format!(
            "{self}: {}if the size is the trouble, try --size {other}",
            advice.unwrap_or_default()
        )
    }
}

/// What the engine has on its board, or what we are waiting for it to do.
enum State {
    /// None is running.
    Absent,
    /// It was sent `START`. An `ERROR` may be a mere complaint, so `OK` has a moment to follow it.
    Starting { size: u8, error: Option<String> },
    /// It was told its limits for the first time. Some engines then fill a table of that size,
    /// which is start-up, and must not fall on the first move's clock.
    SettingUp { size: u8, since: Instant },
    /// It was sent `RESTART`, which is optional.
    Restarting { size: u8 },
    /// Nothing is on its board.
    Clean { size: u8 },
    /// It has this position of this game, with its own move made.
    Playing { game: u64, board: Board },
    /// It gets this request once its threads sleep.
    Resting { since: Instant, request: String },
    /// It was asked for a move. Some engines print stray lines as they think. The last of them is
    /// taken for the answer, and is the error, only if no move has followed by `answer_deadline`.
    Thinking { stray: Option<String>, answer_deadline: Instant },
    /// We cannot tell, and it may still be thinking.
    Lost,
}

/// A turn that has no answer yet.
struct PendingTurn {
    id: u64,
    game: u64,
    seat: Seat,
    board: Board,
    last: Option<Square>,
    received: Instant,
    allowance: Duration,
    /// The milliseconds on its game clock.
    clock: Option<u64>,
    /// The engine's last `MESSAGE` since it was asked.
    message: Option<String>,
}

/// Translates between the referee's messages and one seat's engine.
pub struct Manager {
    limits: Limits,
    /// The match's board and its milliseconds for a move and a game, once the referee has said.
    size: Option<u8>,
    move_time: Option<u64>,
    game_time: Option<u64>,
    state: State,
    /// When the state's wait is over, if it has one.
    deadline: Option<Instant>,
    asked: Option<PendingTurn>,
    /// A turn's id, and the wrong answer that was all we got for it.
    wrong: Option<(u64, String)>,
    has_said_hello: bool,
    effects: VecDeque<Effect>,
}

impl Manager {
    /// For the engine of this player.
    pub fn new(kind: &Kind, sandbox: Option<&Sandbox>) -> Manager {
        Manager {
            limits: Limits::of(kind, sandbox),
            size: None,
            move_time: None,
            game_time: None,
            state: State::Absent,
            deadline: None,
            asked: None,
            wrong: None,
            has_said_hello: false,
            effects: VecDeque::new(),
        }
    }

    /// A new engine is running.
    pub fn engine_started(&mut self) {
        self.start(self.size.unwrap_or(FALLBACK_SIZE));
    }

    /// The engine has ended. True if the manager can recover from that, and false if the engine has
    /// failed.
    pub fn engine_ended(&mut self) -> bool {
        match self.state {
            // An engine that dies of an optional command is started again like any other.
            State::Restarting { .. } | State::Starting { error: Some(_), .. } => {
                self.stop_waiting()
            }
            State::Absent | State::Lost => {}
            _ => return false,
        }
        true
    }

    /// Whether the engine is being used, so that its end would matter.
    pub(super) fn needs_engine(&self) -> bool {
        !matches!(self.state, State::Absent | State::Lost)
    }

    /// Takes a message from the referee.
    pub fn on_message(&mut self, message: &ToPlayer, now: Instant) {
        match message {
            ToPlayer::Welcome(welcome) => {
                self.size = welcome.rules.parameter("size").and_then(|size| size.try_into().ok());
                (self.move_time, self.game_time) = (welcome.move_time_ms, welcome.game_time_ms);
                if let State::Lost = self.state {
                    self.replace(Duration::ZERO);
                }
            }
            ToPlayer::Turn(turn) => self.on_turn(turn, now),
            ToPlayer::End(_) => self.forget_turn(),
            ToPlayer::Bye(_) => {
                (self.asked, self.deadline, self.state) = (None, None, State::Absent);
                self.write("END\r\n");
            }
            _ => {}
        }
    }

    /// As [`Manager::on_message`], for a `turn`.
    pub fn on_turn<M: Clone + Into<Action>>(&mut self, turn: &Turn<M>, now: Instant) {
        if let Some((_, answer)) = self.wrong.as_ref().filter(|(id, _)| *id == turn.id) {
            return self.effects.push_back(Effect::Answer(answer.clone()));
        }
        if self.asked.as_ref().is_some_and(|asked| asked.id == turn.id) {
            return;
        }
        self.forget_turn();
        let Turn { id, game, seat, .. } = *turn;
        let last = turn.last.clone().and_then(|last| last.into().as_pair()).map(Move::square);
        let Some(board) = turn.board.as_deref().and_then(|rows| Board::from_rows(rows, 5)) else {
            return;
        };
        self.size = Some(board.size());
        let allowance = commands::allowance(turn.time_ms);
        let clock = turn.own_clock_ms();
        let (received, message) = (now, None);
        self.asked =
            Some(PendingTurn { id, game, seat, board, last, received, allowance, clock, message });
    }

    /// Takes a line from the engine.
    pub fn on_engine_line(&mut self, line: String, now: Instant) {
        match (&mut self.state, gomocup_reply(&line)) {
            (&mut (State::Starting { size, .. } | State::Restarting { size }), Reply::Done) => {
                // Any sooner, it may have nowhere to keep its limits, or may forget them as it
                // makes its board.
                let turn =
                    commands::allowance(self.move_time.into_iter().chain(self.game_time).min());
                self.write(self.limits.for_game(turn, commands::game_time(self.game_time)));
                if self.has_said_hello {
                    self.enter(State::Clean { size }, None);
                } else {
                    self.enter(State::SettingUp { size, since: now }, Some(now + SET_UP_POLL));
                }
            }
            (State::Starting { error: error @ None, .. }, Reply::Unknown | Reply::Error) => {
                (*error, self.deadline) = (Some(line), Some(now + REPLY_WAIT));
            }
            (State::Restarting { .. }, Reply::Unknown | Reply::Error) => self.stop_waiting(),
            (State::Thinking { .. }, Reply::Move(x, y)) => self.answer(x, y),
            (State::Thinking { .. }, Reply::Message(text)) => {
                if let Some(asked) = &mut self.asked {
                    asked.message = Some(text);
                }
                self.effects.push_back(Effect::Show(printable(&line)));
            }
            (State::Thinking { .. }, Reply::Suggest(x, y)) => {
                self.write(format!("PLAY {x},{y}\r\n"));
            }
            (
                State::Thinking { stray, answer_deadline },
                Reply::Done | Reply::Unknown | Reply::Other,
            ) => {
                self.effects.push_back(Effect::Show(printable(&line)));
                (*stray, self.deadline) = (Some(line), Some(*answer_deadline));
            }
            _ => self.effects.push_back(Effect::Show(printable(&line))),
        }
    }

    /// When [`Manager::next_effect`] must be called again, even if no input comes.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// The next thing to do. `is_busy` says whether the engine's threads are still awake.
    pub fn next_effect(
        &mut self,
        now: Instant,
        is_busy: impl FnOnce(Wait) -> bool,
    ) -> Option<Effect> {
        if self.effects.is_empty() {
            self.prepare_board(now);
            if let (State::Resting { since, request }, Some(asked)) = (&self.state, &self.asked) {
                let waited = now - *since;
                if waited < asked.allowance / 10 && is_busy(Wait::ForIdle(waited)) {
                    self.deadline = Some(now + REST_POLL);
                } else {
                    let used = now - asked.received;
                    let left = asked.allowance.saturating_sub(used);
                    let clock = asked.clock.map(|ms| ms.saturating_sub(used.as_millis() as u64));
                    self.write(self.limits.for_turn(left, commands::game_time(clock)) + request);
                    let answer_deadline = now + left.mul_f64(0.9);
                    self.enter(State::Thinking { stray: None, answer_deadline }, None);
                }
            } else if self.deadline.is_some_and(|deadline| now >= deadline) {
                match self.state {
                    State::SettingUp { since, .. }
                        if now - since < LONGEST_SET_UP && is_busy(Wait::ForSetUp) =>
                    {
                        self.deadline = Some(now + SET_UP_POLL);
                    }
                    _ => self.stop_waiting(),
                }
            }
        }
        self.effects.pop_front()
    }

    /// Takes the next step towards an engine whose board matches the pending turn.
    fn prepare_board(&mut self, now: Instant) {
        let (request, since) = match (&self.state, &self.asked, self.size) {
            (State::Clean { size }, _, Some(wanted)) if *size != wanted => {
                return self.start(wanted);
            }
            (State::Clean { size }, Some(asked), _) => {
                let last = asked.only_move_since(&Board::new(*size, 5));
                (commands::request(&asked.board, asked.seat, last), now)
            }
            (State::Playing { game, board }, Some(asked), _) => {
                match asked.only_move_since(board).filter(|_| *game == asked.game) {
                    Some(last) => (commands::request(&asked.board, asked.seat, Some(last)), now),
                    None => {
                        self.enter(
                            State::Restarting { size: board.size() },
                            Some(now + REPLY_WAIT),
                        );
                        return self.write("RESTART\r\n");
                    }
                }
            }
            (State::Lost, Some(_), _) => return self.replace(Duration::ZERO),
            _ => return,
        };
        self.enter(State::Resting { since, request }, None);
    }

    /// Moves on from a state whose wait is over.
    fn stop_waiting(&mut self) {
        self.deadline = None;
        match std::mem::replace(&mut self.state, State::Lost) {
            State::SettingUp { size, .. } => {
                self.state = State::Clean { size };
                self.say_hello();
            }
            State::Restarting { .. } => self.replace(BETWEEN_GAMES),
            State::Starting { size, error: Some(line) } => {
                let line = printable(&line);
                self.effects.push_back(Effect::Show(line.clone()));
                match self.size {
                    Some(wanted) if wanted == size => {
                        self.effects.push_back(Effect::Fail(BoardRefused { size, line }));
                    }
                    // The size was only a guess.
                    Some(_) => self.replace(Duration::ZERO),
                    None => self.say_hello(),
                }
            }
            State::Thinking { stray: Some(line), .. } => {
                if let Some(PendingTurn { id, .. }) = self.asked.take() {
                    let answer = json!({"type": "move", "id": id, "move": line}).to_string();
                    self.wrong = Some((id, answer.clone()));
                    self.effects.push_back(Effect::Answer(answer));
                }
            }
            _ => {}
        }
    }

    /// Passes on the engine's move, even if it is off the board: the referee is the judge.
    fn answer(&mut self, x: i32, y: i32) {
        let Some(PendingTurn { id, game, seat, mut board, message, .. }) = self.asked.take() else {
            return;
        };
        if let (Ok(row), Ok(col)) = (u8::try_from(y), u8::try_from(x)) {
            // After an illegal move the turn comes again, and will not follow from this.
            let _ = board.play(Move(row, col), seat);
        }
        self.enter(State::Playing { game, board }, None);
        let info = message.map(|text| format!(r#","info":{}"#, json!({ "comment": text })));
        let info = info.unwrap_or_default();
        let answer = format!(r#"{{"type":"move","id":{id},"move":[{y},{x}]{info}}}"#);
        self.effects.push_back(Effect::Answer(answer));
    }

    /// The turn ended with no answer, so an engine that was working on it cannot be trusted.
    fn forget_turn(&mut self) {
        if self.asked.take().is_some() && !matches!(self.state, State::Absent) {
            self.enter(State::Lost, None);
        }
    }

    fn start(&mut self, size: u8) {
        self.enter(State::Starting { size, error: None }, None);
        self.write(format!("START {size}\r\n"));
    }

    fn replace(&mut self, grace: Duration) {
        self.enter(State::Absent, None);
        self.write("END\r\n");
        self.effects.push_back(Effect::Replace(grace));
    }

    fn say_hello(&mut self) {
        if !std::mem::replace(&mut self.has_said_hello, true) {
            self.effects.push_back(Effect::Hello);
        }
    }

    fn enter(&mut self, state: State, deadline: Option<Instant>) {
        (self.state, self.deadline) = (state, deadline);
    }

    fn write(&mut self, text: impl Into<String>) {
        self.effects.push_back(Effect::Write(text.into()));
    }
}

impl PendingTurn {
    /// The opponent's last move, if that is all that `known` lacks of this turn's board.
    fn only_move_since(&self, known: &Board) -> Option<Square> {
        let (last, mut next) = (self.last?, known.clone());
        next.play(Move::to(last), self.board.at(last).filter(|&owner| owner != self.seat)?).ok()?;
        (next == self.board).then_some(last)
    }
}
