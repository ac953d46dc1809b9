//! A move, and the reasons to refuse one.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `[row, col]` in the line game, counted from 0 at the top left; `[pile, take]` in Nim.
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
pub enum IllegalMove {
    /// The cell does not exist. Holds the highest row and column.
    #[error("{0} is off the board: rows and columns are 0 to {1}")]
    OffBoard(Move, u8),
    /// The cell has this seat's mark.
    #[error("{0} is already taken by seat {1}")]
    Taken(Move, crate::Seat),
    /// The referee blocked the cell.
    #[error("{0} is blocked for this turn")]
    Blocked(Move),
    /// The pile does not exist.
    #[error("{0} names no pile: piles are 0, 1 and 2")]
    NoSuchPile(Move),
    /// A Nim move takes at least one stone.
    #[error("{0} takes no stones: take at least 1")]
    TakesNothing(Move),
    /// The pile has only this many stones.
    #[error("{0} takes more stones than the {1} in that pile")]
    TakesTooMany(Move, u8),
    /// The game is over, or is waiting for something other than a move.
    #[error("{0} cannot be played: no move is due")]
    NotDue(Move),
}
