//! How the rack looks.

use super::Rack;
use crate::Move;
use crate::core::{Picture, Shape};

/// The discs, with each line that the move `last` completed. A click anywhere in a column drops a
/// disc there.
pub(super) fn of(rack: &Rack, last: Option<Move>) -> Picture {
    let mut picture = rack.discs.picture(Shape::Rack, last);
    for ([_, column], cell) in picture.places().zip(&mut picture.cells) {
        cell.click = rack.landing(column);
    }
    picture.show_lines(&last.map(|cell| rack.discs.lines(cell, rack.line)).unwrap_or_default());
    picture
}
