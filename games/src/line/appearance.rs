//! How the board looks.

use super::Board;
use crate::Move;
use crate::core::{Appearance, Picture, PlayerView, Position, Shape};

impl Appearance for Board {
    fn write_view(&self, view: &mut PlayerView) {
        self.marks.write(view.board.get_or_insert_default());
    }

    fn read_view(&self, view: &PlayerView) -> Option<Box<dyn Position>> {
        let board = Board::from_rows(view.board.as_ref()?, self.line())?;
        if board.size() == self.size() { Some(Box::new(board)) } else { None }
    }

    /// The marks, with a band along each line that the move `last` completed.
    fn picture(&self, last: Option<Move>) -> Picture {
        let mut picture = self.marks.picture(Shape::Grid, last);
        let lines = last.map(|mv| self.marks.lines(mv.square(), self.line()));
        picture.show_lines(&lines.unwrap_or_default());
        picture
    }
}
