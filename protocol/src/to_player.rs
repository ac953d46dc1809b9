//! What the referee sends.

use games::line::Board;
use games::nim::Piles;
use games::{Game, Ledger, Move, Phase, Position, Reason, Rules, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Summary;

/// A message from the referee. Players ignore types and fields that they do not know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToPlayer {
    /// The first line of every connection.
    Welcome(Welcome),
    /// A game begins.
    Start(Start),
    /// The player must answer with `move` or `yield`.
    Turn(Turn),
    /// The player made a mistake, or its connection is refused.
    Error(Mistake),
    /// Something that costs the player nothing, but that its author should know.
    Notice(Notice),
    /// A game is over.
    End(End),
    /// The match is over, and the referee closes the connection.
    Bye(Bye),
    /// A type from a later version of the referee.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl ToPlayer {
    /// Decodes one line.
    pub fn decode(line: &[u8]) -> Result<ToPlayer, serde_json::Error> {
        if let Some(turn) = crate::quick_turn::read(line) {
            return Ok(ToPlayer::Turn(turn));
        }
        // A tagged enum buffers every field before it looks at the tag. The referee writes the
        // tag first, so the frequent messages can go straight to their own types.
        match line.strip_prefix(br#"{"type":""#).map(std::str::from_utf8) {
            Some(Ok(rest)) if rest.starts_with("turn\"") => {
                serde_json::from_slice(line).map(Self::Turn)
            }
            Some(Ok(rest)) if rest.starts_with("start\"") => {
                serde_json::from_slice(line).map(Self::Start)
            }
            Some(Ok(rest)) if rest.starts_with("end\"") => {
                serde_json::from_slice(line).map(Self::End)
            }
            _ => serde_json::from_slice(line),
        }
    }
}

/// The seat and the match that a connection has reached.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Welcome {
    /// The protocol's version: 1.
    pub protocol: u32,
    /// The seat that this port belongs to.
    pub seat: Seat,
    /// How many games are planned.
    pub games: u64,
    /// SHA-256 of `{seed}/commit`, in hex.
    pub commitment: String,
    /// The game and its options.
    pub rules: Rules,
    /// The time for each turn; null when this seat has no clock.
    pub move_time_ms: Option<u64>,
}

/// The beginning of a game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Start {
    /// The game's number, from 1.
    pub game: u64,
    /// The seat that opens.
    pub first: Seat,
}

/// A request for a move. It is complete, so a player needs no memory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Turn {
    /// Rises with each new turn on this seat. The answer repeats it.
    pub id: u64,
    /// The game's number, from 1.
    pub game: u64,
    /// The turns already taken in this game.
    pub ply: usize,
    /// The seat to move: the receiver's.
    pub seat: Seat,
    /// The seats still in this game.
    pub active: Vec<Seat>,
    /// In the line game, one string a row: `.` is empty and a digit is that seat's mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Vec<String>>,
    /// In Nim, the stones in each pile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piles: Option<Piles>,
    /// The previous move.
    pub last: Option<Move>,
    /// The cell that is blocked for this turn.
    pub blocked: Option<Move>,
    /// Every legal move, in ascending order.
    pub legal: Vec<Move>,
    /// The time left for this turn; null when there is no clock.
    pub time_ms: Option<u64>,
    /// With betting, every seat's balance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Vec<i64>>,
    /// With betting, the pot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pot: Option<i64>,
}

impl Turn {
    /// The request for `game`'s current turn.
    pub fn of(game: &Game<'_>, id: u64, time_ms: Option<u64>) -> Turn {
        let mut turn = Turn {
            id,
            game: game.number(),
            ply: game.ply(),
            seat: game.mover(),
            active: Vec::new(),
            board: None,
            piles: None,
            last: None,
            blocked: None,
            legal: Vec::new(),
            time_ms,
            tokens: None,
            pot: None,
        };
        turn.describe(game);
        turn
    }

    /// Rewrites everything but `id` and `time_ms` from `game`, reusing the memory.
    pub fn describe(&mut self, game: &Game<'_>) {
        (self.game, self.ply, self.seat) = (game.number(), game.ply(), game.mover());
        self.active.clear();
        self.active.extend(game.active().iter());
        match game.position().board() {
            Some(board) => board.rows_into(self.board.get_or_insert_default()),
            None => self.board = None,
        }
        self.piles = game.position().piles();
        (self.last, self.blocked) = (game.last(), game.blocked());
        game.legal_into(&mut self.legal);
        self.tokens = game.ledger().map(|ledger| ledger.tokens().to_vec());
        self.pot = game.ledger().map(Ledger::pot);
    }

    /// The position that this turn shows; `None` if it does not fit `rules`.
    pub fn position(&self, rules: &Rules) -> Option<Position> {
        match rules {
            Rules::Line(rules) => Board::from_rows(self.board.as_ref()?, rules.line)
                .filter(|board| board.size() == rules.size)
                .map(Position::Line),
            Rules::Nim { .. } => self.piles.map(Position::Nim),
        }
    }
}

/// The body of `error`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mistake {
    /// The kind of mistake.
    pub code: ErrorCode,
    /// Exactly what was wrong.
    pub message: String,
    /// How many more mistakes this turn forgives; absent when the turn is not sent again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retries_left: Option<u32>,
}

/// The kinds of `error`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The rules do not allow the move.
    IllegalMove,
    /// The line is not the message that was due.
    BadMessage,
    /// The line is past the limit; the connection is closed.
    LineTooLong,
    /// Another player holds the seat.
    SeatTaken,
    /// The key is missing or wrong.
    BadKey,
    /// The player speaks another version.
    BadProtocol,
    /// A code from a later version of the referee.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The body of `notice`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    /// `stale_id`: an answer to an earlier turn was ignored.
    pub code: String,
    /// The same in words.
    pub message: String,
}

/// The result of a game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct End {
    /// The game's number.
    pub game: u64,
    /// The winner, or null for a draw.
    pub winner: Option<Seat>,
    /// Why the game ended.
    pub reason: Reason,
    /// The final board, in the line game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Vec<String>>,
    /// The final piles, in Nim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piles: Option<Piles>,
    /// With betting, every seat's balance after the game is settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Vec<i64>>,
    /// With betting, the pot after the game is settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pot: Option<i64>,
}

impl End {
    /// The result of `game`, once it is over.
    pub fn of(game: &Game<'_>) -> Option<End> {
        let Phase::Over { winner, reason } = game.phase() else { return None };
        Some(End {
            game: game.number(),
            winner,
            reason,
            board: game.position().board().map(Board::rows),
            piles: game.position().piles(),
            tokens: game.ledger().map(|ledger| ledger.tokens().to_vec()),
            pot: game.ledger().map(Ledger::pot),
        })
    }
}

/// The end of a match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Bye {
    /// The seed behind the commitment; null while the match can still be resumed.
    pub seed: Option<String>,
    /// The score.
    pub summary: Summary,
}
