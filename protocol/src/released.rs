//! The referee's messages as version 0.1 had them, for programs that were written against it.
//!
//! These types are closed, so they cannot take another game or field. They stay here as they were,
//! and convert from those of [`message`]. The referee itself uses none of them.

use games::nim::Piles;
use games::{Game, Move, Position, Reason, Rules, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Client, ClientError, Mistake, Notice, Summary, message};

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
        match crate::quick_turn::read(line).and_then(Turn::from_core) {
            Some(turn) => Ok(ToPlayer::Turn(turn)),
            None => serde_json::from_slice(line),
        }
    }
}

impl Client {
    /// Waits for the next message; `None` once the referee has closed the connection.
    pub fn receive(&mut self) -> Result<Option<ToPlayer>, ClientError> {
        self.receive_if(|_| true)
    }

    /// As [`Client::receive`], passing over lines that are not `wanted` without decoding them.
    pub fn receive_if(
        &mut self,
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<ToPlayer>, ClientError> {
        self.next_decoded(wanted, ToPlayer::decode)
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
        let turn = message::Turn::of(game.as_core(), id, time_ms);
        Turn::from_core(turn).expect("a released game has three piles, or none")
    }

    /// Rewrites everything but `id` and `time_ms` from `game`.
    pub fn describe(&mut self, game: &Game<'_>) {
        *self = Turn::of(game, self.id, self.time_ms);
    }

    /// The position that this turn shows; `None` if it does not fit `rules`.
    pub fn position(&self, rules: &Rules) -> Option<Position> {
        let piles = self.piles.as_ref().map(|piles| &piles.0[..]);
        Position::from_core(&*rules.to_core().read_position(self.board.as_deref(), piles)?)
    }

    fn from_core(turn: message::Turn) -> Option<Turn> {
        let piles = Piles::from_core(turn.piles.as_deref());
        (piles.is_some() == turn.piles.is_some()).then_some(Turn {
            id: turn.id,
            game: turn.game,
            ply: turn.ply,
            seat: turn.seat,
            active: turn.active,
            board: turn.board,
            piles,
            last: turn.last,
            blocked: turn.blocked,
            legal: turn.legal,
            time_ms: turn.time_ms,
            tokens: turn.tokens,
            pot: turn.pot,
        })
    }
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
        let message::End { game, winner, reason, board, piles, tokens, pot, .. } =
            message::End::of(game.as_core())?;
        let (reason, piles) = (Reason::from_core(&reason)?, Piles::from_core(piles.as_deref()));
        Some(End { game, winner, reason, board, piles, tokens, pot })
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
