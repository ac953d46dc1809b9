//! The search under blocking: expectimax. A score is P(win) − P(loss), with [`WIN`] standing for 1.
//!
//! A block matters only when it falls on the mover's best move, and then the mover plays its
//! second best. So a turn is worth `best − (best − second) / odds`, where the best move is
//! blocked one time in `odds`. That is never more than `best`, which lets alpha-beta prune, and
//! the second best is often not needed at all.

use super::walk::{Found, Location, Walk};
use super::{ALL_SCORES, Score, Searched, WIN, as_share};
use crate::search::budget::{Budget, OutOfBudget};
use crate::search::model::{BlockRisk, Foresight, LateMove, Model, Wanted};
use crate::search::move_list::MoveList;
use crate::search::window::Window;
use crate::{BlockPolicy, Move};

/// Each turn's division rounds by less than 1, so scores that are this close are equal.
pub(super) const TOLERANCE: Score = 18;

/// A turn that is being searched.
struct Turn {
    at: Location,
    moves: MoveList,
    /// The move to try before those.
    first: Option<Move>,
}

impl Turn {
    fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        let (mut moves, first) = (self.moves.clone(), self.first);
        let listed = std::iter::from_fn(move || Some(moves.take_best()?.0));
        first.into_iter().chain(listed.filter(move |&mv| Some(mv) != first))
    }
}

impl<M: Model> Walk<'_, M> {
    /// The node's score before its coin is tossed.
    pub(super) fn search_with_coin(
        &mut self,
        at: Location,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Searched {
        let forced = match self.model.foresee(&self.node, self.horizon - at.ply) {
            Foresight::Won(winner, _) => return Ok(self.won_by(winner, at.ply)),
            Foresight::Forced(mv) => Some(mv),
            Foresight::Open { .. } => None,
        };
        if window.low >= WIN || window.high <= -WIN {
            return Ok(if window.low >= WIN { WIN } else { -WIN });
        } else if at.depth <= 0 {
            return Ok(as_share(self.estimate()));
        }
        self.remembering(at, window, budget, |walk, first, budget| {
            let turn = Turn { at, moves: walk.list(Wanted::All), first: forced.or(first) };
            let found = match forced {
                Some(mv) => {
                    let score = walk.after(mv, at, Window { high: WIN, ..window }, budget)?;
                    (walk.risk_block(&turn, (score, mv), window, budget)?, None)
                }
                None => walk.choose(&turn, window, budget)?,
            };
            walk.recycle(turn.moves);
            Ok(found)
        })
    }

    /// The worth of a turn, and its best move.
    fn choose(&mut self, turn: &Turn, window: Window, budget: &mut Budget<'_>) -> Found {
        let mut best = (ALL_SCORES.low, Move(0, 0));
        for (tried, mv) in (0..).zip(turn.moves()) {
            if best.0 == WIN || self.has_tried_enough(turn, tried, best.0) {
                break;
            }
            let open = Window { low: window.low.max(best.0), high: WIN };
            let score = self.after(mv, turn.at, open, budget)?;
            if score > best.0 {
                best = (score, mv);
                // Aiming for this move may be good enough, whether or not a better one exists.
                if score >= window.high {
                    let worth =
                        self.risk_block(turn, best, Window::above(window.high - 1), budget)?;
                    if worth >= window.high {
                        return Ok((worth, Some(mv)));
                    }
                }
            }
        }
        Ok((self.risk_block(turn, best, window, budget)?, Some(best.1)))
    }

    /// The worth of aiming for `mv`, which scores `score`, given that it may be blocked.
    fn risk_block(
        &mut self,
        turn: &Turn,
        (score, mv): (Score, Move),
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Searched {
        // An only move is never blocked.
        if score <= window.low || score == -WIN || turn.moves.len() == 1 {
            return Ok(score);
        }
        let Some(lots) = self.lots_with(mv, turn.at, budget)? else { return Ok(score) };
        let odds = 2 * lots as i64;
        let second_for = |worth: Score| i64::from(score) - i64::from(score - worth) * odds;
        let bounded = |second: i64| second.clamp((-WIN - 1).into(), score.into()) as Score;
        let needed =
            Window { low: bounded(second_for(window.low)), high: bounded(second_for(window.high)) };
        let mut second = -WIN;
        for (tried, other) in (0..).zip(turn.moves().filter(|&other| other != mv)) {
            if second >= needed.high || self.has_tried_enough(turn, tried, second) {
                break;
            }
            second = second.max(self.after(other, turn.at, needed.raised(second), budget)?);
        }
        Ok(score - (i64::from(score - second.min(score)) / odds) as Score)
    }

    /// A selective search tries only the likeliest moves, unless they all lose for certain.
    fn has_tried_enough(&mut self, turn: &Turn, tried: i32, best: Score) -> bool {
        let late = LateMove { depth: turn.at.depth, tried, priority: 0 };
        let is_enough =
            best > -WIN && self.pruning.is_some_and(|it| (it.reduction)(late).is_none());
        self.guesses += u64::from(is_enough);
        is_enough
    }

    /// Among how many moves the blocker would draw lots, if `mv` is one of them.
    fn lots_with(
        &mut self,
        mv: Move,
        at: Location,
        budget: &mut Budget<'_>,
    ) -> Result<Option<usize>, OutOfBudget> {
        match self.model.block_risk(&mut self.node, mv, self.block) {
            BlockRisk::None => Ok(None),
            BlockRisk::OneOf(lots) => Ok(Some(lots)),
            // A selective search cannot afford the blocker's own.
            BlockRisk::AmongBest(_) if self.pruning.is_some() => {
                self.guesses += 1;
                Ok(Some(2))
            }
            BlockRisk::AmongBest(candidates) => {
                // The blocker searches as if there were no blocking.
                let block = std::mem::replace(&mut self.block, BlockPolicy::Off);
                let lots = self.ties_with(mv, &candidates, at, budget);
                self.block = block;
                lots
            }
        }
    }

    /// How many of the `candidates` are as good as `mv`, if none is better.
    fn ties_with(
        &mut self,
        mv: Move,
        candidates: &[Move],
        at: Location,
        budget: &mut Budget<'_>,
    ) -> Result<Option<usize>, OutOfBudget> {
        let (own, mut ties) = (self.after(mv, at, ALL_SCORES, budget)?, 0);
        for &other in candidates {
            let score = self.after(other, at, Window { low: own - 1, high: own + 1 }, budget)?;
            if score > own {
                return Ok(None);
            }
            ties += usize::from(score == own);
        }
        Ok(Some(ties))
    }
}
