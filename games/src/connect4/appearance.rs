//! How the rack looks.

use super::Rack;
use crate::core::{Appearance, Picture, PlayerView, Position, Shape, Square};
use crate::position::marks::Marks;
use crate::{Action, Move};

impl Appearance for Rack {
    fn write_view(&self, view: &mut PlayerView) {
        self.discs.write(view.board.get_or_insert_default());
    }

    /// A board on which a disc floats shows no position.
    fn read_view(&self, view: &PlayerView) -> Option<Box<dyn Position>> {
        let discs = Marks::read(view.board.as_ref()?, self.rows(), self.columns())?;
        let holds_nothing_up =
            |Square(row, column)| row == 0 || discs.at(Square(row - 1, column)).is_none();
        let is_settled = discs.empty_squares().all(holds_nothing_up);
        if is_settled { Some(Box::new(Rack { discs, line: self.line })) } else { None }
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
