//! One student's page of feedback, as one file. It is given nothing of any other student.

use minijinja::{Value, context};
use serde_json::json;

use super::bundle;
use super::review::shown_review;
use super::templates::script_json;
use super::tournament::samples::SampleGame;
use crate::grade::Feedback;
use crate::grade::lost::{LostGame, MAX_SHOWN};
use crate::grade::score::Score;

pub fn feedback(Feedback { rules, grade, lost, command }: &Feedback<'_>) -> String {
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
        let mistake = game.decisive_mistake().map(|mistake| mistake.ply);
        shown["opens_at"] = game.forfeit_turn().map(|turn| turn - 1).or(mistake).into();
        shown
    };
    let games: Vec<_> = lost.iter().flatten().map(shown).collect();
    let student = &grade.submission.student;
    let values = context! {
        name => student.name.as_str(),
        id => student.id.as_deref(),
        is_late => grade.is_late,
        rules => rules.to_string(),
        marks => grade.marks().map(|marks| format!("{marks} of {}", grade.out_of())),
        scores => grade.scores.iter().map(row).collect::<Vec<Value>>(),
        has_earned => grade.earned().is_some(),
        is_overridden => grade.overridden.is_some(),
        late_factor => grade.late_factor().map(|factor| factor.to_string()),
        entry => grade.entry.as_deref(),
        unused => grade.unused.to_vec(),
        problem => grade.advice.as_deref(),
        command => command.as_str(),
        output => grade.output.as_str(),
        most_shown => lost.iter().any(|games| games.len() == MAX_SHOWN).then_some(MAX_SHOWN),
        data => script_json(&json!({ "games": games })),
    };
    bundle::single_file("feedback/feedback.html", values)
}
