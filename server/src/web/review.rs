//! A game's review as pages draw it: with the words for each mistake, and its cells.

use games::Move;
use games::core::Picture;
use games::search::review::{Mistake, Review};
use serde::Serialize;

use crate::record::played::PlayedGame;

#[derive(Debug, Serialize)]
pub struct ShownReview {
    mistakes: Vec<ShownMistake>,
    lost_by: Option<usize>,
    ahead: Vec<Vec<f64>>,
}

#[derive(Debug, Serialize)]
struct ShownMistake {
    #[serde(flatten)]
    mistake: Mistake,
    /// They follow its player's name.
    words: String,
    /// Where the two moves are in the picture before it.
    cell: Option<usize>,
    better_cell: Option<usize>,
}

impl ShownReview {
    pub fn of(played: &PlayedGame, review: &Review) -> ShownReview {
        let shown = |&mistake: &Mistake| {
            let picture = played.turns[mistake.ply].picture();
            let [cell, better_cell] = [mistake.mv, mistake.better].map(|mv| cell_of(&picture, mv));
            ShownMistake { mistake, words: played.describe(&mistake), cell, better_cell }
        };
        let mistakes = review.mistakes.iter().map(shown).collect();
        ShownReview { mistakes, lost_by: review.lost_by, ahead: review.ahead.clone() }
    }
}

/// The cell that stands for `mv`. Of several, as in a rack's column, it is where the piece goes.
fn cell_of(picture: &Picture, mv: Move) -> Option<usize> {
    let cells = picture.places().zip(&picture.cells).enumerate();
    let clicked = cells.filter(|(_, (_, cell))| cell.click == Some(mv));
    clicked.max_by_key(|&(_, (place, _))| place == [mv.0, mv.1]).map(|(index, _)| index)
}
