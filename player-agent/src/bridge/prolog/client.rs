//! One game's dialogue with a `prolog:` client.
//!
//! A client is written for one side. One that opens writes its move as soon as it has connected,
//! and one that answers reads first. Neither says which it is, so `--first` decides what we
//! expect, and we watch for signs that it is wrong.

use std::io::Write;
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use anyhow::{Result, bail};
use games::Move;
use protocol::message::Turn;
use protocol::text::printable;
use serde_json::{Value, json};

use crate::bridge::parse::prolog_move;
use crate::bridge::translator::{LineWait, Translator};

/// How long a client that should answer is watched for an opening, before it gets our move. After
/// that, its opening would be mistaken for an answer, and it would play on one move behind.
const OPENING_WATCH: Duration = Duration::from_millis(300);

/// Only the first games have that delay. The referee stops after three failures in a row.
const WATCHED_GAMES: u64 = 3;

/// How long a client that should open may be silent before we say what the likely cause is.
const SILENCE_WORTH_A_NOTE: Duration = Duration::from_secs(1);

/// With no clock, a client that only answers would keep us waiting for ever.
const OPENING_TIME_WITHOUT_CLOCK: Duration = Duration::from_secs(30);

/// A connected client.
pub(super) struct PrologClient {
    socket: TcpStream,
    /// A move that it wrote before its first turn.
    opening: Option<String>,
    latest: Option<TakenTurn>,
}

/// A turn that the client was given.
struct TakenTurn {
    id: u64,
    game: u64,
    ply: usize,
    /// `None` if the game ended first.
    answer: Option<Value>,
}

impl PrologClient {
    pub fn new(socket: TcpStream) -> PrologClient {
        PrologClient { socket, opening: None, latest: None }
    }

    /// The game that it is playing, once it has had a turn.
    pub fn game(&self) -> Option<u64> {
        self.latest.as_ref().map(|latest| latest.game)
    }

    /// Takes a line that it wrote while it had no turn.
    pub fn on_unrequested_line(&mut self, line: String) {
        if self.latest.is_none() && self.opening.is_none() && prolog_move(&line).is_some() {
            self.opening = Some(line);
        } else {
            say!("{}", printable(&line));
        }
    }

    /// Makes its next read find the end of the input.
    pub fn hang_up(&self) {
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    /// Answers one turn, unless its game ends first.
    pub fn take(&mut self, turn: &Turn, bridge: &mut Translator<'_>) -> Result<()> {
        if let Some(TakenTurn { id, answer: Some(answer), .. }) = &self.latest
            && *id == turn.id
        {
            // A client cannot take a move back, so a wrong answer stands until the retries are gone.
            return bridge.answer(turn, answer);
        }
        let outcome = match (self.latest.as_ref().map(|latest| latest.ply), turn.ply, turn.last) {
            (None, 0, _) => self.opening_move(turn, bridge)?,
            (None, 1, Some(last)) => self.first_answer(turn, last, bridge)?,
            (Some(before), now, Some(last)) if now == before + 2 => self.ask(last, bridge)?,
            _ => bail!(
                "a prolog: client cannot be told of moves made for it: give the referee \
                 --openings 0"
            ),
        };
        let answer = match outcome {
            LineWait::Line(line) => Some(cell(&line).unwrap_or(json!(line))),
            LineWait::TimedOut | LineWait::GameOver => None,
        };
        if let Some(answer) = &answer {
            bridge.answer(turn, answer)?;
        }
        self.latest = Some(TakenTurn { id: turn.id, game: turn.game, ply: turn.ply, answer });
        Ok(())
    }

    /// Waits for the move that it writes unasked.
    fn opening_move(&mut self, turn: &Turn, bridge: &mut Translator<'_>) -> Result<LineWait> {
        if let Some(line) = self.opening.take() {
            return Ok(LineWait::Line(line));
        }
        let other_seat = turn.seat.opponent();
        let outcome = bridge.next_line(within_the_clock(SILENCE_WORTH_A_NOTE, turn))?;
        let LineWait::TimedOut = outcome else { return Ok(outcome) };
        // It may only be thinking, so the clock decides. The referee shows this with a timeout.
        say!(
            "the client has not opened yet: if it only answers, give the referee --first {other_seat}"
        );
        let limit = if turn.time_ms.is_some() { Duration::MAX } else { OPENING_TIME_WITHOUT_CLOCK };
        match bridge.next_line(limit)? {
            LineWait::TimedOut => bail!(
                "the client has not opened in {OPENING_TIME_WITHOUT_CLOCK:?}: if it only answers, \
                 give the referee --first {other_seat}; if it is slow, give it a --move-time"
            ),
            outcome => Ok(outcome),
        }
    }

    /// Gives it the opponent's opening, unless it turns out to have one of its own.
    fn first_answer(
        &mut self,
        turn: &Turn,
        last: Move,
        bridge: &mut Translator<'_>,
    ) -> Result<LineWait> {
        if self.opening.is_none() && turn.game <= WATCHED_GAMES {
            match bridge.next_line(within_the_clock(OPENING_WATCH, turn))? {
                LineWait::Line(line) => self.on_unrequested_line(line),
                LineWait::TimedOut => {}
                LineWait::GameOver => return Ok(LineWait::GameOver),
            }
        }
        let seat = turn.seat.number();
        if self.opening.is_some() {
            bail!(
                "the client opens by itself, but is to move second: give the referee --first {seat}"
            );
        }
        let outcome = self.ask(last, bridge)?;
        if matches!(&outcome, LineWait::Line(line) if cell(line) == Some(json!(last))) {
            say!(
                "the client chose its opponent's cell: if it opens, give the referee --first {seat}"
            );
        }
        Ok(outcome)
    }

    /// Tells it the opponent's move, and waits for its answer.
    fn ask(&mut self, Move(row, col): Move, bridge: &mut Translator<'_>) -> Result<LineWait> {
        let request = format!("({},{}).\n", u16::from(col) + 1, u16::from(row) + 1);
        // A failure shows up as the client's end.
        let _ = self.socket.write_all(request.as_bytes());
        bridge.next_line(Duration::MAX)
    }
}

/// A client's `X,Y` as the referee's `[row, column]`, even if it is off the board.
fn cell(line: &str) -> Option<Value> {
    prolog_move(line).map(|(x, y)| json!([i64::from(y) - 1, i64::from(x) - 1]))
}

/// `wait`, cut to a tenth of the turn's time.
fn within_the_clock(wait: Duration, turn: &Turn) -> Duration {
    turn.time_ms.map_or(wait, |left| wait.min(Duration::from_millis(left / 10)))
}
