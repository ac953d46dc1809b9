//! The player, the blocker and the solver of a game that has no search of its own.

use super::tree::{Limits, Tree};
use super::{Analysis, Options, Solution, Value};
use crate::core::{Search, Situation};
use crate::{BlockPolicy, Move};

/// The most positions that the player and the blocker visit for one move, by default.
const PLAYER_NODES: u64 = 200_000;
const BLOCKER_NODES: u64 = 20_000;

/// The player's positions for each millisecond on its clock. At 2 µs each they take a tenth of
/// it, which leaves room for a machine that is slow or busy.
const NODES_A_MILLISECOND: u64 = 50;

/// Alpha-beta over [`Position`](crate::core::Position) alone.
pub(crate) struct GeneralSearch(Limits);

impl GeneralSearch {
    pub fn new(options: Options) -> GeneralSearch {
        let clock_ms = options.move_time_ms.filter(|&ms| ms > 0).unwrap_or(u64::MAX);
        let affordable = clock_ms.saturating_mul(NODES_A_MILLISECOND).min(PLAYER_NODES);
        GeneralSearch(Limits { nodes: options.nodes.unwrap_or(affordable), depth: options.depth })
    }
}

impl Search for GeneralSearch {
    fn analyse(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Analysis {
        let ranking = Tree::new(situation, self.0, stop).rank(situation.legal());
        // The tree ignores the coin, and takes all opponents for allies.
        let is_exact = situation.active.len() == 2 && situation.rules.block == BlockPolicy::Off;
        Analysis {
            proven_loss: (is_exact && ranking.value == Value::Loss) || is_hopeless(situation),
            best: ranking.best,
            nodes: ranking.nodes,
            interrupted: ranking.interrupted,
        }
    }
}

/// With more than two players only a win is a proof, since the others need not be allies.
pub(crate) fn solve(situation: &Situation<'_>, nodes: u64) -> Solution {
    let limits = Limits { nodes, depth: None };
    let ranking = Tree::new(situation, limits, &|| false).rank(situation.legal());
    let is_proof = situation.active.len() == 2 || ranking.value == Value::Win;
    let value = if is_proof { ranking.value } else { Value::Unknown };
    Solution { value, best: ranking.best.first().copied(), nodes: ranking.nodes }
}

/// The best of the moves that may be blocked.
pub(crate) fn best_blocks(situation: &Situation<'_>) -> Vec<Move> {
    let candidates = situation.position.block_candidates(situation.mover, BlockPolicy::Best);
    let limits = Limits { nodes: BLOCKER_NODES, depth: None };
    Tree::new(situation, limits, &|| false).rank(candidates).best
}

pub(crate) fn is_hopeless(situation: &Situation<'_>) -> bool {
    situation.legal().into_iter().all(|mv| loses_at_once(situation, mv))
}

/// Whether `mv` gives the game to another player, or lets the next one take it.
fn loses_at_once(situation: &Situation<'_>, mv: Move) -> bool {
    let Situation { rules, position, mover, active, .. } = *situation;
    let mut after = position.boxed();
    if let Ok(Some(ending)) = after.play(mv, mover) {
        return ending.winner.is_some_and(|winner| winner != mover);
    }
    let (next, mut replies) = (after.next_mover(mover, active), Vec::new());
    after.moves_into(next, &mut replies);
    // The referee blocks one move, and never an only one.
    let may_block = rules.block != BlockPolicy::Off && replies.len() > 1;
    let wins = replies.iter().filter(|&&reply| after.wins_at_once(reply, next)).count();
    next != mover && wins > usize::from(may_block)
}
