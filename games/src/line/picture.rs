//! How the board looks.

use super::Board;
use crate::Move;
use crate::core::{Cell, Picture, Piece, Shape};

/// The marks, with a band along each line that the move `last` completed.
pub(super) fn of(board: &Board, last: Option<Move>) -> Picture {
    let mut picture = Picture::new(Shape::Grid, board.size(), board.size(), |row, col| {
        let here = Move(row, col);
        let piece = board.at(here).map(Piece::Mark);
        let last = piece.is_some() && last == Some(here);
        Cell { piece, click: piece.is_none().then_some(here), last, ..Cell::default() }
    });
    picture.show_lines(&last.map(|cell| board.winning_lines(cell)).unwrap_or_default());
    picture
}
