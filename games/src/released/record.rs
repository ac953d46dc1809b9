//! What happened in a game.

use serde::{Deserialize, Serialize};

use crate::core::words::word_enum;
use crate::nim::Piles;
use crate::{Cause, Move, Outcome, Seat, core};

word_enum! {
    /// Why a game ended.
    Reason {
        /// The winner made a line.
        Line = "line",
        /// The board is full.
        Full = "full",
        /// The winner took the last stone.
        LastStone = "last_stone",
        /// The last opponent gave up.
        Yield = "yield",
        /// The last opponent used up its retries.
        Illegal = "illegal",
        /// The last opponent ran out of time.
        Timeout = "timeout",
        /// The last opponent was gone.
        Disconnect = "disconnect",
        /// The last opponent could not pay.
        Broke = "broke",
    }
}

impl From<Cause> for Reason {
    fn from(cause: Cause) -> Reason {
        Reason::of_released_game(&cause.into())
    }
}

impl Reason {
    pub(super) fn of_released_game(reason: &core::Reason) -> Reason {
        Reason::from_core(reason).expect("the released games end only for the released reasons")
    }

    #[doc(hidden)]
    pub fn from_core(reason: &core::Reason) -> Option<Reason> {
        reason.as_str().parse().ok()
    }
}

/// One ply: a move, or a player going out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TurnRecord {
    /// Whose turn it was.
    pub seat: Seat,
    /// The cell that was blocked for this turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked: Option<Move>,
    /// The move, unless the player went out.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub mv: Option<Move>,
    /// Why the player went out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<Cause>,
    /// What happened, for a forfeit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// A finished game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// The game's number, from 1.
    pub game: u64,
    /// The seat that opened.
    pub first: Seat,
    /// The piles that a game of Nim started from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piles: Option<Piles>,
    /// How many of the first turns the referee made for the players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<usize>,
    /// The seats that could not pay the ante.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sat_out: Vec<Seat>,
    /// Every ply, in order.
    pub turns: Vec<TurnRecord>,
    /// The winner; `None` for a draw.
    pub winner: Option<Seat>,
    /// Why the game ended.
    pub reason: Reason,
    /// With betting, every balance after the game is settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Vec<i64>>,
    /// With betting, the pot after the game is settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pot: Option<i64>,
    /// Each seat's thinking time, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<Vec<f64>>,
}

impl GameRecord {
    /// Why `seat` went out of this game, if it did.
    pub fn out(&self, seat: Seat) -> Option<Cause> {
        self.exit_of(seat).and_then(|turn| turn.out)
    }

    /// The turn on which `seat` went out.
    pub fn exit_of(&self, seat: Seat) -> Option<&TurnRecord> {
        self.turns.iter().find(|turn| turn.seat == seat && turn.out.is_some())
    }

    /// What the game was for `seat`. A player who went out has lost, even if the rest drew.
    pub fn outcome(&self, seat: Seat) -> Outcome {
        self.to_core().outcome(seat)
    }

    /// The number of moves: the plies on which nobody went out.
    pub fn moves(&self) -> usize {
        self.to_core().moves()
    }

    #[doc(hidden)]
    pub fn to_core(&self) -> core::GameRecord {
        core::GameRecord {
            game: self.game,
            first: self.first,
            layout: self.piles.map(|piles| piles.0.into()),
            opening: self.opening,
            sat_out: self.sat_out.clone(),
            turns: self.turns.iter().map(TurnRecord::to_core).collect(),
            winner: self.winner,
            reason: core::Reason::new(self.reason.word()),
            scores: None,
            tokens: self.tokens.clone(),
            pot: self.pot,
            ms: self.ms.clone(),
        }
    }

    /// `None` if it ended for a reason that only a later game has.
    #[doc(hidden)]
    pub fn from_core(record: &core::GameRecord) -> Option<GameRecord> {
        Some(GameRecord {
            game: record.game,
            first: record.first,
            piles: Piles::from_core(record.layout.as_deref()),
            opening: record.opening,
            sat_out: record.sat_out.clone(),
            turns: record.turns.iter().map(TurnRecord::from_core).collect(),
            winner: record.winner,
            reason: Reason::from_core(&record.reason)?,
            tokens: record.tokens.clone(),
            pot: record.pot,
            ms: record.ms.clone(),
        })
    }
}

impl TurnRecord {
    fn to_core(&self) -> core::TurnRecord {
        let TurnRecord { seat, blocked, mv, out, detail } = self.clone();
        core::TurnRecord { seat, blocked, mv, out, detail, not_asked: None, ms: None, info: None }
    }

    pub(super) fn from_core(turn: &core::TurnRecord) -> TurnRecord {
        let core::TurnRecord { seat, blocked, mv, out, detail, .. } = turn.clone();
        TurnRecord { seat, blocked, mv, out, detail }
    }
}
