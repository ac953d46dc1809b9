//! A game's review as pages draw it: with the words for each mistake, and its cells.

use games::search::review::{Mistake, Review};
use serde_json::{Value, json};

use crate::record::played::PlayedGame;

pub fn shown_review(played: &PlayedGame, review: &Review) -> Value {
    let mistakes: Vec<_> = review.mistakes.iter().map(|one| shown_mistake(played, one)).collect();
    json!({ "mistakes": mistakes, "lost_by": review.lost_by, "ahead": review.ahead })
}

/// Adds `words` that follow the player's name, and where the two moves are in the picture before it.
fn shown_mistake(played: &PlayedGame, mistake: &Mistake) -> Value {
    let picture = played.turns[mistake.ply].picture();
    let cell_of = |action| {
        let square = picture.square_of(action)?;
        picture.squares().position(|other| other == square)
    };
    let mut shown = json!(mistake);
    shown["words"] = played.describe(mistake).into();
    shown["cell"] = cell_of(&mistake.mv).into();
    shown["better_cell"] = cell_of(&mistake.better).into();
    shown
}
