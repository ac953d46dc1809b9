//! How the piles look, and the words for a move.

use super::Piles;
use crate::Move;
use crate::core::{
    Appearance, Cell, MoveText, Notation, Picture, Piece, PlayerView, Position, Shape, Square,
};
use crate::position::notation::text_of_pair;

impl Appearance for Piles {
    fn write_view(&self, view: &mut PlayerView) {
        view.piles = Some(self.0.into());
    }

    fn read_view(&self, view: &PlayerView) -> Option<Box<dyn Position>> {
        Some(Box::new(Piles(view.piles.as_deref()?.try_into().ok()?)))
    }

    /// A row for each pile. A click on a stone takes it and those to its right.
    fn picture(&self, last: Option<Move>) -> Picture {
        let before = |pile: u8| {
            let taken = last.filter(|mv| mv.0 == pile).map_or(0, |mv| mv.1);
            self.0[usize::from(pile)].saturating_add(taken)
        };
        let columns = (0..3).map(before).fold(Piles::MAX, u8::max);
        Picture::new(Shape::Piles, 3, columns, |Square(pile, column)| {
            let stones = self.0[usize::from(pile)];
            if column < stones {
                let take = stones - column;
                Cell {
                    piece: Some(Piece::Counter),
                    click: Some(Move(pile, take).into()),
                    label: Some(format!("take {take} of the {stones} in pile {pile}")),
                    ..Cell::default()
                }
            } else if column < before(pile) {
                Cell { piece: Some(Piece::Taken), last: true, ..Cell::default() }
            } else {
                Cell::default()
            }
        })
    }
}

impl Notation for Piles {
    fn move_text(&self, Move(pile, take): Move) -> MoveText {
        MoveText {
            description: format!("takes {take} from pile {pile}"),
            suggestion: format!("take {take} from pile {pile}"),
            label: format!("{take} from pile {pile}"),
            ..text_of_pair(Move(pile, take))
        }
    }
}
