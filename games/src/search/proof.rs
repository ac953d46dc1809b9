//! The exact score of a position, found by asking a [`Solver`] one yes-or-no question at a time.
//!
//! Each answer narrows the range of one move's score. So the work can be interrupted and resumed,
//! and a partial result is still useful.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::budget::{Budget, OutOfBudget};
use super::model::Solver;
use super::threads::SpareThreads;
use super::{PartialProof, Solution, Value};
use crate::Move;

/// A proof that takes no more positions than this is over before other threads could help.
const NODES_ALONE: u64 = 1_000_000;

pub(crate) struct Proof<'a> {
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
    pub fn solve(&mut self, spare: &SpareThreads, budget: &mut Budget<'_>) -> Option<Solution> {
        let _ = budget.within(NODES_ALONE, |part| self.find_score(part));
        let mut helpers = 0;
        while self.least() < self.most() && budget.left() > helpers as u64 {
            helpers += spare.take_all();
            self.find_score_with(helpers, spare, budget);
        }
        spare.give(helpers);
        let (score, best) = (Some(self.least()), self.choices().first().copied());
        let solution = Solution { value: self.value(), score, best, nodes: budget.spent() };
        (self.least() == self.most()).then_some(solution)
    }

    /// Works on this thread and `helpers` more, until one of them ends or more become `spare`.
    fn find_score_with(&mut self, helpers: usize, spare: &SpareThreads, budget: &mut Budget<'_>) {
        let (is_over, share) = (AtomicBool::new(false), budget.left() / (helpers as u64 + 1));
        let work = |proof: &mut Proof<'a>| {
            let stop = || is_over.load(Ordering::Relaxed) || spare.has_any();
            let mut budget = Budget::new(share, &stop);
            let _ = proof.find_score(&mut budget);
            is_over.store(true, Ordering::Relaxed);
            budget.spent()
        };
        let copy = |_| Proof { solver: self.solver.helper(), moves: self.moves.clone() };
        let mut copies: Vec<Proof<'a>> = (0..helpers).map(copy).collect();
        thread::scope(|scope| {
            // If the system has no more threads to give, the rest do the work.
            let start = |copy| thread::Builder::new().spawn_scoped(scope, move || work(copy)).ok();
            let started: Vec<_> = copies.iter_mut().filter_map(start).collect();
            budget.add(work(self));
            for helper in started {
                budget.add(helper.join().expect("a solver does not panic"));
            }
        });
        for theirs in copies.iter().flat_map(|copy| &copy.moves) {
            for ours in self.moves.iter_mut().filter(|ours| ours.mv == theirs.mv) {
                (ours.least, ours.most) =
                    (ours.least.max(theirs.least), ours.most.min(theirs.most));
            }
        }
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

    /// The least that the best move is known to score.
    pub fn least(&self) -> i32 {
        self.moves.iter().map(|one| one.least).max().unwrap_or(0)
    }

    fn most(&self) -> i32 {
        self.moves.iter().map(|one| one.most).max().unwrap_or(0)
    }
}
