//! The exact score of a position, found by asking a [`Solver`] one yes-or-no question at a time.
//!
//! Each answer narrows the range of one move's score. So the work can be interrupted and resumed,
//! and a partial result is still useful.

use super::budget::{Budget, OutOfBudget};
use super::model::Solver;
use super::{PartialProof, Solution, Value};
use crate::Move;

pub(super) struct Proof<'a> {
    solver: Box<dyn Solver + 'a>,
    /// The move that did best so far is first.
    moves: Vec<Bounded>,
}

/// A move whose score is from `least` to `most`.
#[derive(Clone, Copy)]
struct Bounded {
    mv: Move,
    least: i32,
    most: i32,
}

impl<'a> Proof<'a> {
    /// A proof of which of `moves` is best. They are tried in this order.
    pub fn new(solver: Box<dyn Solver + 'a>, moves: &[Move]) -> Proof<'a> {
        let (least, most) = solver.scores().into_inner();
        Proof { solver, moves: moves.iter().map(|&mv| Bounded { mv, least, most }).collect() }
    }

    /// Whether it is likely to finish within `nodes` positions.
    pub fn is_within(&self, nodes: u64) -> bool {
        self.solver.least_nodes() <= nodes
    }

    /// The best score and a move that gets it; `None` if the budget ends first.
    pub fn solve(&mut self, budget: &mut Budget<'_>) -> Option<Solution> {
        self.find_score(budget).ok()?;
        let (score, best) = (Some(self.least()), self.choices().first().copied());
        Some(Solution { value: self.value(), score, best, nodes: budget.spent() })
    }

    /// Works until it is known who wins, which is two questions: can the mover avoid a loss, and
    /// can it win?
    pub fn find_value(mut self, budget: &mut Budget<'_>) -> PartialProof {
        'questions: for guess in [-1, 0] {
            for index in 0..self.moves.len() {
                let is_open = self.least() <= guess && self.moves[index].most > guess;
                if is_open && self.is_above(index, guess, budget).is_err() {
                    break 'questions;
                }
            }
        }
        let (value, least) = (self.value(), self.least().signum());
        let is_kept = |one: &&Bounded| if least < 0 { one.most >= 0 } else { one.least >= least };
        let moves = self.moves.iter().filter(is_kept).map(|one| one.mv).collect();
        PartialProof { value, avoids_a_loss: least >= 0, moves }
    }

    /// Works until the best score is known.
    fn find_score(&mut self, budget: &mut Budget<'_>) -> Result<(), OutOfBudget> {
        while self.least() < self.most() {
            let guess = self.solver.next_guess(self.least(), self.most());
            for index in 0..self.moves.len() {
                if self.moves[index].most > guess && self.is_above(index, guess, budget)? {
                    self.moves[..=index].rotate_right(1);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Works until every move with the best score is known.
    pub fn find_ties(&mut self, budget: &mut Budget<'_>) -> Result<(), OutOfBudget> {
        self.find_score(budget)?;
        let score = self.least();
        for index in 0..self.moves.len() {
            if self.moves[index].least < score && self.moves[index].most == score {
                self.is_above(index, score - 1, budget)?;
            }
        }
        Ok(())
    }

    fn is_above(
        &mut self,
        index: usize,
        guess: i32,
        budget: &mut Budget<'_>,
    ) -> Result<bool, OutOfBudget> {
        let Bounded { mv, least, most } = &mut self.moves[index];
        let bound = self.solver.test(*mv, guess, budget)?;
        *(if bound > guess { least } else { most }) = bound;
        Ok(bound > guess)
    }

    pub fn value(&self) -> Value {
        match (self.least(), self.most()) {
            (1.., _) => Value::Win,
            (_, ..0) => Value::Loss,
            (0, 0) => Value::Draw,
            _ => Value::Unknown,
        }
    }

    /// The moves that are worth choosing from, by what is known so far.
    ///
    /// Once a win or the score is proven, they are those that are sure to get it. Until then they
    /// are all but those that are known to be worse than another, or to lose when another may not.
    pub fn choices(&self) -> Vec<Move> {
        let (least, most) = (self.least(), self.most());
        let is_choice = |one: &&Bounded| match least {
            _ if least > 0 || least == most => one.least == least,
            _ => one.most >= least && (one.most >= 0 || most < 0),
        };
        self.moves.iter().filter(is_choice).map(|one| one.mv).collect()
    }

    fn least(&self) -> i32 {
        self.moves.iter().map(|one| one.least).max().unwrap_or(0)
    }

    fn most(&self) -> i32 {
        self.moves.iter().map(|one| one.most).max().unwrap_or(0)
    }
}
