//! What a search is asked, and what it answers.

use serde::{Deserialize, Serialize};

use crate::Move;
use crate::core::word_enum::word_enum;

/// How hard to search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// The most positions to visit for one move. `None` takes a budget that follows from the
    /// rules and `move_time_ms`, never from the machine.
    pub nodes: Option<u64>,
    /// The most moves to look ahead.
    pub depth: Option<u8>,
    /// Ignore future blocks, and keep every move that has the best score.
    pub plain: bool,
    /// Do without fitted weights. The lower levels do, so that a new fit moves none of them.
    pub unfitted: bool,
    /// The match's clock for one move; `None` if there is none.
    pub move_time_ms: Option<u64>,
}

/// What a search found.
#[derive(Debug, Clone, PartialEq)]
pub struct Analysis {
    /// The equally best legal moves, in ascending order. Empty only if there is no legal move.
    pub best: Vec<Move>,
    /// The mover loses against best play, whatever the coin does.
    pub proven_loss: bool,
    /// How the mover stands, if the search got far enough to say.
    pub outlook: Option<Outlook>,
    /// The deepest search that it finished; 0 if there was none.
    pub depth: usize,
    /// The positions visited.
    pub nodes: u64,
    /// `stop` fired, so the answer may differ from one run to the next.
    pub interrupted: bool,
}

word_enum! {
    /// What a position is worth to the mover, with best play.
    Value {
        /// The mover can force a win.
        Win = "win",
        /// Neither side can.
        Draw = "draw",
        /// The opponent can.
        Loss = "loss",
        /// The budget ran out first.
        Unknown = "unknown",
    }
}

/// What solving a position found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Solution {
    /// The value for the mover.
    pub value: Value,
    /// How large that value is, once it is known. Each game says what its score means.
    pub score: Option<i32>,
    /// A move that gets that value and score, or the best guess; `None` if there is no legal move.
    pub best: Option<Move>,
    /// The positions visited.
    pub nodes: u64,
}

/// How the mover stands if it must play one of some moves.
#[derive(Debug, Clone, PartialEq)]
pub struct Assessment {
    /// The best of those moves.
    pub best: Vec<Move>,
    /// It is proven only with two players and no blocking.
    pub outlook: Outlook,
}

/// What is proven of some moves, even if the budget ran out first.
#[derive(Debug, Clone, PartialEq)]
pub struct PartialProof {
    /// What the best of them leads to, if that is known.
    pub value: Value,
    /// Whether it is known that not all of them lose.
    pub avoids_a_loss: bool,
    /// Those that are sure to do as well as is known. Until one is, those that may not lose.
    pub moves: Vec<Move>,
}

/// How a seat stands. In JSON it is `"win"`, `"draw"` or `"loss"`, or a number for an estimate.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Outlook {
    /// The result with best play by both. Never [`Value::Unknown`].
    Proven(Value),
    /// The share of the point that it can expect, from 0 to 1.
    Estimate(f64),
}

impl Outlook {
    /// An estimate from a `lead`, which runs from -1 for a loss to 1 for a win.
    pub(crate) fn of_lead(lead: f64) -> Outlook {
        // Only a proof gets all of the point, or none of it.
        Outlook::Estimate(rounded((0.5 + lead / 2.0).clamp(0.01, 0.99)))
    }

    /// `value`, unless that is unknown.
    pub(crate) fn or_proven(self, value: Value) -> Outlook {
        if value == Value::Unknown { self } else { Outlook::Proven(value) }
    }

    /// The share of the point that it can expect, from 0 to 1.
    pub fn share(self) -> f64 {
        match self {
            Outlook::Proven(Value::Win) => 1.0,
            Outlook::Proven(Value::Loss) => 0.0,
            Outlook::Proven(_) => 0.5,
            Outlook::Estimate(share) => share,
        }
    }

    pub(super) fn is_proven(self) -> bool {
        matches!(self, Outlook::Proven(_))
    }

    /// The same for the other player of two.
    pub(super) fn flipped(self) -> Outlook {
        match self {
            Outlook::Proven(Value::Win) => Outlook::Proven(Value::Loss),
            Outlook::Proven(Value::Loss) => Outlook::Proven(Value::Win),
            Outlook::Proven(draw) => Outlook::Proven(draw),
            Outlook::Estimate(share) => Outlook::Estimate(1.0 - share),
        }
    }
}

pub(super) fn rounded(share: f64) -> f64 {
    (share * 100.0).round() / 100.0
}
