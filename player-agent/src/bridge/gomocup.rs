//! `gomocup:`: an engine that speaks the Gomocup protocol, playing free-style gomoku.
//!
//! The protocol is published at <https://plastovicka.github.io/protocl2en.htm>. An engine keeps
//! a board of its own, so we track what it knows and resend the position whenever it differs.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use games::core::{Position, Rules};
use games::line::Board;
use games::{Move, Seat};
use protocol::message::{ToPlayer, Turn};
use protocol::text::printable;
use serde_json::{Value, json};

use super::parse::{Reply, gomocup_reply};
use super::program::{Ended, FAREWELL, Wiring};
use super::translator::{Heard, Translator};
use crate::link::Link;
use crate::{CommandLine, Kind};

/// A referee welcomes at once, but a tournament's lobby does so only after `hello`.
const WELCOME_WAIT: Duration = Duration::from_secs(1);

/// How long an engine may be silent after `RESTART`, `ERROR` or `END` before we move on.
const REPLY_WAIT: Duration = Duration::from_secs(1);

/// The protocol cannot say "no limit" for a move, so a seat with no clock is given this.
const TIME_WITHOUT_CLOCK: Duration = Duration::from_secs(10);

/// The milliseconds for a whole game. The protocol's "no limit" is 0, which some engines take
/// to mean no time.
const GAME_TIME: u32 = 1_000_000_000;

/// Every engine must accept this size, so it serves until the real one is known.
const SIZE_FOR_ALL: u8 = 20;

/// Plays one match.
pub(crate) fn play(kind: &Kind, command: &CommandLine, link: &Link) -> Result<()> {
    let mut bridge = Translator::connect(kind, link)?;
    let (size, clock) = match bridge.next_message(WELCOME_WAIT, true)? {
        Some(ToPlayer::Welcome(welcome)) => (board_size(&welcome.rules), welcome.move_time_ms),
        _ => (None, None),
    };
    let mut engine = GomocupEngine { bridge, command, clock, state: State::Lost, wrong: None };
    let started = engine.launch(size.unwrap_or(SIZE_FOR_ALL));
    if size.is_some() || !started.as_ref().is_err_and(|error| error.is::<Refused>()) {
        started?;
    }
    engine.bridge.hello()?;
    loop {
        match engine.bridge.next_message(Duration::MAX, !matches!(engine.state, State::Lost))? {
            Some(ToPlayer::Welcome(welcome)) => {
                if let Some(size) = board_size(&welcome.rules) {
                    engine.clock = welcome.move_time_ms;
                    engine.clean(size)?;
                }
            }
            Some(ToPlayer::Turn(turn)) => engine.take(&turn)?,
            Some(ToPlayer::Bye(_)) => return engine.end(FAREWELL),
            _ => {}
        }
    }
}

/// The engine answered `START` with `ERROR`.
#[derive(Debug, thiserror::Error)]
#[error("the engine refused a {0}×{0} board ({1}): use a --size that it plays, such as 15 or 20")]
struct Refused(u8, String);

/// What the engine has on its board.
enum State {
    /// Nothing, on a board of this size.
    Clean(u8),
    /// This position of this game, with its own move made.
    Playing(u64, Board),
    /// We cannot tell, and it may still be thinking.
    Lost,
}

/// What came of asking the engine for something.
enum Response<T> {
    Given(T),
    /// This line came in its place.
    Wrong(String),
    /// Nothing came before the game ended, or the time that was allowed.
    Missing,
}

struct GomocupEngine<'a> {
    bridge: Translator<'a>,
    command: &'a CommandLine,
    /// The milliseconds for each move.
    clock: Option<u64>,
    state: State,
    /// A turn's id, and the line that was all we got for it.
    wrong: Option<(u64, Value)>,
}

impl GomocupEngine<'_> {
    /// Answers one turn, unless its game ends first.
    fn take(&mut self, turn: &Turn) -> Result<()> {
        let received = Instant::now();
        if let Some((_, line)) = self.wrong.as_ref().filter(|(id, _)| *id == turn.id) {
            return self.bridge.answer(turn, line);
        }
        let rows = turn.board.as_deref().unwrap_or_default();
        let mut board = Board::from_rows(rows, 5).context("a turn has no board")?;
        let follows = |known: &Board| is_one_move_on(known, &board, turn);
        let in_step = matches!(
            &self.state,
            State::Playing(game, known) if *game == turn.game && follows(known)
        );
        if !in_step && !self.clean(board.size())? {
            return Ok(());
        }
        let last = turn.last.filter(|_| in_step || follows(&Board::new(board.size(), 5)));
        let request = match last {
            Some(Move(row, col)) => format!("TURN {col},{row}\r\n"),
            None if board.marks().iter().all(|&mark| mark == 0) => "BEGIN\r\n".into(),
            None => board_command(&board, turn.seat),
        };
        let left = allowance(turn.time_ms).saturating_sub(received.elapsed());
        self.bridge.tell(&(time_info(left) + &request));
        self.state = State::Lost;
        match self.next_move(left.mul_f64(0.9))? {
            Response::Given((x, y)) => {
                if let (Ok(row), Ok(col)) = (u8::try_from(y), u8::try_from(x)) {
                    // After an illegal move the turn comes again, and will not follow from this.
                    let _ = board.play(Move(row, col), turn.seat);
                }
                self.state = State::Playing(turn.game, board);
                self.bridge.answer(turn, &json!([y, x]))
            }
            Response::Wrong(line) => {
                self.bridge.answer(turn, &self.wrong.insert((turn.id, json!(line))).1)
            }
            Response::Missing => Ok(()),
        }
    }

    /// The engine's `x,y`.
    ///
    /// Some engines print stray lines as they think. Such a line is taken for the answer, and
    /// is the error, only if no move has followed it within `patience`.
    fn next_move(&mut self, patience: Duration) -> Result<Response<(i32, i32)>> {
        let (started, mut stray) = (Instant::now(), None);
        loop {
            let limit = if stray.is_some() { patience } else { Duration::MAX };
            let line = match self.bridge.next_line(limit.saturating_sub(started.elapsed()))? {
                Heard::Line(line) => line,
                Heard::Nothing => return Ok(stray.map_or(Response::Missing, Response::Wrong)),
                Heard::TooLate => return Ok(Response::Missing),
            };
            match gomocup_reply(&line) {
                Reply::Move(x, y) => return Ok(Response::Given((x, y))),
                Reply::Suggest(x, y) => self.bridge.tell(&format!("PLAY {x},{y}\r\n")),
                Reply::Remark | Reply::Error => say!("{}", printable(&line)),
                Reply::Done | Reply::Unknown | Reply::Other => {
                    say!("{}", printable(&line));
                    stray = Some(line);
                }
            }
        }
    }

    /// Gives the engine an empty board, by `RESTART` if it can. `false` if the game ends first.
    fn clean(&mut self, size: u8) -> Result<bool> {
        match &self.state {
            State::Clean(clean) if *clean == size => return Ok(true),
            State::Clean(_) => return self.start(size),
            State::Playing(_, board) if board.size() == size => {
                self.bridge.tell("RESTART\r\n");
                match self.confirmation(REPLY_WAIT, true) {
                    Ok(Response::Given(())) => {
                        self.state = State::Clean(size);
                        return Ok(true);
                    }
                    // An engine that dies of an optional command is started again like any other.
                    Err(error) if !error.is::<Ended>() => return Err(error),
                    _ => self.end(REPLY_WAIT)?,
                }
            }
            _ => self.end(Duration::ZERO)?,
        }
        self.launch(size)
    }

    /// Starts the engine and waits until it is ready. `false` if the game ends first.
    fn launch(&mut self, size: u8) -> Result<bool> {
        let stdout = self.bridge.start(self.command, &[], Wiring::Pipes)?.stdout.take();
        self.bridge.read_from(stdout.context("no pipe")?);
        self.start(size)
    }

    /// Tells an engine that has not played yet its size and its limits.
    fn start(&mut self, size: u8) -> Result<bool> {
        self.state = State::Lost;
        // Some engines read their limits at `START`, and others forget them then.
        let info = format!("INFO rule 0\r\nINFO game_type 1\r\nINFO timeout_match {GAME_TIME}\r\n");
        self.bridge.tell(&format!("{info}{}START {size}\r\n", time_info(allowance(self.clock))));
        match self.confirmation(Duration::MAX, false)? {
            Response::Given(()) => self.state = State::Clean(size),
            Response::Wrong(line) => bail!(Refused(size, printable(&line))),
            Response::Missing => return Ok(false),
        }
        self.bridge.tell(&info);
        Ok(true)
    }

    /// Waits for `OK`.
    ///
    /// An `ERROR` may be a mere complaint, so `OK` still has a moment to follow it.
    fn confirmation(&mut self, limit: Duration, optional: bool) -> Result<Response<()>> {
        let (mut deadline, mut refusal) = (Instant::now().checked_add(limit), None);
        loop {
            let left = deadline.map_or(limit, |at| at.saturating_duration_since(Instant::now()));
            let line = match self.bridge.next_line(left) {
                Ok(Heard::Line(line)) => line,
                Err(error) if refusal.is_none() || !error.is::<Ended>() => return Err(error),
                _ => return Ok(refusal.map_or(Response::Missing, Response::Wrong)),
            };
            match gomocup_reply(&line) {
                Reply::Done => return Ok(Response::Given(())),
                Reply::Unknown | Reply::Error if optional => return Ok(Response::Wrong(line)),
                Reply::Unknown | Reply::Error if refusal.is_none() => {
                    (deadline, refusal) = (Some(Instant::now() + REPLY_WAIT), Some(line));
                }
                _ => say!("{}", printable(&line)),
            }
        }
    }

    fn end(&mut self, patience: Duration) -> Result<()> {
        self.bridge.tell("END\r\n");
        self.bridge.stop(patience)
    }
}

fn board_size(rules: &Rules) -> Option<u8> {
    rules.parameter("size")?.try_into().ok()
}

fn allowance(clock: Option<u64>) -> Duration {
    clock.map_or(TIME_WITHOUT_CLOCK, |ms| Duration::from_millis(ms.min(GAME_TIME.into())))
}

/// An engine aims at its limit, so the limit leaves room for the way back to the referee.
fn time_info(left: Duration) -> String {
    let limit = left.mul_f64(0.85).saturating_sub(Duration::from_millis(20)).as_millis();
    format!("INFO timeout_turn {limit}\r\nINFO time_left {GAME_TIME}\r\n")
}

/// Whether `board` is `known` and the opponent's last move, and nothing else.
fn is_one_move_on(known: &Board, board: &Board, turn: &Turn) -> bool {
    let mut next = known.clone();
    let placed = turn
        .last
        .and_then(|cell| next.play(cell, board.at(cell).filter(|&owner| owner != turn.seat)?).ok());
    placed.is_some() && next == *board
}

/// `BOARD`, with the stones in an order that could have been played, as some engines require.
fn board_command(board: &Board, seat: Seat) -> String {
    let cells = (0..board.size()).flat_map(|row| (0..board.size()).map(move |col| Move(row, col)));
    let (mut own, mut other): (Vec<_>, Vec<_>) =
        cells.filter(|&cell| board.at(cell).is_some()).partition(|&c| board.at(c) == Some(seat));
    let mut text = String::from("BOARD\r\n");
    loop {
        let (stones, field) = if other.len() > own.len() { (&mut other, 2) } else { (&mut own, 1) };
        let Some(Move(row, col)) = stones.pop() else { return text + "DONE\r\n" };
        text += &format!("{col},{row},{field}\r\n");
    }
}
