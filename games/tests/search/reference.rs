//! Minimax and expectimax for two players, with no pruning, on the rules' own board.

use std::collections::HashMap;

use games::core::Position;
use games::{BlockPolicy, Move};

use crate::positions::Turn;

/// Less one for each move that it takes, the score of a win.
pub const WIN: i32 = 100;

#[derive(Default)]
pub struct Reference {
    scores: HashMap<(Turn, usize), i32>,
    worths: HashMap<(Turn, BlockPolicy), f64>,
}

/// The moves with the highest score, and that score.
pub fn top(scored: impl IntoIterator<Item = (Move, f64)>) -> (Vec<Move>, f64) {
    let scored: Vec<_> = scored.into_iter().collect();
    let most = scored.iter().map(|pair| pair.1).fold(f64::MIN, f64::max);
    (scored.iter().filter(|pair| pair.1 > most - 1e-12).map(|pair| pair.0).collect(), most)
}

impl Reference {
    /// The minimax score of `mv`. Whatever lies more than `depth` moves ahead is a draw.
    pub fn score(&mut self, turn: &Turn, mv: Move, depth: usize) -> i32 {
        if turn.wins(mv) {
            return WIN - 1;
        }
        let next = turn.after(mv);
        let key = (next.clone(), next.moves().count().min(depth - 1));
        if key.1 == 0 {
            return 0;
        }
        let reply = self.scores.get(&key).copied().unwrap_or_else(|| {
            let best = next.moves().map(|reply| self.score(&next, reply, key.1)).max().unwrap();
            *self.scores.entry(key).or_insert(best)
        });
        reply.signum() - reply
    }

    /// The best of `moves` by minimax to the end of the game, and their score.
    pub fn best(&mut self, turn: &Turn, moves: impl Iterator<Item = Move>) -> (Vec<Move>, f64) {
        top(moves.map(|mv| (mv, self.score(turn, mv, usize::MAX).into())))
    }

    /// The cells that `policy` keeps.
    pub fn kept(&mut self, turn: &Turn, policy: BlockPolicy) -> Vec<Move> {
        self.best(turn, turn.board.block_candidates(turn.mover, policy).into_iter()).0
    }

    /// The legal moves with the highest P(win) − P(loss), and that figure.
    pub fn aware(
        &mut self,
        turn: &Turn,
        policy: BlockPolicy,
        blocked: Option<Move>,
    ) -> (Vec<Move>, f64) {
        let legal = turn.moves().filter(|&mv| Some(mv) != blocked);
        top(legal
            .map(|mv| (mv, if turn.wins(mv) { 1.0 } else { -self.worth(&turn.after(mv), policy) })))
    }

    /// P(win) − P(loss) for the mover, before its coin.
    pub fn worth(&mut self, turn: &Turn, policy: BlockPolicy) -> f64 {
        if turn.board.moves().next().is_none() {
            return 0.0;
        }
        let key = (turn.clone(), policy);
        self.worths.get(&key).copied().unwrap_or_else(|| {
            let blocks = block_odds(&self.kept(turn, policy));
            let worth = blocks.iter().map(|&(cell, odds)| odds * self.aware(turn, policy, cell).1);
            let worth = worth.sum();
            *self.worths.entry(key).or_insert(worth)
        })
    }
}

/// Each thing that the coin and the draw among `kept` can do, with its probability.
pub fn block_odds(kept: &[Move]) -> Vec<(Option<Move>, f64)> {
    let heads = kept.iter().map(|&cell| (Some(cell), 0.5 / kept.len() as f64));
    heads.chain([(None, if kept.is_empty() { 1.0 } else { 0.5 })]).collect()
}
