//! How the board looks.

use super::Board;
use crate::core::{Appearance, Picture, PlayerView, Position, Shape};
use crate::position::marks::Marks;
use crate::{Move, Seat};

impl Appearance for Board {
    fn write_view(&self, view: &mut PlayerView) {
        self.discs.write(view.board.get_or_insert_default());
    }

    fn read_view(&self, view: &PlayerView) -> Option<Box<dyn Position>> {
        let discs = Marks::read(view.board.as_ref()?, self.size(), self.size())?;
        let has_two_colours = discs.numbers().iter().all(|&number| number <= 2);
        if has_two_colours { Some(Box::new(Board { discs })) } else { None }
    }

    fn picture(&self, last: Option<Move>) -> Picture {
        self.discs.picture(Shape::Discs, last)
    }

    fn remark(&self, last: Option<Move>, mover: Seat) -> Option<String> {
        let (stuck, again) = (mover.opponent().symbol(2), mover.symbol(2));
        let moved_last = self.discs.at(last?.square()) == Some(mover);
        moved_last.then(|| format!("{stuck} has no move, so {again} moves again"))
    }
}
