//! What alpha-beta needs to know of a game.

use std::ops::RangeInclusive;

use super::budget::{Budget, OutOfBudget};
use crate::core::Situation;
use crate::{Move, Seat};

/// An estimate of this much means that the seat should take three quarters of the points.
pub(crate) const CLEAR_LEAD: i32 = 300;

/// A game in the form that is searched.
///
/// [`AnyGame`](super::any_game::AnyGame) works for every game. A game's own model, on bitboards, is
/// tens of times faster. It never decides a result: the game's tests compare it with the rules.
pub(crate) trait Model: Send {
    /// A position, with whose turn it is.
    type Node;

    /// The node of this turn.
    fn node_of(&self, situation: &Situation<'_>) -> Self::Node;

    fn mover(&self, node: &Self::Node) -> Seat;

    /// Equal for equal nodes, and almost never for others.
    fn key(&self, node: &Self::Node) -> u64;

    /// Replaces `moves` with the mover's, the likeliest to be best first.
    fn moves(&self, node: &Self::Node, wanted: Wanted, moves: &mut Vec<Move>);

    /// What follows the legal move `mv`.
    fn after(&self, node: &Self::Node, mv: Move) -> Successor<Self::Node>;

    /// A guess at how well `seat` stands. 0 is even, and [`CLEAR_LEAD`] gives the scale.
    fn estimate(&self, node: &Self::Node, seat: Seat) -> i16;

    /// How much the built-in player searches from here, unless it is told otherwise.
    fn effort(&self, node: &Self::Node) -> Effort;

    /// The exact search of this node, if the game has one.
    fn solver(&self, _node: &Self::Node) -> Option<Box<dyn Solver + '_>> {
        None
    }
}

/// Which moves a search asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// Moves that are surely no better than another may be left out.
    Best,
    /// The best may be blocked, so the others matter too.
    All,
}

/// What a move leads to.
pub(crate) enum Successor<N> {
    Next(N),
    /// Holds the winner, if there is one.
    Over(Option<Seat>),
}

/// The figures from which the built-in player's budget is worked out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    /// Past this many positions, more would slow a long match and add little to its play.
    pub most_nodes: u64,
    /// A cautious figure for an ordinary laptop.
    pub nanoseconds_a_node: u64,
}

/// A search of one node to the end of the game, for two players and no blocks.
///
/// Its scores are the game's own, for that node's mover: above 0 is a win, and 0 is a draw.
pub(crate) trait Solver {
    /// Every score that the node can have is in this range.
    fn scores(&self) -> RangeInclusive<i32>;

    /// The fewest positions with which it is likely to finish.
    fn least_nodes(&self) -> u64;

    /// The guess to test next, from `least` up to but not including `most`, when the node's score
    /// is known to lie between those.
    fn next_guess(&self, least: i32, most: i32) -> i32;

    /// Finds whether the move `mv` scores more than `guess`, which is much less work than finding
    /// its score. An answer above `guess` is the least that it scores, and any other is the most.
    fn test(&mut self, mv: Move, guess: i32, budget: &mut Budget<'_>) -> Result<i32, OutOfBudget>;
}
