//! How the rack looks.

use super::Rack;
use crate::Move;
use crate::core::{Cell, Picture, Piece, Shape};

/// The discs, with each line that the move `last` completed. A click anywhere in a column drops a
/// disc there.
pub(super) fn of(rack: &Rack, last: Option<Move>) -> Picture {
    let mut picture = Picture::new(Shape::Rack, rack.rows(), rack.columns(), |row, column| {
        let piece = rack.discs.at(Move(row, column)).map(Piece::Mark);
        let last = piece.is_some() && last == Some(Move(row, column));
        Cell { piece, click: rack.landing(column), last, ..Cell::default() }
    });
    picture.show_lines(&last.map(|cell| rack.discs.lines(cell, rack.line)).unwrap_or_default());
    picture
}
