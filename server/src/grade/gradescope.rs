//! `results.json`, as Gradescope reads it from an autograder.

use serde_json::{Value, json};

use super::lost::LostGame;
use super::marks::{Grade, Score};
use crate::record::played::describe_lost_by;

/// `lost` has the lost games against each opponent. Gradescope cannot show a page of ours, so each
/// gets a line.
pub fn results(grade: &Grade<'_>, lost: &[Vec<LostGame>]) -> String {
    let tests: Vec<Value> = grade.scores.iter().zip(lost).map(test).collect();
    let problem = grade.problem.as_ref().map(|problem| format!("Problem: {problem}\n\n"));
    let results = json!({
        "score": grade.marks(),
        "output": problem.unwrap_or_default() + &grade.output,
        // A student wrote some of this text, and the teacher's browser shows it.
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
    });
    format!("{results:#}\n")
}

fn test((score, lost): (&Score<'_>, &Vec<LostGame>)) -> Value {
    let mistakes = lost.iter().filter_map(|game| {
        let (mistake, number) = (game.decisive_mistake()?, game.number);
        let (turn, words) = (mistake.ply + 1, game.played.describe(mistake));
        let lost = game
            .review
            .as_ref()
            .and_then(describe_lost_by)
            .map(|words| format!(". It was {words}"));
        Some(format!("\nGame {number}, turn {turn}: your bot {words}{}", lost.unwrap_or_default()))
    });
    json!({
        "name": format!("Against {}", score.opponent.name()),
        "score": score.marks(),
        "max_score": score.opponent.marks,
        "status": if score.is_met() { "passed" } else { "failed" },
        "output": score.explanation() + &mistakes.collect::<String>(),
    })
}
