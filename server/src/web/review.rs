//! A game's review as pages draw it: with the words for each mistake, and its cells.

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
        let shown = |mistake: &Mistake| {
            let picture = played.turns[mistake.ply].picture();
            let [cell, better_cell] = [&mistake.mv, &mistake.better].map(|action| {
                let square = picture.square_of(action)?;
                picture.squares().position(|other| other == square)
            });
            let words = played.describe(mistake);
            ShownMistake { mistake: mistake.clone(), words, cell, better_cell }
        };
        let mistakes = review.mistakes.iter().map(shown).collect();
        ShownReview { mistakes, lost_by: review.lost_by, ahead: review.ahead.clone() }
    }
}
