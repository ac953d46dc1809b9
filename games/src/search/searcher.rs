//! The built-in player's search.

use super::engine::{Engine, Task, Verdict};
use super::memo::Memo;
use super::view::View;
use super::{Situation, budget, is_hopeless};
use crate::{BlockPolicy, LineRules, Move};

/// How hard to search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// The most positions to visit for one move. `None` takes a budget that follows from the
    /// rules and `move_time_ms`, never from the machine.
    pub nodes: Option<u64>,
    /// The most moves to look ahead.
    pub depth: Option<u8>,
    /// Ignore future blocks, and keep every move that has the best score.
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
///
/// Unless it is interrupted, an answer depends only on the rules, the options and the situation.
#[derive(Debug)]
pub struct Searcher {
    engine: Engine,
    task: Task,
    memo: Memo<Verdict>,
}

impl Searcher {
    /// A searcher for `rules`. It allocates nothing until it is used.
    pub fn new(rules: LineRules, options: Options) -> Searcher {
        let Options { nodes, depth, plain, move_time_ms } = options;
        let task = Task {
            nodes: nodes.unwrap_or_else(|| budget::for_player(&rules, move_time_ms)),
            depth,
            block: if plain { BlockPolicy::Off } else { rules.block },
            stubborn: !plain && rules.block == BlockPolicy::Off,
        };
        Searcher { engine: Engine::new(rules), task, memo: Memo::new() }
    }

    /// Finds the best moves. `stop` is polled now and then, and ends the search early.
    ///
    /// On a board that the rules do not describe, every legal move counts as best.
    pub fn analyse(&mut self, situation: &Situation, stop: &dyn Fn() -> bool) -> Analysis {
        if !self.engine.fits(situation) {
            let best = situation.legal().collect();
            return Analysis { best, proven_loss: false, nodes: 0, interrupted: false };
        }
        let view = View::new(situation);
        let verdict = self.memo.get(&view).unwrap_or_else(|| {
            let rules = &self.engine.rules;
            let mut verdict = self.engine.search(&view, view.legal(), self.task, stop);
            // A loss that was found by ignoring the coin proves nothing.
            verdict.lost &= self.task.block == rules.block;
            verdict.lost |= is_hopeless(rules, situation);
            if !verdict.interrupted {
                self.memo.insert(&view, verdict);
            }
            verdict
        });
        let Verdict { best, lost, nodes, interrupted } = verdict;
        Analysis { best: view.moves(&best), proven_loss: lost, nodes, interrupted }
    }
}
