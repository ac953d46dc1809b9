//! One type for a position of any game. A new game adds its module and one arm to each `match`.

use crate::line::Board;
use crate::nim::Piles;
use crate::{IllegalMove, Move, Reason, Seat};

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
        moves.clear();
        match self {
            Position::Line(board) => board.empty_cells().for_each(|cell| moves.push(cell)),
            Position::Nim(piles) => moves.extend(piles.moves()),
        }
    }

    /// Plays `mv` for `seat`, and says whether that ends the game. An error changes nothing.
    pub fn play(&mut self, mv: Move, seat: Seat) -> Result<Option<Ending>, IllegalMove> {
        Ok(match self {
            Position::Line(board) => {
                board.place(mv, seat)?;
                if board.completes_line(mv, seat) {
                    Some(Ending::Win(Reason::Line))
                } else {
                    board.is_full().then_some(Ending::Draw(Reason::Full))
                }
            }
            Position::Nim(piles) => {
                *piles = piles.after(mv)?;
                piles.is_empty().then_some(Ending::Win(Reason::LastStone))
            }
        })
    }
}
