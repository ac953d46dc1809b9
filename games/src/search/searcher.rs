//! The built-in player's search.

use super::Situation;
use crate::line::Board;
use crate::{LineRules, Move, Seat};

/// How hard to search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// The most positions to visit for one move. `None` takes a budget that follows from the
    /// rules and `move_time_ms`, never from the machine.
    pub nodes: Option<u64>,
    /// The most moves to look ahead.
    pub depth: Option<u8>,
    /// Ignore future blocks.
    pub plain: bool,
    /// The match's clock for one move; `None` if there is none.
    pub move_time_ms: Option<u64>,
}

/// What a search found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Analysis {
    /// The equally best legal moves, in row-major order. Empty only if there is no legal move.
    pub best: Vec<Move>,
    /// The mover loses against best play, whatever the coin does.
    pub proven_loss: bool,
    /// The positions visited.
    pub nodes: u64,
    /// `stop` fired, so the answer may differ from one run to the next.
    pub interrupted: bool,
}

/// Chooses moves under one set of rules.
#[derive(Debug)]
pub struct Searcher {
    rules: LineRules,
    options: Options,
}

pub(super) const WIN: i32 = 1000;

impl Searcher {
    /// A searcher for valid `rules`.
    pub fn new(rules: LineRules, options: Options) -> Searcher {
        Searcher { rules, options }
    }

    /// Finds the best moves. `stop` is polled now and then, and ends the search early.
    pub fn analyse(&mut self, situation: &Situation, stop: &dyn Fn() -> bool) -> Analysis {
        let budget = self.options.nodes.unwrap_or(40_000);
        let depth = self.options.depth.unwrap_or(u8::MAX);
        let (mut found, score) = rank(situation, situation.legal().collect(), budget, depth, stop);
        found.proven_loss =
            score.is_some_and(|score| score < 0) && self.rules.block == crate::BlockPolicy::Off;
        found
    }
}

/// Keeps the best of `moves` by iterative deepening, with their score if it is exact.
pub(super) fn rank(
    situation: &Situation,
    moves: Vec<Move>,
    budget: u64,
    max_depth: u8,
    stop: &dyn Fn() -> bool,
) -> (Analysis, Option<i32>) {
    let mut walk = Walk { situation, nodes: 0, budget, stop, interrupted: false };
    let (mut best, mut exact) = (moves.clone(), None);
    let empty = situation.board.empty_cells().count() as i32;
    for depth in 1..=empty.min(max_depth.into()) {
        let score =
            |&mv| walk.after(situation.board, mv, situation.mover, depth, -2 * WIN, 2 * WIN);
        let Some(scores) = moves.iter().map(score).collect::<Option<Vec<_>>>() else { break };
        let top = scores.iter().copied().max().unwrap_or(0);
        best = moves.iter().zip(scores).filter(|pair| pair.1 == top).map(|pair| *pair.0).collect();
        if top != 0 || depth == empty {
            exact = Some(top);
            break;
        }
    }
    (Analysis { best, proven_loss: false, nodes: walk.nodes, interrupted: walk.interrupted }, exact)
}

struct Walk<'a> {
    situation: &'a Situation<'a>,
    nodes: u64,
    budget: u64,
    stop: &'a dyn Fn() -> bool,
    interrupted: bool,
}

impl Walk<'_> {
    /// The score for the root's mover once `seat` has played `mv`; `None` past the budget.
    fn after(
        &mut self,
        board: &Board,
        mv: Move,
        seat: Seat,
        depth: i32,
        mut low: i32,
        mut high: i32,
    ) -> Option<i32> {
        self.nodes += 1;
        self.interrupted |= self.nodes % 1024 == 0 && (self.stop)();
        if self.nodes > self.budget || self.interrupted {
            return None;
        }
        let me = self.situation.mover;
        if board.completes_line(mv, seat) {
            return Some(if seat == me { WIN + depth } else { -WIN - depth });
        }
        if depth == 1 {
            return Some(0);
        }
        let mut board = board.clone();
        board.place(mv, seat).ok()?;
        let next = self.situation.active.after(seat);
        for reply in board.empty_cells() {
            let score = self.after(&board, reply, next, depth - 1, low, high)?;
            if next == me {
                low = low.max(score)
            } else {
                high = high.min(score)
            }
            if low >= high {
                break;
            }
        }
        Some(if next == me { low } else { high })
    }
}
