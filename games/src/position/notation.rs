//! Moves and positions as people write them.

use super::Position;
use super::moves::join_pairs;
use crate::core::MoveText;
use crate::{Move, Seat};

/// The part of a [`Position`] that reads and writes moves. The defaults use their two numbers.
pub trait Notation {
    /// The words for `mv`. They may depend on the rules, but not on the pieces.
    fn move_text(&self, mv: Move) -> MoveText {
        text_of_pair(mv)
    }

    /// The move that a person means by `text`. It need not be legal.
    fn read_move(&self, text: &str) -> Result<Move, BadNotation> {
        text.parse().map_err(|_| BadNotation::NotAMove(text.into()))
    }

    /// The text of each move in a sequence, such as `1,1 0,0`.
    fn split_moves(&self, text: &str) -> Vec<String> {
        let joined = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let words = joined.split(|c: char| c.is_whitespace() || c == ';');
        words.filter(|word| !word.is_empty()).map(String::from).collect()
    }

    /// A sequence of moves, as [`Notation::split_moves`] reads it.
    fn join_moves(&self, moves: &[Move]) -> String {
        join_pairs(moves)
    }

    /// Reads one line of a file of positions to solve.
    fn read_problem<'a>(&self, line: &'a str) -> Result<WrittenProblem<'a>, BadNotation> {
        Ok(WrittenProblem::Moves(line))
    }
}

/// The words for a move that people know by its two numbers.
pub(crate) fn text_of_pair(mv: Move) -> MoveText {
    let (name, typed) = (mv.to_string(), format!("{} {}", mv.0, mv.1));
    MoveText { name, typed, ..MoveText::named(join_pairs(&[mv])) }
}

/// Why some text is not a move, or not a position.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadNotation {
    /// The text is not written as a move of this game is.
    #[error("{:?} is not a move", .0.chars().take(40).collect::<String>())]
    NotAMove(String),
    /// It names something impossible, such as a full column. Holds the cause and the fix.
    #[error("{0}")]
    Impossible(String),
}

/// What a line of a file of positions holds.
#[derive(Debug)]
pub enum WrittenProblem<'a> {
    /// The moves from the start.
    Moves(&'a str),
    /// A position, and the seat that is said to move.
    Position(Box<dyn Position>, Seat),
}
