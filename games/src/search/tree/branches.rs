//! Which of a position's moves are tried, in what order, and how deeply.

use super::walk::{Found, Location, Walk};
use super::{LEAST_WIN, Score, WIN};
use crate::Move;
use crate::search::budget::{Budget, OutOfBudget};
use crate::search::model::{LateMove, Model, Pruning, Wanted};
use crate::search::window::Window;

/// With more depth left than this, a selective search looks on however far ahead the mover is.
const MARGIN_DEPTH: i32 = 8;

/// How many moves past its depth a selective search goes on answering attacks.
const ATTACKS_PAST_THE_END: i32 = 2;

/// From this depth on, a selective search gives a position that is new to it one move less. If it
/// mattered, a shallower search would have been there.
const NEW_POSITION_DEPTH: i32 = 4;

/// A position whose moves are being tried.
struct Branches {
    at: Location,
    window: Window,
    is_attacked: bool,
    tried: i32,
    /// The best score so far.
    score: Score,
    /// The last move to get inside the window, or else the one that did on an earlier visit.
    best: Option<Move>,
}

impl<M: Model> Walk<'_, M> {
    /// The score that a selective search gives in place of trying moves, if it ends here.
    pub(super) fn stop_short(
        &mut self,
        Location { ply, depth }: Location,
        window: Window,
        is_attacked: bool,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Score>, OutOfBudget> {
        let Some(Pruning { margin, .. }) = self.pruning else { return Ok(None) };
        let is_null_window = window.high == window.low + 1 && window.high > -LEAST_WIN;
        let may_stand = !is_attacked && (depth <= 0 || is_null_window && depth <= MARGIN_DEPTH);
        let is_leaf = depth <= if is_attacked { -ATTACKS_PAST_THE_END } else { 0 };
        let estimate = (may_stand || is_leaf).then(|| self.estimate());
        if may_stand && estimate.is_some_and(|lead| lead - margin * depth.max(0) >= window.high) {
            return Ok(estimate);
        } else if depth > 0 {
            return Ok(None);
        }
        let win = self.model.forced_win(&mut self.node, self.horizon - ply, budget)?;
        self.guesses += 1;
        Ok(win.map(|moves| WIN - (ply + moves) as Score).or(estimate))
    }

    /// Tries the mover's moves, starting with `first`, until one is good enough.
    pub(super) fn best_of(
        &mut self,
        first: Option<Move>,
        is_attacked: bool,
        at: Location,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Found {
        let mut node = Branches { at, window, is_attacked, tried: 0, score: -WIN, best: first };
        match first {
            // That move often settles it, so the others are listed only if it does not.
            Some(mv) => _ = self.try_move(&mut node, mv, 0, budget)?,
            None if self.pruning.is_some() && at.depth >= NEW_POSITION_DEPTH => node.at.depth -= 1,
            None => {}
        }
        let mut wanted = self.wanted(is_attacked);
        while node.score < window.high {
            let mut moves = self.list(wanted);
            // Like a forced move, an only move uses up no depth.
            let is_only = moves.len() == 1 && first.is_none() && self.pruning.is_none();
            node.at.depth += i32::from(is_only);
            while let Some((mv, priority)) = moves.take_best() {
                if Some(mv) != first && !self.try_move(&mut node, mv, priority, budget)? {
                    break;
                }
            }
            let is_partial = moves.is_partial;
            self.recycle(moves);
            if !is_partial || node.score > -LEAST_WIN {
                self.guesses += u64::from(is_partial);
                // If an only move were remembered, the next visit would not see that it is one.
                return Ok((node.score, node.best.filter(|_| !is_only)));
            }
            // It is not lost until the unlikely moves have been tried too.
            wanted = Wanted::Best;
        }
        Ok((node.score, node.best))
    }

    /// Searches `mv`, unless it is to be skipped. Gives whether any later move is worth trying.
    #[inline(always)]
    fn try_move(
        &mut self,
        node: &mut Branches,
        mv: Move,
        priority: i32,
        budget: &mut Budget<'_>,
    ) -> Result<bool, OutOfBudget> {
        let (mut at, mut reduction) = (node.at, 0);
        if let Some(pruning) = self.pruning {
            let is_defence = node.is_attacked && !self.model.is_forcing(&self.node, mv);
            // Nothing is skipped while all that was tried loses.
            if node.score > -LEAST_WIN {
                let late = LateMove { depth: at.depth, tried: node.tried, priority };
                let planned = (pruning.reduction)(late);
                match planned {
                    Some(moves) if at.depth > 0 || is_defence => reduction = moves,
                    _ => {
                        self.guesses += 1;
                        return Ok(planned.is_some());
                    }
                }
            }
            // There are so few defences against an attack that they use up no depth.
            at.depth += i32::from(is_defence && at.depth > 0);
        }

        // The first move is usually the best, and it is cheap to show that another is not.
        let left = node.window.raised(node.score);
        let (null_window, mut score) = (Window::above(left.low), left.high);
        if reduction > 0 {
            score = self.after(mv, at.deeper(-reduction), null_window, budget)?;
        }
        if score > left.low && node.tried > 0 && at.depth > 1 && left.high > null_window.high {
            score = self.after(mv, at, null_window, budget)?;
        }
        if score > left.low {
            score = self.after(mv, at, left, budget)?;
        }
        if score > left.low {
            node.best = Some(mv);
        }
        (node.score, node.tried) = (node.score.max(score), node.tried + 1);
        Ok(node.score < left.high)
    }
}
