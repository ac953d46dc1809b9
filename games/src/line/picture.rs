//! How the board looks.

use super::Board;
use crate::Move;
use crate::core::{Picture, Shape};

/// The marks, with a band along each line that the move `last` completed.
pub(super) fn of(board: &Board, last: Option<Move>) -> Picture {
    let mut picture = board.marks.picture(Shape::Grid, last);
    picture.show_lines(&last.map(|cell| board.winning_lines(cell)).unwrap_or_default());
    picture
}
