//! How the board looks.

use super::Board;
use crate::Move;
use crate::core::{Cell, Picture, Piece, Shape};

/// The marks, with a band along each line that the move `last` completed.
pub(super) fn of(board: &Board, last: Option<Move>) -> Picture {
    let lines = last.map(|cell| board.winning_lines(cell)).unwrap_or_default();
    let mut picture = Picture::new(Shape::Grid, board.size(), board.size(), |row, col| {
        let here = Move(row, col);
        match board.at(here) {
            None => Cell { click: Some(here), ..Cell::default() },
            Some(seat) => Cell {
                piece: Some(Piece::Mark(seat)),
                last: last == Some(here),
                winning: lines.iter().any(|line| line.contains(&here)),
                ..Cell::default()
            },
        }
    });
    for line in &lines {
        if let [Move(top, left), .., Move(bottom, right)] = line[..] {
            picture.bands.push([[top, left], [bottom, right]]);
        }
    }
    picture
}
