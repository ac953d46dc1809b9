//! What a search is asked, and what it answers.

use super::review::Outlook;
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

impl Analysis {
    /// An answer that took no search.
    pub(crate) fn immediate(best: Vec<Move>, value: Value) -> Analysis {
        let proven_loss = value == Value::Loss;
        let outlook = (value != Value::Unknown).then_some(Outlook::Proven(value));
        Analysis { best, proven_loss, outlook, depth: 0, nodes: 0, interrupted: false }
    }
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

/// How far a proof of some moves got.
#[derive(Debug, Clone, PartialEq)]
pub struct Proved {
    /// What the best of them leads to, if that is known.
    pub value: Value,
    /// Whether it is known that not all of them lose.
    pub avoids_a_loss: bool,
    /// Those that are sure to do as well as is known. Until one is, those that may not lose.
    pub moves: Vec<Move>,
}
