//! The tree of a game, searched one move deeper each time, with an estimate where it stops.
//!
//! This is its root, where every move that is as good as the best must be found. `walk` and
//! `branches` search the positions below, and `coin` does so under blocking.

mod branches;
mod coin;
mod visit;
mod walk;

use std::collections::BTreeSet;

use self::walk::{Location, Walk};
use super::Value;
use super::budget::{Budget, OutOfBudget};
use super::model::{CLEAR_LEAD, Foresight, Model, Wanted, wins_at_once};
use super::window::Window;
use crate::{BlockPolicy, Move};

/// How good a position is for one side.
type Score = i32;

/// A score, unless the budget ran out first.
type Searched = Result<Score, OutOfBudget>;

/// A win scores this, less the moves that it takes. That is above any estimate.
const WIN: Score = 1 << 28;
const LEAST_WIN: Score = WIN - 1_000;

/// The window in which every score is exact.
const ALL_SCORES: Window = Window { low: -WIN - 1, high: WIN + 1 };

/// The window that only tells a win, a draw and a loss apart.
const ANY_RESULT: Window = Window { low: -1, high: 1 };

/// More moves than any game has.
const WHOLE_GAME: i32 = 1_000;

/// The deepest search that uses estimates.
const MAX_DEPTH: u8 = 250;

/// The depth that is searched before any try at the end of the game, in case that fails.
const GLANCE: u8 = 2;

/// The most positions to spend on turning some win into the fastest, or a loss into the slowest.
const SHARPENING_NODES: u64 = 30_000;

/// A search that was cut off had not refuted its move yet, so its work counts this many times.
const UNFINISHED_WORK: u64 = 4;

/// What to search for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Goal {
    /// The blocking to plan for.
    pub block: BlockPolicy,
    /// The most moves to look ahead.
    pub max_depth: Option<u8>,
    /// If every move turns out to lose, keep those that looked best before. With more than two
    /// seats a loss takes a conspiracy, and real opponents seldom conspire.
    pub is_hopeful: bool,
    /// One best move will do.
    pub ignores_ties: bool,
}

impl Goal {
    /// Every best move, with no blocking and no limit on depth.
    pub const PLAIN: Goal =
        Goal { block: BlockPolicy::Off, max_depth: None, is_hopeful: false, ignores_ties: false };
}

/// A move at the root, and the positions that have been spent on it.
#[derive(Clone, Copy)]
struct Choice {
    mv: Move,
    work: u64,
}

pub(crate) struct Tree<'a, M: Model> {
    walk: Walk<'a, M>,
    goal: Goal,
    /// The best so far is first.
    choices: Vec<Choice>,
    best: Vec<Move>,
    /// The score and the depth of the last search that finished.
    score: Score,
    depth: u8,
    /// Whether that search needed no guess.
    saw_the_end: bool,
}

impl<'a, M: Model> Tree<'a, M> {
    /// A search for the best of the moves `among`.
    pub fn new(model: &'a M, root: M::Node, among: &[Move], goal: Goal) -> Tree<'a, M> {
        let mut walk = Walk::new(model, root, goal.block, goal.max_depth);
        let (mut moves, mut unlisted) = (Vec::new(), BTreeSet::from_iter(among));
        let is_attacked = matches!(
            model.foresee(&walk.node, walk.horizon),
            Foresight::Open { is_attacked: true, .. }
        );
        let likeliest = (goal.block == BlockPolicy::Off).then(|| walk.wanted(is_attacked));
        for wanted in likeliest.into_iter().chain([Wanted::All]) {
            let mut list = walk.list(wanted);
            moves.extend(list.take_all().filter(|mv| unlisted.remove(mv)));
            walk.recycle(list);
        }
        // Under blocking a later win would score as much as one that is there for the taking.
        let mut wins = |&mv: &Move| wins_at_once(model, &mut walk.node, mv);
        let mut best = Vec::from_iter(moves.first().copied());
        if goal.block != BlockPolicy::Off && best.iter().any(&mut wins) {
            moves.retain(wins);
            best.clone_from(&moves);
        }
        let choices = moves.into_iter().map(|mv| Choice { mv, work: 0 }).collect();
        Tree { walk, goal, choices, best, score: 0, depth: 0, saw_the_end: false }
    }

    /// The moves with the best score so far.
    pub fn best(&self) -> &[Move] {
        &self.best
    }

    /// The moves that it chooses from, the likeliest to be best first.
    pub fn choices(&self) -> Vec<Move> {
        self.choices.iter().map(|choice| choice.mv).collect()
    }

    /// The last score that a search finished with, in the units of the model's estimate.
    pub fn score(&self) -> i32 {
        self.score
    }

    /// The depth of the last search that finished.
    pub fn depth(&self) -> u8 {
        self.depth
    }

    /// What is proven so far, under the blocking that it plans for.
    pub fn value(&self) -> Value {
        let has_coin = self.goal.block != BlockPolicy::Off;
        let least_win = if has_coin { WIN } else { LEAST_WIN };
        match self.score {
            score if score >= least_win => Value::Win,
            score if score <= -least_win => Value::Loss,
            _ if self.saw_the_end && !has_coin => Value::Draw,
            _ => Value::Unknown,
        }
    }

    /// The last score that a search finished with, from -1 for a loss to 1 for a win.
    pub fn lead(&self) -> f64 {
        let is_share = self.goal.block != BlockPolicy::Off || self.is_decided();
        f64::from(if is_share { self.score } else { as_share(self.score) }) / f64::from(WIN)
    }

    /// The moves until the game is won or lost, once it is certain that there is no quicker way.
    pub fn moves_to_win(&self) -> Option<u32> {
        let moves = (WIN - self.score.abs()) as u32;
        (self.is_decided() && (self.saw_the_end || moves <= self.depth.into())).then_some(moves)
    }

    /// Whether a deeper search could change nothing, or is not allowed.
    pub fn is_finished(&self) -> bool {
        let is_selective = self.walk.pruning.is_some();
        let deepest = self.walk.horizon.min(self.walk.model.moves_left(&self.walk.node));
        self.choices.is_empty()
            || self.saw_the_end
            || u32::from(self.depth) >= deepest.min(MAX_DEPTH.into())
            || self.moves_to_win().is_some()
            || self.is_decided() && (is_selective || self.has_given_up())
    }

    fn is_decided(&self) -> bool {
        matches!(self.value(), Value::Win | Value::Loss)
    }

    fn has_given_up(&self) -> bool {
        self.goal.is_hopeful && self.value() == Value::Loss
    }

    /// From now on, chooses among `moves`. What it has found stays, as far as it still holds.
    pub fn choose_among(&mut self, moves: &[Move]) {
        self.choices.retain(|choice| moves.contains(&choice.mv));
        let kept = self.choices.len();
        for &mv in moves {
            if self.choices.iter().all(|choice| choice.mv != mv) {
                self.choices.push(Choice { mv, work: 0 });
            }
        }
        self.best.retain(|mv| moves.contains(mv));
        if self.best.is_empty() || self.choices.len() > kept {
            self.best = self.choices.iter().take(1).map(|choice| choice.mv).collect();
            (self.score, self.depth, self.saw_the_end) = (0, 0, false);
        }
    }

    /// Searches deeper and deeper. If the budget ends first, a later call resumes.
    pub fn deepen(&mut self, budget: &mut Budget<'_>) {
        self.deepen_to(MAX_DEPTH, budget);
    }

    fn deepen_to(&mut self, most: u8, budget: &mut Budget<'_>) {
        while !self.is_finished()
            && self.depth < most
            && self.rank(i32::from(self.depth) + 1, ALL_SCORES, budget).is_ok()
        {
            self.depth += 1;
        }
    }

    /// Finds the best moves as well as `budget` allows.
    pub fn decide(&mut self, budget: &mut Budget<'_>) {
        self.deepen_to(GLANCE, budget);
        let Walk { model, node, horizon, .. } = &self.walk;
        let has_coin = self.goal.block != BlockPolicy::Off;
        // With no coin, sharpening finds the other moves that win.
        let is_settled = self.saw_the_end || self.is_decided() && !has_coin;
        let moves_left = model.moves_left(node);
        if !is_settled && model.is_endgame(node) && moves_left <= *horizon {
            // Under blocking an exact answer is much the better one, so it gets more of the budget.
            let kept = budget.left() / if has_coin { 4 } else { 2 };
            let exact = |budget: &mut Budget<'_>| self.rank_exactly(WHOLE_GAME, ALL_SCORES, budget);
            if budget.within(budget.left() - kept, exact).is_ok() {
                self.depth = moves_left as u8;
                return;
            }
        }
        self.deepen(budget);
        self.sharpen(budget);
    }

    /// Works until the value is proven, or the budget ends.
    ///
    /// A selective search finds a short win that a depth-first one would walk past, but only an
    /// exact one can prove a draw. So the two take turns of growing length.
    pub fn prove(&mut self, first_turn: u64, budget: &mut Budget<'_>) {
        let mut turn = first_turn;
        let is_selective = self.walk.pruning.is_some();
        // A selective search can reach the end of the game and still have proven nothing.
        let goes_on = |tree: &Self| match is_selective {
            true => tree.value() == Value::Unknown && !tree.choices.is_empty(),
            false => !tree.is_finished(),
        };
        while goes_on(self) && !budget.is_spent() {
            if is_selective {
                let guess = self.best.clone();
                let exact = |part: &mut Budget<'_>| self.rank_exactly(WHOLE_GAME, ANY_RESULT, part);
                if budget.within(turn, exact).is_ok() {
                    // Within that window, a win or a loss may be faster than its score says.
                    self.saw_the_end = !self.is_decided();
                    break;
                }
                self.best = guess;
            }
            budget.within(turn, |part| self.deepen(part));
            turn = turn.saturating_mul(2);
        }
        self.sharpen(budget);
    }

    /// Turns a selective search's win or loss into the fastest win or the slowest loss, if that is
    /// cheap.
    fn sharpen(&mut self, budget: &mut Budget<'_>) {
        let Some(pruning) = self.walk.pruning else { return };
        if !self.is_decided() || self.goal.block != BlockPolicy::Off || self.has_given_up() {
            return;
        }
        if self.value() == Value::Loss && self.depth > GLANCE {
            self.resist();
        }
        let depth = (WIN - self.score.abs() - pruning.foreseen_moves as i32).max(1);
        let proven = (self.score, self.best.clone());
        let sharper =
            budget.within(SHARPENING_NODES, |it| self.rank_exactly(depth, ALL_SCORES, it));
        if sharper.is_err() || !self.is_decided() {
            (self.score, self.best) = proven;
        }
    }

    /// As [`Tree::rank`], skipping no move that could matter.
    fn rank_exactly(
        &mut self,
        depth: i32,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Result<(), OutOfBudget> {
        let pruning = self.walk.pruning.take();
        let ranked = self.rank(depth, window, budget);
        self.walk.pruning = pruning;
        ranked
    }

    /// Searches every choice `depth` moves deep, and keeps the best score and the moves that have it.
    fn rank(
        &mut self,
        depth: i32,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Result<(), OutOfBudget> {
        let tolerance = if self.goal.block == BlockPolicy::Off { 0 } else { coin::TOLERANCE };
        // Searching from just below the best so far tells a tie from a worse move.
        let slack = if self.goal.ignores_ties { 0 } else { tolerance + 1 };
        let width = self.walk.pruning.map_or(usize::MAX, |pruning| pruning.first_moves);
        let (mut top, mut best, guesses_before) = (-2 * WIN, Vec::new(), self.walk.guesses);
        for index in 0..self.choices.len() {
            if top >= window.high {
                break;
            } else if index >= width && top > -LEAST_WIN {
                self.walk.guesses += 1;
                break;
            }
            let (mv, left) = (self.choices[index].mv, window.raised(top - slack));
            let Ok(score) = self.try_choice(index, depth, left, budget) else {
                if index > 0 && top <= -LEAST_WIN {
                    self.resist();
                } else if index > 0 && best.iter().all(|mv| !self.best.contains(mv)) {
                    // A move that has beaten the favourite counts, though this search is cut short.
                    self.best = best;
                }
                return Err(OutOfBudget);
            };
            if score > top + tolerance {
                (top, best) = (score, vec![mv]);
                self.choices[..=index].rotate_right(1);
            } else if score > left.low {
                best.push(mv);
            }
        }
        (self.score, self.saw_the_end) = (top, self.walk.guesses == guesses_before);
        if !self.has_given_up() || self.depth == 0 {
            self.best = best;
        }
        Ok(())
    }

    /// The score of the choice at `index`. Any but the first is likely to be below `window`.
    fn try_choice(
        &mut self,
        index: usize,
        depth: i32,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Searched {
        let (mv, at, spent_before) =
            (self.choices[index].mv, Location { ply: 0, depth }, budget.spent());
        let mut searched = Ok(window.high);
        if index > 0 && depth > 1 && window.high > window.low + 1 {
            searched = self.walk.after(mv, at, Window::above(window.low), budget);
        }
        if searched.as_ref().is_ok_and(|&bound| bound > window.low) {
            searched = self.walk.after(mv, at, window, budget);
        }
        let weight = if searched.is_ok() { 1 } else { UNFINISHED_WORK };
        self.choices[index].work += weight * (budget.spent() - spent_before);
        searched
    }

    /// Makes best the move that was hardest to refute, for when all that were tried lose. It is the
    /// one whose refutation an opponent is most likely to miss.
    fn resist(&mut self) {
        // `max_by_key` gives the last of equals, and the first is the more promising.
        let hardest = self.choices.iter().rev().max_by_key(|choice| choice.work);
        self.best = hardest.into_iter().map(|choice| choice.mv).collect();
    }
}

/// An estimate as a share of a win, so that the mean of two scores is a score.
fn as_share(estimate: Score) -> Score {
    let lead = i64::from(estimate);
    (lead * i64::from(WIN) / (lead.abs() + i64::from(CLEAR_LEAD))) as Score
}
