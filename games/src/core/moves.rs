//! A move, and the reasons to refuse one.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `[row, col]` on a board, counted from 0 at the top left; `[pile, take]` with piles.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Move(pub u8, pub u8);

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", self.0, self.1)
    }
}

impl FromStr for Move {
    type Err = String;

    /// Reads a move as a person types it: `1,2`, `1 2` or `[1, 2]`.
    fn from_str(text: &str) -> Result<Move, String> {
        let apart = |c: char| c.is_whitespace() || ",[]()".contains(c);
        let mut numbers = text.split(apart).filter(|word| !word.is_empty()).map(str::parse);
        match (numbers.next(), numbers.next(), numbers.next()) {
            (Some(Ok(a)), Some(Ok(b)), None) => Ok(Move(a, b)),
            _ => Err(format!("{text:?} is not a move; give two small whole numbers, such as 1,2")),
        }
    }
}

/// Why a move cannot be played. The text is what the player's author reads.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game is over, or is waiting for something other than a move.
    #[error("{0} cannot be played: no move is due")]
    NotDue(Move),
    /// The referee blocked it.
    #[error("{0} is blocked for this turn")]
    Blocked(Move),
    /// The game's own rules forbid it.
    #[error("{mv} {problem}")]
    #[non_exhaustive]
    Forbidden {
        /// The move.
        mv: Move,
        /// What is wrong with it, to follow the move in a sentence.
        problem: String,
        /// What its author has most likely misunderstood.
        hint: &'static str,
    },
}

impl IllegalMove {
    /// The same sentence, with the move called `name`: a person does not know it as the wire does.
    #[doc(hidden)]
    pub fn said_of(&self, name: &str) -> String {
        let (IllegalMove::NotDue(mv)
        | IllegalMove::Blocked(mv)
        | IllegalMove::Forbidden { mv, .. }) = self;
        self.to_string().replacen(&mv.to_string(), name, 1)
    }

    /// What the move's author has most likely misunderstood.
    pub fn hint(&self) -> &'static str {
        match self {
            IllegalMove::NotDue(_) => "a move answers a turn",
            IllegalMove::Blocked(_) => "a blocked cell looks empty in board",
            IllegalMove::Forbidden { hint, .. } => hint,
        }
    }
}
