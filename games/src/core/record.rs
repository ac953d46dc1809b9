//! What happened in a game. A [`GameRecord`] is one line of a log.

use std::hash::Hash;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::word_enum::word_enum;
use super::{GameState, MoveText, Reason};
use crate::hosted::{Shown, plain_name};
use crate::{Action, Seat};

word_enum! {
    /// Why a player is out of a game.
    Cause {
        /// It gave up on its turn.
        Yield = "yield",
        /// It used up its retries on one turn.
        Illegal = "illegal",
        /// Its move time ran out.
        Timeout = "timeout",
        /// Its connection or process was gone on its turn.
        Disconnect = "disconnect",
        /// It could not pay for its move.
        Broke = "broke",
    }
}

impl Cause {
    /// Whether this is a fault of the program rather than a part of the game.
    pub fn is_forfeit(self) -> bool {
        matches!(self, Cause::Illegal | Cause::Timeout | Cause::Disconnect)
    }
}

/// What one game was for one seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It won.
    Win,
    /// It was still in when the game ended in a draw.
    Draw,
    /// Another seat won, or this one went out.
    Loss,
    /// It could not pay the ante.
    SatOut,
}

/// A move's `info`: what the player reports about its search. The referee only passes it on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Info {
    /// How well it stands after the move, in units of its own. Higher is better for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Number>,
    /// How many moves it looked ahead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
    /// How many positions it visited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// Anything else: at most 200 characters are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

/// One ply: a move, or a player going out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TurnRecord {
    /// Whose turn it was.
    pub seat: Seat,
    /// The move that was blocked for this turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked: Option<Action>,
    /// The move, unless the player went out.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub mv: Option<Action>,
    /// Why the player went out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<Cause>,
    /// What happened, for a forfeit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Why the referee had given up on the player, if it put it out without asking for a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_asked: Option<String>,
    /// What chance brought after it, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<Action>,
    /// In a hosted game, what it changed.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shown: Option<Arc<Shown>>,
    /// The milliseconds that the player took, if the match keeps them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<f64>,
    /// The move's `info`, if the match keeps it. It is boxed, since most matches do not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub info: Option<Box<Info>>,
}

impl TurnRecord {
    /// A copy without `ms` and `info`, for viewers who only follow the game.
    pub fn without_notes(&self) -> TurnRecord {
        TurnRecord { ms: None, info: None, ..self.clone() }
    }

    /// The words for its move, in a game that `state` is of.
    #[doc(hidden)]
    pub fn move_text(&self, state: &dyn GameState) -> Option<MoveText> {
        let mv = self.mv.as_ref()?;
        Some(match &self.shown {
            Some(shown) => MoveText::named(shown.name.clone().unwrap_or_else(|| plain_name(mv))),
            None => state.move_text(mv),
        })
    }
}

/// A finished game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// The game's number, from 1.
    pub game: u64,
    /// The seat that opened.
    pub first: Seat,
    /// How the pieces were set out, in a game where that varies.
    #[serde(rename = "piles", skip_serializing_if = "Option::is_none")]
    pub layout: Option<Vec<u8>>,
    /// How many of the first turns the referee made for the players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<usize>,
    /// The seats that could not pay the ante.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sat_out: Vec<Seat>,
    /// What chance brought before the first turn, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<Action>,
    /// In a hosted game, how it looked at the first turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Arc<Shown>>,
    /// Every ply, in order.
    pub turns: Vec<TurnRecord>,
    /// The winner; `None` for a draw.
    pub winner: Option<Seat>,
    /// Why the game ended.
    pub reason: Reason,
    /// Each seat's score, in a game that keeps one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<i64>>,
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
        match self.winner {
            _ if self.sat_out.contains(&seat) => Outcome::SatOut,
            Some(winner) if winner == seat => Outcome::Win,
            None if self.out(seat).is_none() => Outcome::Draw,
            _ => Outcome::Loss,
        }
    }

    /// What happened at each turn, to tell one game from another.
    pub fn course(&self) -> Vec<impl Hash> {
        let rolls_before =
            [&self.rolls].into_iter().chain(self.turns.iter().map(|turn| &turn.rolls));
        let turns = self.turns.iter().zip(rolls_before);
        turns.map(|(turn, rolls)| (rolls, &turn.blocked, &turn.mv)).collect()
    }

    /// The number of moves: the plies on which nobody went out.
    pub fn moves(&self) -> usize {
        self.turns.iter().filter(|turn| turn.mv.is_some()).count()
    }
}
