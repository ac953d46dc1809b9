//! What the trials so far have shown, so that one fault is reported once.

use games::Action;

use super::TrialResult;
use super::failure::{Failure, Symptom};
use super::nagle::NagleProbe;
use super::trials::{Skip, Trial};

#[derive(Default)]
pub struct Findings {
    pub has_joined: bool,
    /// The turns that it has answered.
    pub answers: u64,
    /// Its latest first move of a game: it is the likeliest to be chosen again, and so the best one
    /// to block.
    pub favourite: Option<Action>,
    /// Whether it had to be killed after a `bye`.
    pub stays_after_bye: bool,
    /// Why further trials could only repeat a failure, if that is so.
    pub reason_to_skip: Option<Skip>,
    pub nagle: NagleProbe,
    has_failed: bool,
    /// Its failures in ordinary games, which any later trial may run into, and their trials.
    ordinary_failures: Vec<(&'static str, Failure)>,
}

impl Findings {
    pub fn fails_ordinary_games(&self) -> bool {
        !self.ordinary_failures.is_empty()
    }

    /// The trial that has already reported this failure.
    pub fn reported_by(&self, failure: &Failure) -> Option<&'static str> {
        let mut known = self.ordinary_failures.iter();
        known.find(|(_, earlier)| earlier.is_like(failure)).map(|(trial, _)| *trial)
    }

    /// What to report of a player that did not come to its seat.
    pub fn add_failure_to_join(&mut self, failure: Box<Failure>) -> TrialResult {
        if self.has_failed && failure.symptom == Symptom::DidNotComeBack {
            self.reason_to_skip = Some(Skip::GoneSinceFailure);
            return TrialResult::Skip(Skip::GoneSinceFailure);
        }
        self.reason_to_skip = Some(Skip::DidNotJoin);
        TrialResult::Fail(failure)
    }

    /// What to report of a failure in `trial`. `is_ordinary` says that it needs no quirk or rule.
    pub fn add(&mut self, trial: &Trial, failure: Box<Failure>, is_ordinary: bool) -> TrialResult {
        self.has_failed = true;
        if let Some(earlier) = self.reported_by(&failure) {
            return TrialResult::Skip(Skip::FailsAsIn(earlier));
        }
        if trial.is_first_game() {
            let never_answered = self.answers == 0 && failure.symptom == Symptom::Silent;
            let why = if never_answered { Skip::AnswersNoTurn } else { Skip::FailsItsFirstGame };
            self.reason_to_skip = Some(why);
        }
        if is_ordinary {
            self.ordinary_failures.push((trial.name, (*failure).clone()));
        }
        TrialResult::Fail(failure)
    }
}
