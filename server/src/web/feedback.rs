//! One student's page of feedback, as one file. It is given nothing of any other student.

use games::core::Rules;
use minijinja::{Value, context};
use serde_json::json;

use super::bundle;
use super::review::shown_review;
use super::templates::script_json;
use super::tournament::samples::SampleGame;
use crate::grade::lost::{LostGame, MAX_SHOWN};
use crate::grade::marks::{Grade, Score};

/// `lost` has the lost games against each opponent.
pub fn feedback(rules: &Rules, grade: &Grade<'_>, lost: &[Vec<LostGame>]) -> String {
    let row = |score: &Score<'_>| {
        context! {
            opponent => score.opponent.name(),
            explanation => score.explanation(),
            is_met => score.is_met(),
            marks => format!("{} of {}", score.marks(), score.opponent.marks),
        }
    };
    let shown = |game: &LostGame| {
        let mut shown = json!(SampleGame::of(game.players.clone(), &game.played));
        shown["number"] = game.number.into();
        shown["review"] = json!(game.review.as_ref().map(|one| shown_review(&game.played, one)));
        shown["opens_at"] = game.decisive_mistake().map(|mistake| mistake.ply).into();
        shown
    };
    let games: Vec<_> = lost.iter().flatten().map(shown).collect();
    let student = &grade.submission.student;
    let values = context! {
        name => student.name.as_str(),
        id => student.id.as_deref(),
        is_late => student.is_late == Some(true),
        rules => rules.to_string(),
        marks => grade.marks().map(|marks| format!("{marks} of {}", grade.out_of())),
        scores => grade.scores.iter().map(row).collect::<Vec<Value>>(),
        problem => grade.problem.as_deref(),
        output => grade.output.as_str(),
        most_shown => lost.iter().any(|games| games.len() == MAX_SHOWN).then_some(MAX_SHOWN),
        data => script_json(&json!({ "games": games })),
    };
    bundle::single_file("feedback/feedback.html", values)
}
