//! What each student has earned in all.

use std::collections::HashMap;

use super::assignment::Assignment;
use super::problem::Problem;
use super::score::Score;
use super::series::Series;
use crate::bot::handed_in::HandedIn;
use crate::bot::submissions::Submission;

/// A submission, what was built from it, and its games.
pub struct StudentBot {
    pub submission: Submission,
    pub handed_in: HandedIn,
    /// One for each gauntlet, unless it could not play.
    pub series: Vec<Series>,
}

pub struct Grade<'a> {
    pub submission: &'a Submission,
    pub series: &'a [Series],
    /// One for each opponent.
    pub scores: Vec<Score<'a>>,
    /// Why it could not play, forfeited games or has no marks, in words for the teacher.
    pub problem: Option<String>,
    /// The same in words for the student.
    pub advice: Option<String>,
    /// Whether its results may not be its own fault. It then has no marks, rather than 0.
    is_in_doubt: bool,
    /// The compiler's errors, or the last lines that it printed before a forfeit.
    pub output: String,
    /// The file that was run.
    pub entry: Option<String>,
    /// Each upload that was not used, and why.
    pub unused: &'a [String],
    /// What the download says, unless the teacher has typed otherwise in the gradebook.
    pub is_late: bool,
    /// The assignment's `late`.
    late: Option<f64>,
    /// Another student whose bot made the very same moves in every game.
    pub same_as: Option<String>,
    /// The marks that the teacher has typed in the gradebook.
    pub overridden: Option<f64>,
}

/// Whether a row of the gradebook needs the teacher.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Ok,
    /// It has its marks, but against some opponent its share is just under what was needed.
    Borderline,
    /// It has no marks, since its result may not be its own fault.
    Look,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Ok => "ok",
            Status::Borderline => "borderline",
            Status::Look => "look",
        }
    }
}

impl<'a> Grade<'a> {
    /// One for each of `class`.
    pub fn all(assignment: &'a Assignment, class: &'a [StudentBot]) -> Vec<Grade<'a>> {
        let mut grades: Vec<_> = class.iter().map(|one| Grade::of(assignment, one)).collect();
        let mut by_moves: HashMap<Vec<u64>, Vec<usize>> = HashMap::new();
        for (at, StudentBot { series, .. }) in class.iter().enumerate() {
            // Two bots that fail at once make the same few moves by chance.
            if series.iter().any(|one| one.account.clean_games > 0) {
                by_moves.entry(series.iter().map(|one| one.moves).collect()).or_default().push(at);
            }
        }
        for twins in by_moves.values() {
            for &at in twins {
                let own = &class[at].submission;
                let others = twins.iter().filter(|&&other| other != at);
                let mut others = others.map(|&other| &class[other].submission);
                let twin = others.find(|other| !other.is_shared_with(own));
                grades[at].same_as = twin.map(|twin| twin.player_name.clone());
            }
        }
        grades
    }

    pub fn of(assignment: &'a Assignment, entrant: &'a StudentBot) -> Grade<'a> {
        let StudentBot { submission, handed_in, series } = entrant;
        let score = |(at, opponent)| Score {
            opponent,
            answer: series.iter().find_map(|series| series.answer(at)),
        };
        let scores: Vec<_> = assignment.opponents.iter().enumerate().map(score).collect();
        let Problem { for_teacher, for_student, is_in_doubt, output } =
            Problem::of(handed_in, series, &scores);
        Grade {
            submission,
            series,
            scores,
            problem: for_teacher,
            advice: for_student,
            is_in_doubt,
            output,
            entry: handed_in.entry.clone(),
            unused: &handed_in.notes,
            is_late: submission.student.is_late == Some(true),
            late: assignment.late,
            same_as: None,
            overridden: None,
        }
    }

    pub fn status(&self) -> Status {
        match self.overridden {
            // The teacher has looked at it already.
            Some(_) => Status::Ok,
            None if self.is_in_doubt => Status::Look,
            None if self.scores.iter().any(Score::is_borderline) => Status::Borderline,
            None => Status::Ok,
        }
    }

    /// What its marks are multiplied by, if it is late and that costs marks.
    pub fn late_factor(&self) -> Option<f64> {
        self.late.filter(|&factor| self.is_late && factor < 1.0)
    }

    /// The marks that count.
    pub fn marks(&self) -> Option<f64> {
        self.overridden.or(self.earned())
    }

    /// The marks that follow from its games and its lateness, whatever the teacher has typed.
    pub fn earned(&self) -> Option<f64> {
        let marks: f64 = self.scores.iter().map(Score::marks).sum();
        (!self.is_in_doubt).then(|| rounded(marks * self.late_factor().unwrap_or(1.0)))
    }

    pub fn out_of(&self) -> f64 {
        rounded(self.scores.iter().map(|score| score.opponent.marks).sum())
    }
}

/// Rounds a sum of marks, so that 0.1 + 0.2 is 0.3.
pub(super) fn rounded(marks: f64) -> f64 {
    (marks * 1e6).round() / 1e6
}
