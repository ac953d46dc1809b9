//! `results.json`, as Gradescope reads it from an autograder.
//!
//! Gradescope shows a student nothing without that file, and may end the container at any moment.
//! So it is written before the first game, again after each batch, and also when grading fails.

use std::fs;
use std::path::Path;

use anyhow::Context;
use regex_lite::Regex;
use serde_json::{Value, json};

use super::lost::LostGame;
use super::marks::{Grade, Status};
use super::score::Score;
use crate::common::output_files::GRADESCOPE;
use crate::competition::store::stored::{self, Readers};
use crate::record::played::describe_lost_by;

/// Gradescope needs a score, so these say when a 0 is no mark.
const NOT_GRADED: &str =
    "Not graded yet: this score is not your mark. If you cannot mend the cause, tell your teacher.";
const UNFINISHED: &str = "Grading was stopped before its end, perhaps at Gradescope's time limit. \
                          These are your marks so far. Tell your teacher, who can grade the rest.";

/// Whether the `submission` in a container came after its due date, by the metadata beside it.
pub(super) fn is_late(submission: &Path) -> Option<bool> {
    let metadata = fs::read(submission.with_file_name("submission_metadata.json")).ok()?;
    let metadata: Value = serde_json::from_slice(&metadata).ok()?;
    let time = |text: &Value| text.as_str()?.parse::<jiff::Timestamp>().ok();
    let due_date = |owner: &Value| time(&owner["assignment"]["due_date"]);
    // A student with an extension has a due date of their own.
    let own = metadata["users"].as_array().into_iter().flatten().filter_map(due_date).max();
    Some(time(&metadata["created_at"])? > own.or_else(|| due_date(&metadata))?)
}

/// Writes that nothing is graded yet.
pub fn write_start(out: &Path) -> anyhow::Result<()> {
    write(out, json!({ "score": 0, "output": NOT_GRADED }), Status::Look)
}

/// Writes the marks so far.
pub fn write_so_far(out: &Path, grade: &Grade<'_>) -> anyhow::Result<()> {
    write(out, results(grade, &[], Some(UNFINISHED)), Status::Look)
}

/// Adds to what this run has written that it failed with `error`.
pub fn add_failure(out: &Path, error: &anyhow::Error) -> anyhow::Result<()> {
    let mut results: Value = serde_json::from_slice(&fs::read(out.join(GRADESCOPE))?)?;
    let earlier = results["output"].as_str().context("it has been replaced")?;
    // Students read this, so it must not quote the command that starts the teacher's own bot.
    let quoted_opponent = Regex::new("invalid value '.*' for '--opponent[^']*'")?;
    let cause = format!("{error:#}");
    let cause = quoted_opponent.replace(&cause, "an opponent is wrong");
    results["output"] = format!("Grading failed: {cause}\n\n{earlier}").into();
    write(out, results, Status::Look)
}

/// `lost` has the lost games of each of the grade's series. Gradescope cannot show a page of ours,
/// so each gets a line.
pub fn write_final(out: &Path, grade: &Grade<'_>, lost: &[Vec<LostGame>]) -> anyhow::Result<()> {
    write(out, results(grade, lost, None), grade.status())
}

fn write(out: &Path, mut results: Value, status: Status) -> anyhow::Result<()> {
    // A student wrote some of this text, and the teacher's browser shows it.
    results["output_format"] = "text".into();
    results["test_output_format"] = "text".into();
    results["extra_data"] = json!({ "status": status.as_str() });
    fs::create_dir_all(out).with_context(|| format!("cannot make {}", out.display()))?;
    stored::replace(&out.join(GRADESCOPE), &format!("{results:#}\n"), Readers::Anyone)
}

fn results(grade: &Grade<'_>, lost: &[Vec<LostGame>], unfinished: Option<&str>) -> Value {
    let lost_to = |opponent: usize| {
        let mut series = grade.series.iter().zip(lost);
        series.find(|(one, _)| one.first_listing() == Some(opponent)).map_or(&[][..], |one| one.1)
    };
    // An opponent whose least games are not over has no result yet, not even a 0.
    let is_known =
        |(_, score): &(usize, &Score<'_>)| unfinished.is_none() || score.share().is_some();
    let scores = grade.scores.iter().enumerate().filter(is_known);
    let tests = scores.map(|(at, score)| test(score, lost_to(at)));
    let ran = grade.entry.as_ref().map(|entry| format!("What was run: {entry}"));
    let late = grade
        .late_factor()
        .map(|factor| format!("It is late, so its marks are multiplied by {factor}."));
    let paragraphs = [
        unfinished.or(grade.marks().is_none().then_some(NOT_GRADED)),
        ran.as_deref(),
        late.as_deref(),
        grade.advice.as_deref(),
        Some(grade.output.as_str()).filter(|output| !output.is_empty()),
    ];
    let unused = grade.unused.iter().map(String::as_str);
    json!({
        "score": grade.marks().unwrap_or(0.0),
        "output": Vec::from_iter(paragraphs.into_iter().flatten().chain(unused)).join("\n\n"),
        "tests": Vec::from_iter(tests.filter(|_| grade.marks().is_some())),
    })
}

fn test(score: &Score<'_>, lost: &[LostGame]) -> Value {
    json!({
        "name": format!("Against {}", score.opponent.name()),
        "score": score.marks(),
        "max_score": score.opponent.marks,
        "status": if score.is_met() { "passed" } else { "failed" },
        "output": score.explanation() + &lost.iter().filter_map(how_lost).collect::<String>(),
    })
}

/// A line on the turn that lost `game`, if that is known.
fn how_lost(game: &LostGame) -> Option<String> {
    let number = game.number;
    if let Some(turn) = game.forfeit_turn() {
        let detail = game.played.record.turns[turn - 1].detail.as_deref().unwrap_or_default();
        return Some(format!("\nGame {number}, turn {turn}: your bot forfeited: {detail}"));
    }
    let mistake = game.decisive_mistake()?;
    let (turn, words) = (mistake.ply + 1, game.played.describe(mistake));
    let lost = game.review.as_ref().and_then(describe_lost_by);
    let lost = lost.map(|words| format!(". It was {words}")).unwrap_or_default();
    Some(format!("\nGame {number}, turn {turn}: your bot {words}{lost}"))
}
