//! Positions and moves.

use super::Reason;
use crate::core::marks::BadCell;
use crate::core::{self, Position as _};
use crate::line::Board;
use crate::nim::piles::BadTake;
use crate::nim::{PILES, Piles};
use crate::{Move, RulesError, Seat};

/// What is on the table.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Position {
    /// The line game's board.
    Line(Board),
    /// Nim's piles.
    Nim(Piles),
}

/// How a move ended the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The mover won.
    Win(Reason),
    /// Nobody won.
    Draw(Reason),
}

impl Position {
    /// The board, in the line game.
    pub fn board(&self) -> Option<&Board> {
        if let Position::Line(board) = self { Some(board) } else { None }
    }

    /// The piles, in Nim.
    pub fn piles(&self) -> Option<Piles> {
        if let Position::Nim(piles) = self { Some(*piles) } else { None }
    }

    /// Replaces `moves` with every move that the position allows, in ascending order.
    pub fn moves_into(&self, moves: &mut Vec<Move>) {
        // In these two games every seat has the same moves.
        self.as_core().moves_into(Seat::FIRST, moves);
    }

    /// Plays `mv` for `seat`, and says whether that ends the game. An error changes nothing.
    pub fn play(&mut self, mv: Move, seat: Seat) -> Result<Option<Ending>, IllegalMove> {
        let played = match self {
            Position::Line(board) => board.play(mv, seat),
            Position::Nim(piles) => piles.play(mv, seat),
        };
        let ending = played.map_err(|illegal| self.explain(&illegal, seat))?;
        Ok(ending.map(|core::Ending { winner, reason, .. }| match winner {
            Some(_) => Ending::Win(Reason::of_released_game(&reason)),
            None => Ending::Draw(Reason::of_released_game(&reason)),
        }))
    }

    /// The released form of an error that this position gave.
    pub(super) fn explain(&self, illegal: &core::IllegalMove, seat: Seat) -> IllegalMove {
        let (mv, error) = match (illegal, self) {
            (&core::IllegalMove::NotDue(mv), _) => (mv, None),
            (&core::IllegalMove::Blocked(mv), _) => (mv, Some(IllegalMove::Blocked(mv))),
            (&core::IllegalMove::Forbidden { mv, .. }, Position::Line(board)) => {
                (mv, board.clone().place(mv, seat).err())
            }
            (&core::IllegalMove::Forbidden { mv, .. }, Position::Nim(piles)) => {
                (mv, piles.after(mv).err())
            }
        };
        error.unwrap_or(IllegalMove::NotDue(mv))
    }

    #[doc(hidden)]
    pub fn as_core(&self) -> &dyn core::Position {
        match self {
            Position::Line(board) => board,
            Position::Nim(piles) => piles,
        }
    }

    #[doc(hidden)]
    pub fn from_core(position: &dyn core::Position) -> Option<Position> {
        let board = position.downcast().cloned().map(Position::Line);
        board.or_else(|| position.downcast().copied().map(Position::Nim))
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
    Taken(Move, Seat),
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

impl Board {
    /// Puts `seat`'s mark on an empty cell.
    pub fn place(&mut self, cell: Move, seat: Seat) -> Result<(), IllegalMove> {
        self.put(cell, seat).map_err(|bad| match bad {
            BadCell::OffBoard(highest) => IllegalMove::OffBoard(cell, highest),
            BadCell::Taken(owner) => IllegalMove::Taken(cell, owner),
        })
    }
}

impl Piles {
    /// Piles that a person gave: three of 0 to 15 stones, not all empty.
    pub fn given(stones: &[i64]) -> Result<Piles, RulesError> {
        let counts: Option<Vec<u8>> = stones.iter().map(|&n| u8::try_from(n).ok()).collect();
        let accepted = counts.filter(|counts| (PILES.accepts)(counts));
        Piles::from_core(accepted.as_deref()).ok_or_else(|| PILES.refusal(stones))
    }

    /// The piles that `mv` leaves.
    pub fn after(self, mv: Move) -> Result<Piles, IllegalMove> {
        self.without(mv).map_err(|bad| match bad {
            BadTake::NoSuchPile => IllegalMove::NoSuchPile(mv),
            BadTake::Nothing => IllegalMove::TakesNothing(mv),
            BadTake::TooMany(stones) => IllegalMove::TakesTooMany(mv, stones),
        })
    }

    #[doc(hidden)]
    pub fn from_core(piles: Option<&[u8]>) -> Option<Piles> {
        piles?.try_into().ok().map(Piles)
    }
}
