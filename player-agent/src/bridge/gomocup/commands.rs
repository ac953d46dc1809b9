//! The text of a manager's longer commands. Every line ends in CRLF, as the protocol asks.

use std::time::Duration;

use games::Seat;
use games::core::Square;
use games::line::Board;

use crate::sandbox::Sandbox;
use crate::{CommandLine, Kind};

/// The protocol cannot say "no limit" for a move, so a seat with no clock is given this.
const TIME_WITHOUT_CLOCK: Duration = Duration::from_secs(10);

/// The time for a whole game, when there is no game clock. The protocol's "no limit" is 0, which
/// some engines take to mean no time. No engine is told more, since many keep it in 32 bits.
const ENDLESS_GAME: Duration = Duration::from_secs(1_000_000);

/// The megabytes that an engine is told it may use when nothing limits it: GomocupJudge's default.
const DEFAULT_MEMORY: u64 = 350;

/// The share of the time that is kept back unless `margin=` says otherwise.
///
/// It is a share because some engines count their CPU time, not the time that passes. On a busy
/// machine they are late in proportion.
const DEFAULT_MARGIN: f64 = 0.25;

/// Also kept back, for the answer to reach the referee. It matters when the clock is very short.
const RELAY_TIME: Duration = Duration::from_millis(20);

/// The time for a move, from the milliseconds on the seat's clock.
pub(super) fn allowance(clock: Option<u64>) -> Duration {
    clock.map_or(TIME_WITHOUT_CLOCK, |ms| Duration::from_millis(ms).min(ENDLESS_GAME))
}

/// The time for the rest of a game, from the milliseconds on the seat's game clock.
pub(super) fn game_time(clock: Option<u64>) -> Duration {
    clock.map_or(ENDLESS_GAME, |ms| Duration::from_millis(ms).min(ENDLESS_GAME))
}

/// What an engine is told of its time and its memory.
pub(super) struct Limits {
    margin: Option<Duration>,
    memory: u64,
}

impl Limits {
    pub fn of(kind: &Kind, sandbox: Option<&Sandbox>) -> Limits {
        // An engine may fill all the memory that it is told of, and the sandbox allows nothing
        // extra.
        let memory = sandbox.and_then(Sandbox::heap).unwrap_or(DEFAULT_MEMORY) << 20;
        Limits { margin: kind.command().and_then(CommandLine::margin), memory }
    }

    /// After each `OK`, in Piskvork's order.
    pub fn for_game(&self, turn: Duration, game: Duration) -> String {
        let (limit, game, memory) = (turn_limit(turn, self.margin), game.as_millis(), self.memory);
        format!(
            "INFO max_memory {memory}\r\nINFO timeout_match {game}\r\n\
             INFO timeout_turn {limit}\r\nINFO game_type 1\r\nINFO rule 0\r\n"
        )
    }

    /// Before each move, with what is left of the turn and of the game.
    pub fn for_turn(&self, turn: Duration, game: Duration) -> String {
        let (limit, game) = (turn_limit(turn, self.margin), game.as_millis().max(1));
        format!("INFO timeout_turn {limit}\r\nINFO time_left {game}\r\n")
    }
}

/// An engine aims at its limit, and expects a manager to allow a little more. Our clock allows
/// nothing extra, so the margin is taken off the limit.
fn turn_limit(left: Duration, margin: Option<Duration>) -> u64 {
    let margin = margin.unwrap_or_else(|| left.mul_f64(DEFAULT_MARGIN) + RELAY_TIME);
    // 0 should mean "at once", but some engines ignore it and take seconds.
    (left.saturating_sub(margin).as_millis() as u64).max(1)
}

/// Asks for `seat`'s move on `board`. With `last`, that move is all that the engine does not know
/// yet. Without it, the whole board is sent.
pub(super) fn request(board: &Board, seat: Seat, last: Option<Square>) -> String {
    match last {
        Some(Square(row, col)) => format!("TURN {col},{row}\r\n"),
        None if board.marks().iter().all(|&mark| mark == 0) => "BEGIN\r\n".into(),
        None => board_command(board, seat),
    }
}

/// `BOARD`, with the stones in an order that could have been played, as some engines require.
fn board_command(board: &Board, seat: Seat) -> String {
    let cells = Square::all(board.size(), board.size());
    let (mut own, mut other): (Vec<_>, Vec<_>) =
        cells.filter(|&cell| board.at(cell).is_some()).partition(|&c| board.at(c) == Some(seat));
    let mut text = String::from("BOARD\r\n");
    loop {
        let (stones, field) = if other.len() > own.len() { (&mut other, 2) } else { (&mut own, 1) };
        let Some(Square(row, col)) = stones.pop() else { return text + "DONE\r\n" };
        text += &format!("{col},{row},{field}\r\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::SandboxFlags;

    #[test]
    fn the_memory_follows_the_sandboxs_limit() {
        for (limit, told) in [(300, 200), (3000, 2000)] {
            let flags = SandboxFlags { sandbox: true, memory: Some(limit), ..Default::default() };
            let limits = Limits::of(&Kind::Random, flags.resolve().unwrap().as_ref());
            let text = limits.for_game(Duration::ZERO, Duration::ZERO);
            assert!(text.starts_with(&format!("INFO max_memory {}\r\n", told << 20)), "{text}");
        }
    }

    #[test]
    fn the_limit_is_the_time_left_less_the_margin_and_never_0() {
        let ms = Duration::from_millis;
        for (margin, limit) in [(None, 1480), (Some(0), 2000), (Some(300), 1700), (Some(9000), 1)] {
            assert_eq!(turn_limit(ms(2000), margin.map(ms)), limit);
        }
    }
}
