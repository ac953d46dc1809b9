//! How the rack looks.

use super::Rack;
use crate::core::{Appearance, Picture, PlayerView, Position, Shape, Square};
use crate::{Action, Move};

impl Appearance for Rack {
    fn write_view(&self, view: &mut PlayerView) {
        self.discs.write(view.board.get_or_insert_default());
    }

    fn read_view(&self, view: &PlayerView) -> Option<Box<dyn Position>> {
        Some(Box::new(self.with_board(view.board.as_ref()?)?))
    }

    /// The discs, with each line that the move `last` completed. A click anywhere in a column
    /// drops a disc there.
    fn picture(&self, last: Option<Move>) -> Picture {
        let mut picture = self.discs.picture(Shape::Rack, last);
        for (Square(_, column), cell) in picture.squares().zip(&mut picture.cells) {
            cell.click = self.landing(column).map(Action::from);
        }
        let lines = last.map(|mv| self.discs.lines(mv.square(), self.line));
        picture.show_lines(&lines.unwrap_or_default());
        picture
    }
}
