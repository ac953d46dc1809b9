//! What the built-in player, the blocker and `solve` ask of a game's search.

use super::Position;
use crate::core::Rules;
use crate::search::alpha_beta::{self, AlphaBeta};
use crate::search::any_game::AnyGame;
use crate::search::level::{DEFAULT_LEVELS, LevelTable};
use crate::search::threads::SpareThreads;
use crate::search::{Analysis, Assessment, Options, PartialProof, Solution, Value};
use crate::{BlockPolicy, Move, Seat, SeatSet};

/// The part of a [`Position`] that guides a search.
pub trait Searchable {
    /// The search that plays, blocks and solves this game.
    fn search(&self, _rules: &Rules, options: Options) -> Box<dyn Search> {
        Box::new(AlphaBeta::new(AnyGame, options))
    }

    /// A guess at how well `seat` stands, for where alpha-beta stops looking. 0 is even, and at 300
    /// it should take three quarters of the points.
    fn estimate(&self, _seat: Seat) -> i16 {
        0
    }

    /// The mover's exact score, in a game where it follows from the `value` and from how many
    /// moves it takes to win or lose.
    fn score(&self, _value: Value, _moves_to_win: Option<u32>) -> Option<i32> {
        None
    }

    /// How the levels of `alphabeta` are weakened, so that they are evenly spaced in this game.
    fn levels(&self) -> &'static LevelTable {
        &DEFAULT_LEVELS
    }

    /// Why two good players always get the same result from this start, if they do.
    fn foregone_result(&self) -> Option<&'static str> {
        None
    }
}

/// A search for one match. What it does not provide is left to the general alpha-beta.
///
/// Unless it is interrupted, an answer depends only on the rules, the options and the situation.
/// That is what lets a seed repeat its games.
pub trait Search: Send {
    /// Finds the best moves. `stop` is polled now and then, and ends the search early.
    fn analyse(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Analysis;

    /// Solves a position as if there were no more blocks, visiting at most `nodes` positions.
    /// With `None` it takes a budget that suits the position.
    fn solve(&mut self, situation: &Situation<'_>, nodes: Option<u64>) -> Solution {
        self.solve_with(situation, nodes, &SpareThreads::default())
    }

    /// As [`Search::solve`]. A long search borrows the threads that are `spare`, now or later. Its
    /// value and score are the same, but it may name another of the best moves.
    fn solve_with(
        &mut self,
        situation: &Situation<'_>,
        nodes: Option<u64>,
        spare: &SpareThreads,
    ) -> Solution;

    /// Finds the best of the legal moves `among`, and what they are worth, for a review.
    fn assess(&mut self, situation: &Situation<'_>, among: &[Move]) -> Assessment;

    /// Tries to prove what the best of the moves `among` leads to. They are tried in order, with
    /// `times` the budget of [`Search::assess`]. `None` in a game that has no exact solver.
    fn prove(
        &mut self,
        _situation: &Situation<'_>,
        _among: &[Move],
        _times: u64,
    ) -> Option<PartialProof> {
        None
    }

    /// Why the position has its value, in a game that needs no search, such as "The nim-sum is 0".
    fn explanation(&self, _situation: &Situation<'_>) -> Option<String> {
        None
    }

    /// Whether every legal move lets another player win at once, and no block could stop that.
    fn is_hopeless(&self, situation: &Situation<'_>) -> bool {
        alpha_beta::is_hopeless(situation)
    }

    /// The moves among which this turn's block is picked at random, in ascending order. It may take
    /// a while.
    fn blocks(&mut self, situation: &Situation<'_>) -> Vec<Move> {
        let search = || AlphaBeta::new(AnyGame, Options::default()).blocks(situation);
        self.quick_blocks(situation).unwrap_or_else(search)
    }

    /// The same as [`Search::blocks`], but only if that takes microseconds.
    fn quick_blocks(&mut self, situation: &Situation<'_>) -> Option<Vec<Move>> {
        let candidates = situation.block_candidates();
        (situation.rules.block != BlockPolicy::Best || candidates.len() < 2).then_some(candidates)
    }
}

/// A turn of any game.
#[derive(Debug, Clone, Copy)]
pub struct Situation<'a> {
    /// The rules in force.
    pub rules: &'a Rules,
    /// The position.
    pub position: &'a dyn Position,
    /// The seat to move.
    pub mover: Seat,
    /// The seats still in the game, the mover among them.
    pub active: SeatSet,
    /// The move that the mover may not play on this turn.
    pub blocked: Option<Move>,
}

impl<'a> Situation<'a> {
    /// The position as the type `P`. A position makes its own search, so a search knows the type.
    pub(crate) fn position_as<P: Position>(&self) -> &'a P {
        self.position.downcast().expect("a search is only asked about its own game")
    }

    /// The moves that the rules allow to be blocked, in ascending order.
    pub(crate) fn block_candidates(&self) -> Vec<Move> {
        self.position.block_candidates(self.mover, self.rules.block)
    }

    /// The mover's legal moves, in ascending order.
    pub fn legal(&self) -> Vec<Move> {
        let mut moves = self.position.moves_of(self.mover);
        moves.retain(|&mv| Some(mv) != self.blocked);
        moves
    }

    /// Whether two seats play and neither can be blocked, so that one's loss is the other's win.
    pub(crate) fn is_duel_without_coin(&self) -> bool {
        self.active.len() == 2 && self.rules.block == BlockPolicy::Off
    }
}
