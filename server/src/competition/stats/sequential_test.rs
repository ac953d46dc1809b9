//! Playing a pairing until the questions about it are answered.
//!
//! An SPRT asks one question. A grading asks one for each time that the opponent is listed.

use super::account::Account;
use super::sample::Sample;
use super::score::BatchScore;
use super::sprt::{Bounds, Hypothesis};
use super::target::Target;

/// An SPRT ends with no verdict after this many games in a row that only repeat earlier ones.
const MAX_REPEATS: u64 = 200;

/// What is to be found out about a player.
#[derive(Debug, Clone, Copy)]
pub enum Question {
    Elo(Bounds),
    Share(Target),
}

/// Why no more is played for a question.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Accepted(Hypothesis),
    /// Its players only repeat their games, so more would show nothing new.
    OnlyRepeats,
    /// There is nothing to test, so its games are simply counted.
    Counted,
}

/// A decision, and the games that it rests on.
#[derive(Debug, Clone)]
pub struct Answer {
    pub decision: Decision,
    pub account: Account,
    pub different_games: u64,
    /// The share of the points. After [`Decision::OnlyRepeats`], each different game counts once.
    pub share: f64,
}

/// The test of one pairing. It must be given the batches in the order of the schedule, so that it
/// stops at the same one however many tables there are.
#[derive(Debug)]
pub struct SequentialTest {
    questions: Vec<Question>,
    /// One for each question.
    answers: Vec<Option<Answer>>,
    pub sample: Sample,
    /// How many batches it has been given.
    pub batches: u64,
}

impl Question {
    fn decide(&self, sample: &Sample) -> Option<Decision> {
        match self {
            Question::Elo(bounds) => {
                let only_repeats = sample.repeats_in_a_row() >= MAX_REPEATS;
                let verdict = bounds.verdict(&sample.rounds).map(Decision::Accepted);
                verdict.or(only_repeats.then_some(Decision::OnlyRepeats))
            }
            Question::Share(target) => target.decide(sample),
        }
    }
}

impl Answer {
    fn new(decision: Decision, sample: &Sample) -> Answer {
        let share = match decision {
            Decision::OnlyRepeats => sample.share_of_different_games(),
            _ => sample.share(),
        };
        let (account, different_games) = (sample.account.clone(), sample.different_games());
        Answer { decision, account, different_games, share }
    }
}

impl SequentialTest {
    /// `sample` is empty, and says which player the `questions` are about.
    pub fn new(questions: Vec<Question>, sample: Sample) -> SequentialTest {
        SequentialTest { answers: vec![None; questions.len()], questions, sample, batches: 0 }
    }

    /// Takes the pairing's next batch.
    pub fn add(&mut self, score: &BatchScore) {
        self.batches += 1;
        self.sample.add(score);
        for (question, answer) in self.questions.iter().zip(&mut self.answers) {
            if answer.is_none() {
                *answer = question.decide(&self.sample).map(|one| Answer::new(one, &self.sample));
            }
        }
    }

    pub fn is_over(&self) -> bool {
        self.answers.iter().all(Option::is_some)
    }

    /// The answer to the question with this `index`, once there is one.
    pub fn answer(&self, index: usize) -> Option<&Answer> {
        self.answers.get(index)?.as_ref()
    }

    /// The same, or for a [`Target`] that is still open, the answer if no more could be played.
    pub fn answer_so_far(&self, index: usize) -> Option<Answer> {
        match (self.answer(index), self.questions.get(index)?) {
            (None, Question::Share(target)) => {
                let decision =
                    Target { most_games: target.games, ..*target }.decide(&self.sample)?;
                Some(Answer::new(decision, &self.sample))
            }
            (answer, _) => answer.cloned(),
        }
    }

    /// Whether the batch that follows so many games should be started now.
    ///
    /// An SPRT has one pairing, so it plays ahead to use every table. A class has other students
    /// for those, so none of its games is played in vain.
    pub fn wants_batch_after(&self, games: u64) -> bool {
        let mut open = self.questions.iter().zip(&self.answers).filter(|one| one.1.is_none());
        open.any(|(question, _)| match question {
            Question::Elo(_) => true,
            Question::Share(target) => games < target.games || games <= self.sample.scheduled_games,
        })
    }
}
