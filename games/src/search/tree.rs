//! The tree of any game, searched one move deeper each time until the budget is spent.
//!
//! Every score is for the seat that moves at the top. On its turns the best score is taken, and
//! on anyone else's the worst. So a seat may move twice in a row, and there may be more than two.

use std::collections::HashMap;

use super::Value;
use crate::core::{Ending, Position, Situation};
use crate::{Move, Seat};

/// A win scores this, less the moves that it takes. That is far above any estimate.
const WIN: i32 = 1_000_000;
const LEAST_WIN: i32 = WIN / 2;

/// The depth of a search that reached the end of every line that it followed.
const TO_THE_END: u32 = u32::MAX;

/// The most positions that are remembered, in about 40 MB.
const MAX_REMEMBERED: usize = 900_000;

/// `stop` may read a clock, so it is asked only once in this many positions.
const STOP_EVERY: u64 = 256;

/// How far one search may go.
#[derive(Debug, Clone, Copy)]
pub(super) struct Limits {
    pub nodes: u64,
    pub depth: Option<u8>,
}

/// What a search found.
pub(super) struct Ranking {
    /// The moves with the best score, in ascending order.
    pub best: Vec<Move>,
    pub value: Value,
    pub nodes: u64,
    pub interrupted: bool,
}

/// The budget is spent, or the search was told to stop.
struct OutOfBudget;

/// The scores that still matter: those above `low` and below `high`.
#[derive(Clone, Copy)]
struct Window {
    low: i32,
    high: i32,
}

/// What an earlier visit to a position found: its score is from `least` to `most`.
#[derive(Clone, Copy)]
struct Visit {
    depth: u32,
    least: i32,
    most: i32,
    best: Move,
}

pub(super) struct Tree<'a> {
    top: &'a Situation<'a>,
    limits: Limits,
    stop: &'a dyn Fn() -> bool,
    /// By position, mover and the moves from the top, which the score of a win depends on.
    visits: HashMap<(u64, Seat, u32), Visit>,
    nodes: u64,
    /// How many scores so far have rested on an estimate. Only one that does not is exact.
    estimates: u64,
    interrupted: bool,
}

impl<'a> Tree<'a> {
    pub fn new(top: &'a Situation<'a>, limits: Limits, stop: &'a dyn Fn() -> bool) -> Tree<'a> {
        let visits = HashMap::new();
        Tree { top, limits, stop, visits, nodes: 0, estimates: 0, interrupted: false }
    }

    /// Finds the best of `moves`, by the deepest search that the limits let finish.
    pub fn rank(mut self, mut moves: Vec<Move>) -> Ranking {
        let (mut best, mut value) = (moves.clone(), Value::Unknown);
        for depth in 1..=self.limits.depth.map_or(u32::MAX, u32::from) {
            let estimates_before = self.estimates;
            let Ok((score, found)) = self.best_at(&moves, depth) else { break };
            value = match score {
                LEAST_WIN.. => Value::Win,
                _ if score <= -LEAST_WIN => Value::Loss,
                _ if self.estimates == estimates_before => Value::Draw,
                _ => Value::Unknown,
            };
            best = found;
            if value != Value::Unknown {
                break;
            }
            moves.sort_by_key(|mv| !best.contains(mv));
        }
        best.sort_unstable();
        Ranking { best, value, nodes: self.nodes, interrupted: self.interrupted }
    }

    /// The best score of `moves` when looking `depth` moves ahead, and the moves that have it.
    fn best_at(&mut self, moves: &[Move], depth: u32) -> Result<(i32, Vec<Move>), OutOfBudget> {
        let (mut top_score, mut best) = (-WIN, Vec::new());
        for &mv in moves {
            // One below the best so far, so that a tie is told from a worse move.
            let window = Window { low: top_score - 1, high: WIN };
            let score = self.after(self.top.position, self.top.mover, mv, 1, depth - 1, window)?;
            if score > top_score {
                top_score = score;
                best.clear();
            }
            if score == top_score {
                best.push(mv);
            }
        }
        Ok((top_score, best))
    }

    /// The score once `mover` has played `mv`, which is move number `ply` from the top.
    fn after(
        &mut self,
        position: &dyn Position,
        mover: Seat,
        mv: Move,
        ply: u32,
        depth: u32,
        window: Window,
    ) -> Result<i32, OutOfBudget> {
        self.count_node()?;
        let mut position = position.boxed();
        if let Ok(Some(Ending { winner, .. })) = position.play(mv, mover) {
            let win = WIN - ply as i32;
            return Ok(winner.map_or(0, |seat| if seat == self.top.mover { win } else { -win }));
        }
        if depth == 0 {
            self.estimates += 1;
            return Ok(position.estimate(self.top.mover).into());
        }
        self.search(&*position, position.next_mover(mover, self.top.active), ply, depth, window)
    }

    /// The score with `mover` to move. One outside `window` is only a bound.
    fn search(
        &mut self,
        position: &dyn Position,
        mover: Seat,
        ply: u32,
        depth: u32,
        window: Window,
    ) -> Result<i32, OutOfBudget> {
        let key = (position.fingerprint(), mover, ply);
        let earlier = self.visits.get(&key).copied();
        if let Some(visit) = earlier
            && let Some(score) = visit.settles(depth, window)
        {
            self.estimates += u64::from(visit.depth != TO_THE_END);
            return Ok(score);
        }
        let mut moves = Vec::new();
        position.moves_into(mover, &mut moves);
        // The move that was best last time is the likeliest to cut the others off.
        moves.sort_by_key(|&mv| earlier.is_none_or(|visit| visit.best != mv));

        let (is_ours, estimates_before) = (mover == self.top.mover, self.estimates);
        let (mut left, mut best) = (window, None);
        for mv in moves {
            let score = self.after(position, mover, mv, ply + 1, depth - 1, left)?;
            if best.is_none_or(|(old, _)| if is_ours { score > old } else { score < old }) {
                best = Some((score, mv));
            }
            if is_ours {
                left.low = left.low.max(score);
            } else {
                left.high = left.high.min(score);
            }
            if left.low >= left.high {
                break;
            }
        }
        let Some((score, best)) = best else { return Ok(0) };
        if earlier.is_some() || self.visits.len() < MAX_REMEMBERED {
            let depth = if self.estimates == estimates_before { TO_THE_END } else { depth };
            let least = if score > window.low { score } else { -WIN };
            let most = if score < window.high { score } else { WIN };
            self.visits.insert(key, Visit { depth, least, most, best });
        }
        Ok(score)
    }

    fn count_node(&mut self) -> Result<(), OutOfBudget> {
        self.interrupted = self.nodes % STOP_EVERY == STOP_EVERY - 1 && (self.stop)();
        if self.interrupted || self.nodes >= self.limits.nodes {
            return Err(OutOfBudget);
        }
        self.nodes += 1;
        Ok(())
    }
}

impl Visit {
    /// The score, if this visit makes a search to `depth` within `window` needless.
    fn settles(self, depth: u32, window: Window) -> Option<i32> {
        if self.depth < depth {
            None
        } else if self.least >= window.high || self.least == self.most {
            Some(self.least)
        } else {
            (self.most <= window.low).then_some(self.most)
        }
    }
}
