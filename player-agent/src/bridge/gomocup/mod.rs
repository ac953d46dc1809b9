//! `gomocup:`: an engine that speaks the Gomocup protocol, playing free-style gomoku.
//!
//! The protocol is published at <https://plastovicka.github.io/protocl2en.htm>. An engine keeps
//! a board of its own, so we track what it knows and resend the position whenever it differs.
//!
//! Engines are tested against the managers Piskvork and GomocupJudge, and many rely on their
//! habits. So the commands come in Piskvork's order, even where the protocol allows another.

mod commands;
mod rest;

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use games::Move;
use games::core::{Position, Rules};
use games::line::Board;
use protocol::message::{ToPlayer, Turn};
use protocol::text::printable;
use serde_json::{Value, json};

use self::commands::{allowance, board_command, game_info, turn_info};
use self::rest::EngineThreads;
use super::ended::{Ended, FolderAdvice};
use super::parse::{Reply, gomocup_reply};
use super::program::{Grace, Wiring};
use super::translator::{Heard, Translator};
use crate::link::Link;
use crate::{CommandLine, Kind};

/// A referee welcomes at once, but a tournament's lobby does so only after `hello`.
const WELCOME_WAIT: Duration = Duration::from_secs(1);

/// How long an engine may be silent after `RESTART` or `ERROR` before we move on.
const REPLY_WAIT: Duration = Duration::from_secs(1);

/// How long an engine has after `END` between games. The next game's clock is running.
const BETWEEN_GAMES: Grace =
    Grace::Fixed(Duration::from_secs(1), "after END, to start it again for the next game");

/// Every engine must accept this size, so it serves until the real one is known.
const SIZE_FOR_ALL: u8 = 20;

/// Plays one match.
pub(crate) fn play(kind: &Kind, command: &CommandLine, link: &Link) -> Result<()> {
    let mut bridge = Translator::connect(kind, link)?;
    let (size, clock) = match bridge.next_message(WELCOME_WAIT, true)? {
        Some(ToPlayer::Welcome(welcome)) => (board_size(&welcome.rules), welcome.move_time_ms),
        _ => (None, None),
    };
    let mut engine = GomocupEngine {
        bridge,
        kind,
        command,
        clock,
        state: State::Lost,
        wrong: None,
        threads: EngineThreads::default(),
    };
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
            Some(ToPlayer::Bye(_)) => return engine.end(Grace::after_bye(link)),
            _ => {}
        }
    }
}

/// The engine answered `START` with `ERROR`, which need not be about the size.
#[derive(Debug, thiserror::Error)]
struct Refused {
    size: u8,
    line: String,
    advice: Option<FolderAdvice>,
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Refused { size, line, advice } = self;
        // The referee quotes only the start of our last line, and the fix must be in it.
        write!(f, "the engine refused a {size}×{size} board ({line:.60}): ")?;
        if let Some(advice) = advice {
            write!(f, "{advice}; ")?;
        }
        let other = if *size == 15 { SIZE_FOR_ALL } else { 15 };
        write!(f, "if the size is the trouble, try --size {other}")
    }
}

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
    kind: &'a Kind,
    command: &'a CommandLine,
    /// The milliseconds for each move.
    clock: Option<u64>,
    state: State,
    /// A turn's id, and the line that was all we got for it.
    wrong: Option<(u64, Value)>,
    threads: EngineThreads,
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
        self.threads.rest(allowance(turn.time_ms) / 10);
        let left = allowance(turn.time_ms).saturating_sub(received.elapsed());
        self.bridge.tell(&(turn_info(left, self.command.margin()) + &request));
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
                        self.begin_game(size);
                        return Ok(true);
                    }
                    // An engine that dies of an optional command is started again like any other.
                    Err(error) if !error.is::<Ended>() => return Err(error),
                    _ => self.end(BETWEEN_GAMES)?,
                }
            }
            _ => self.end(Grace::None)?,
        }
        self.launch(size)
    }

    /// Starts the engine and waits until it is ready. `false` if the game ends first.
    fn launch(&mut self, size: u8) -> Result<bool> {
        let stdout = self.bridge.start(self.command, &[], Wiring::Pipes)?.stdout.take();
        self.bridge.read_from(stdout.context("no pipe")?)?;
        self.start(size)
    }

    /// Tells an engine that has not played yet its size. `false` if the game ends first.
    fn start(&mut self, size: u8) -> Result<bool> {
        self.state = State::Lost;
        self.bridge.tell(&format!("START {size}\r\n"));
        match self.confirmation(Duration::MAX, false)? {
            Response::Given(()) => {
                self.threads = EngineThreads::find();
                self.begin_game(size);
            }
            Response::Wrong(line) => {
                let (line, advice) = (printable(&line), FolderAdvice::for_player(self.kind));
                say!("{line}");
                bail!(Refused { size, line, advice })
            }
            Response::Missing => return Ok(false),
        }
        Ok(true)
    }

    /// Gives the limits to an engine that has just said `OK`. Any sooner, it may have nowhere to
    /// keep them, or may forget them as it makes its board.
    fn begin_game(&mut self, size: u8) {
        self.state = State::Clean(size);
        self.bridge.tell(&game_info(allowance(self.clock), self.command.margin()));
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

    /// Sends `END` and closes the engine's input, which ends even one that does not know `END`.
    fn end(&mut self, grace: Grace) -> Result<()> {
        self.bridge.tell("END\r\n");
        self.bridge.close_input();
        self.bridge.stop(grace)
    }
}

fn board_size(rules: &Rules) -> Option<u8> {
    rules.parameter("size")?.try_into().ok()
}

/// Whether `board` is `known` and the opponent's last move, and nothing else.
fn is_one_move_on(known: &Board, board: &Board, turn: &Turn) -> bool {
    let mut next = known.clone();
    let placed = turn
        .last
        .and_then(|cell| next.play(cell, board.at(cell).filter(|&owner| owner != turn.seat)?).ok());
    placed.is_some() && next == *board
}
