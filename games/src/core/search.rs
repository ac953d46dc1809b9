//! What the built-in player, the blocker and `solve` ask of a game's search.

use super::{Position, Rules};
use crate::search::alpha_beta::{self, AlphaBeta};
use crate::search::any_game::AnyGame;
use crate::search::{Analysis, Assessment, Options, Proved, Thought, Verdict};
use crate::{BlockPolicy, Move, Seat, SeatSet};

/// A search for one match. What it does not provide is left to the general alpha-beta.
///
/// Unless it is interrupted, an answer depends only on the rules, the options and the situation.
/// That is what lets a seed repeat its games.
pub trait Search: Send {
    /// Finds the best moves. `stop` is polled now and then, and ends the search early.
    fn think(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Thought;

    /// The same, for a caller that wants only the moves.
    fn analyse(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Analysis {
        self.think(situation, stop).analysis
    }

    /// Solves a position as if there were no more blocks, visiting at most `nodes` positions.
    /// With `None` it takes a budget that suits the position.
    fn solve(&mut self, situation: &Situation<'_>, nodes: Option<u64>) -> Verdict {
        AlphaBeta::new(AnyGame, Options::default()).solve(situation, nodes)
    }

    /// Finds the best of the legal moves `among`, and what they are worth, for a review.
    fn assess(&mut self, situation: &Situation<'_>, among: &[Move]) -> Assessment {
        AlphaBeta::new(AnyGame, Options::default()).assess(situation, among)
    }

    /// Tries to prove what the best of the moves `among`, in that order, leads to, with so many
    /// `times` the budget of [`Search::assess`]. `None` in a game that has nothing better than that
    /// to prove with.
    fn prove(
        &mut self,
        _situation: &Situation<'_>,
        _among: &[Move],
        _times: u64,
    ) -> Option<Proved> {
        None
    }

    /// What decides the position, if it is something other than a search.
    fn argument(&self, _situation: &Situation<'_>) -> Option<String> {
        None
    }

    /// Whether every legal move lets another player win at once, and no block could stop that.
    fn is_hopeless(&self, situation: &Situation<'_>) -> bool {
        alpha_beta::is_hopeless(situation)
    }

    /// The moves that this turn's block is drawn from, in ascending order. It may take a while.
    fn blocks(&mut self, situation: &Situation<'_>) -> Vec<Move> {
        let search = || AlphaBeta::new(AnyGame, Options::default()).blocks(situation);
        self.quick_blocks(situation).unwrap_or_else(search)
    }

    /// The same as [`Search::blocks`], but only if that takes microseconds.
    fn quick_blocks(&mut self, situation: &Situation<'_>) -> Option<Vec<Move>> {
        let policy = situation.rules.block;
        let candidates = situation.position.block_candidates(situation.mover, policy);
        (policy != BlockPolicy::Best || candidates.len() < 2).then_some(candidates)
    }
}

/// A turn of any game.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Situation<'a> {
    /// The rules in force.
    pub rules: &'a Rules,
    /// What is on the table.
    pub position: &'a dyn Position,
    /// The seat to move.
    pub mover: Seat,
    /// The seats still in the game, the mover among them.
    pub active: SeatSet,
    /// The move that the mover may not play on this turn.
    pub blocked: Option<Move>,
}

impl<'a> Situation<'a> {
    /// The turn with these fields.
    pub fn new(
        rules: &'a Rules,
        position: &'a dyn Position,
        mover: Seat,
        active: SeatSet,
        blocked: Option<Move>,
    ) -> Situation<'a> {
        Situation { rules, position, mover, active, blocked }
    }

    /// The mover's legal moves, in ascending order.
    pub fn legal(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.legal_into(&mut moves);
        moves
    }

    /// As [`Situation::legal`], replacing `moves`.
    pub(crate) fn legal_into(&self, moves: &mut Vec<Move>) {
        self.position.moves_into(self.mover, moves);
        if let Some(blocked) = self.blocked {
            moves.retain(|&mv| mv != blocked);
        }
    }

    /// Whether two seats play and neither can be blocked, so that one's loss is the other's win.
    pub(crate) fn is_duel_without_coin(&self) -> bool {
        self.active.len() == 2 && self.rules.block == BlockPolicy::Off
    }
}
