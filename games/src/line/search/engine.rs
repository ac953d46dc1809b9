//! Picks the search that fits a position, for the player and the blocker alike.

use super::cells::Cells;
use super::grid::Grid;
use super::root::Root;
use super::walk::{Score, WIN, Walk};
use super::{crowd, duel, expectimax};
use crate::BlockPolicy;
use crate::search::budget::Budget;

/// The most positions to visit when only one move avoids losing at once.
const FORCED_NODES: u64 = 5_000;

/// What to search for.
#[derive(Debug, Clone, Copy)]
pub struct Task {
    pub nodes: u64,
    pub depth: Option<u8>,
    /// The blocking to plan for.
    pub block: BlockPolicy,
    /// Count on opponents' mistakes: among moves that lose equally fast, and among equal moves
    /// at a larger table, keep only those on the most open lines.
    pub stubborn: bool,
    /// Search even a forced move in full.
    pub needs_score: bool,
}

/// What a search found, in the cells of its grid.
#[derive(Debug, Clone, Copy, Default)]
pub struct Finding {
    pub best: Cells,
    /// With two players, the mover loses under the blocking that was planned for.
    pub lost: bool,
    /// The score of the best moves, in the units of the search that was used.
    pub score: Score,
    /// Whether that score rests on no guess.
    pub is_certain: bool,
    /// The deepest search that finished.
    pub depth: usize,
    pub nodes: u64,
    pub interrupted: bool,
}

/// Finds the best of the moves `among`.
pub fn search(grid: Grid, mut among: Cells, task: Task, stop: &dyn Fn() -> bool) -> Finding {
    let wins = grid.holes(0, 1) & among;
    if among.is_empty() || !wins.is_empty() {
        let (is_certain, unsearched) = (!wins.is_empty(), Finding::default());
        return Finding {
            best: wins,
            score: WIN,
            is_certain,
            depth: is_certain.into(),
            ..unsearched
        };
    }
    let two_players = grid.players() == 2;
    let mut nodes = task.nodes;
    let stops = grid.holes(1, 1) & among;
    if !stops.is_empty() && !two_players {
        (among, nodes) = (stops, if task.needs_score { nodes } else { 0 });
    } else if !stops.is_empty() && task.block == BlockPolicy::Off && !task.needs_score {
        // The move is forced. All that is left to learn is whether it loses.
        nodes = nodes.min(FORCED_NODES);
    }

    let order = if task.block == BlockPolicy::Off && grid.is_gomoku() {
        grid.gomoku_order(0, &among)
    } else {
        grid.order(0, &among, None)
    };
    let mut root = Root::new(&grid, order);
    let mut walk = Walk::new(grid, Budget::new(nodes, stop), task.depth);
    let score = match (task.block, two_players) {
        (BlockPolicy::Off, true) => duel::decide(&mut root, &mut walk),
        (BlockPolicy::Off, false) => {
            crowd::decide(&mut root, &mut walk, task.stubborn);
            None
        }
        (policy, _) => expectimax::decide(&mut root, &mut walk, policy),
    };
    let lost = two_players && score.is_some_and(|score| score <= -WIN);
    let mut best = root.best;
    if task.stubborn && (lost || !two_players) {
        best = walk.grid.hottest(0, &best);
    }
    let (score, is_certain) = (score.unwrap_or(root.score), score.is_some());
    let (nodes, interrupted) = (walk.budget.spent(), walk.budget.was_interrupted());
    Finding { best, lost, score, is_certain, depth: root.depth, nodes, interrupted }
}
