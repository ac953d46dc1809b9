//! How a position looks, to programs and to people.

use super::Position;
use crate::core::{Picture, PlayerView};
use crate::{Move, Seat};

/// The part of a [`Position`] that shows it.
pub trait Appearance {
    /// Writes what the players are sent, reusing the memory of an earlier `view`.
    fn write_view(&self, view: &mut PlayerView);

    /// The position that `view` shows, under the same rules as this one; `None` if it shows none.
    fn read_view(&self, view: &PlayerView) -> Option<Box<dyn Position>>;

    /// What people see just after the move `last`. Its size stays the same all game.
    fn picture(&self, last: Option<Move>) -> Picture;

    /// An explanation for a turn that would puzzle a person, such as one after a pass.
    fn remark(&self, _last: Option<Move>, _mover: Seat) -> Option<String> {
        None
    }
}

impl dyn Position {
    /// The picture after `last`. With a `mover` it also has the remark, and marks the legal moves.
    #[doc(hidden)]
    pub fn picture_of_turn(&self, last: Option<Move>, mover: Option<Seat>) -> Picture {
        let mut picture = self.picture(last);
        let Some(mover) = mover else { return picture };
        picture.note = self.remark(last, mover);
        if picture.shape.shows_legal_moves() {
            let legal = self.moves_of(mover);
            for (square, cell) in picture.squares().zip(&mut picture.cells) {
                cell.legal = legal.contains(&Move::to(square));
            }
        }
        picture
    }
}
