//! A move of our own games: two small numbers.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::core::Square;

/// `[row, col]` on a board, counted from 0 at the top left; `[pile, take]` with piles.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Move(pub u8, pub u8);

impl Move {
    /// The move that puts a piece on `square`.
    #[doc(hidden)]
    pub fn to(Square(row, column): Square) -> Move {
        Move(row, column)
    }

    /// Where this move puts a piece, in a game with a board.
    #[doc(hidden)]
    pub fn square(self) -> Square {
        Square(self.0, self.1)
    }
}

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

/// Moves by their two numbers, such as `1,1 0,0`.
pub(crate) fn join_pairs(moves: &[Move]) -> String {
    let pairs: Vec<String> = moves.iter().map(|Move(a, b)| format!("{a},{b}")).collect();
    pairs.join(" ")
}
